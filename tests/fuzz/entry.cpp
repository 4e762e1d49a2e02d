// libFuzzer's entry. TENON_FUZZ_TARGET names the target; scripts/fuzz sets it.
#include <cstdint>
#include <cstdlib>

#include "tests/fuzz/targets.hpp"

namespace {

const tenon::fuzz::Target& get_target() {
  const char* name = std::getenv("TENON_FUZZ_TARGET");
  for (const tenon::fuzz::Target& target : tenon::fuzz::kTargets) {
    if (name != nullptr && std::string_view(name) == target.name) return target;
  }
  throw std::invalid_argument("TENON_FUZZ_TARGET must name a directory of tests/fuzz/corpus");
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  static const tenon::fuzz::Target& target = get_target();
  target.run({reinterpret_cast<const char*>(data), size});
  return 0;
}
