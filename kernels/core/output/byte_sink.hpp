// Kernels write through a sink, so that the same code measures and writes. A sink has the interface of CountingSink.
#pragma once

#include "kernels/core/types/string_utils.hpp"
#include "kernels/core/types/uint256.hpp"

namespace tenon {

/// Counts bytes without writing them.
struct CountingSink {
  std::uint64_t size = 0;

  TENON_INLINE std::uint64_t position() const { return size; }
  TENON_INLINE void put(char /*byte*/) { ++size; }
  TENON_INLINE void append(ByteSpan text) { size += text.size; }

  /// Writes the low `bytes` bytes of `word`, least significant first.
  TENON_INLINE void put_word(std::uint64_t /*word*/, std::uint32_t bytes) { size += bytes; }

  /// Reserves bytes that `patch` fills later.
  TENON_INLINE void skip(std::uint64_t bytes) { size += bytes; }

  template <class T>
  TENON_INLINE void patch(std::uint64_t /*position*/, T /*value*/) {}
};

/// Calls `function` with a copy of the sink. The original's address then never escapes, so it stays in registers.
template <class Sink, class Function>
TENON_INLINE auto call_with_sink_copy(Sink& sink, Function&& function) {
  Sink copy = sink;
  const auto result = function(copy);
  sink = copy;
  return result;
}

/// The decimal digits of an integer.
class DigitString {
 public:
  TENON_HOST_DEVICE explicit DigitString(UInt256 value) {
    constexpr std::uint64_t kGroup = 100'000'000;
    while (!value.fits_64_bits()) prepend(value.divide(kGroup));
    std::uint64_t rest = value.limbs[0];
    for (; rest >= kGroup; rest /= kGroup) prepend(rest % kGroup);
    begin_ += count_leading_zeros(swap_bytes(prepend(rest)) | 1) / 8;
  }

  TENON_INLINE ByteSpan get_text() const { return {bytes_ + begin_, kCapacity - begin_}; }

 private:
  static constexpr std::uint32_t kCapacity = 80;

  /// Prepends the eight digits of `value`, and returns to_digit_bytes(value).
  TENON_INLINE std::uint64_t prepend(std::uint64_t value) {
    const std::uint64_t digits = to_digit_bytes(value);
    const std::uint64_t text = digits + '0' * kByteBroadcast;
    memcpy(bytes_ + (begin_ -= 8), &text, 8);
    return digits;
  }

  char bytes_[kCapacity + kPadding];
  std::uint32_t begin_ = kCapacity;
};

inline constexpr std::uint64_t kWriteDigitsLimit = 10'000'000'000'000'000;

/// Writes the decimal digits of `value`, which must be below kWriteDigitsLimit.
template <class Sink>
TENON_INLINE void write_digits(std::uint64_t value, Sink& sink) {
  const bool two_words = value >= 100'000'000;
  const std::uint64_t head = to_digit_bytes(two_words ? value / 100'000'000 : value);
  const unsigned zeros = count_leading_zeros(swap_bytes(head) | 1) / 8;
  sink.put_word((head + '0' * kByteBroadcast) >> 8 * zeros, 8 - zeros);
  if (two_words) sink.put_word(to_digit_bytes(value % 100'000'000) + '0' * kByteBroadcast, 8);
}

}  // namespace tenon
