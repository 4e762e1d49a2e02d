#include "host/engine/common/resource_limits.hpp"

#include "host/engine/common/pipeline.hpp"

namespace tenon {

std::shared_ptr<SpillContext> make_spill_context(const Resources& resources) {
  auto context = std::make_shared<SpillContext>();
  context->memory_limit = resources.memory_limit ? *resources.memory_limit : get_default_memory_limit();
  context->temp_dir = resources.temp_dir.empty() ? get_default_temp_dir() : resources.temp_dir;
  return context;
}

std::uint32_t get_thread_count(const Resources& resources) {
  return resources.threads ? *resources.threads : get_available_cores();
}

}  // namespace tenon
