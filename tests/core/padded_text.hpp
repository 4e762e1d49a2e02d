// Padded input text and output capture for kernel tests.
#pragma once

#include <string>

#include "kernels/common/buffer.hpp"
#include "kernels/core/output/byte_sink.hpp"

namespace tenon::test {

/// A text followed by kPadding digits, so that a kernel that fails to mask the padding gives a wrong result.
class PaddedText {
 public:
  PaddedText(std::string_view text) : bytes_(std::string(text) + std::string(kPadding, '9')) {}
  operator ByteSpan() const { return {bytes_.data(), bytes_.size() - kPadding}; }

 private:
  std::string bytes_;
};

/// Returns what `write` writes to a sink, or "(measured otherwise)" if a CountingSink gets another size.
template <class Write>
std::string capture_output(const Write& write) {
  Buffer<char> buffer;
  Writer writer(buffer);
  write(writer);
  writer.finish();
  CountingSink counter;
  write(counter);
  return counter.size == buffer.size() ? std::string(buffer.begin(), buffer.end()) : "(measured otherwise)";
}

}  // namespace tenon::test
