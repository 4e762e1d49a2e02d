// Writes the decimal row ids of ascending lines. It formats once per hundred lines, and then replaces the last two
// digits.
#pragma once

#include <array>

#include "kernels/common/buffer.hpp"
#include "kernels/core/row/row_encoder.hpp"

namespace tenon::cpu {

class RowIdWriter {
 public:
  explicit RowIdWriter(std::uint32_t input) : input_(input) {}

  TENON_INLINE void write(std::uint64_t line, RawWriter& sink) {
    if (line >= next_) format_hundred(line);
    memcpy(sink.take(size_), text_.data(), 16);
    const std::uint64_t rest = line + 100 - next_;
    const std::uint64_t tens = rest * 103 >> 10;
    const auto pair = static_cast<std::uint16_t>(tens + ((rest - 10 * tens) << 8) + '0' * 0x101);
    if (size_ > 2) memcpy(sink.cursor - 2, &pair, 2);
  }

 private:
  TENON_INLINE void format_hundred(std::uint64_t line) {
    RawWriter sink{text_.data()};
    encode_row_id(input_, line, sink);
    size_ = static_cast<std::size_t>(sink.cursor - text_.data());
    next_ = size_ > 2 ? line + 100 - (std::uint64_t{input_} << kRowIdLineBits | line) % 100 : 0;
  }

  std::uint32_t input_;
  std::uint64_t next_ = 0;  // the first line of the next hundred
  std::size_t size_ = 0;
  std::array<char, 24> text_{};
};

}  // namespace tenon::cpu
