// Bit counts, and sinks that write eight bytes at a time. The device has no unaligned access, so a byte-wise sink
// costs it one store per byte.
#pragma once

#include "kernels/core/types.hpp"
#include "kernels/cuda/runtime/cuda_utils.hpp"

namespace tenon::TENON_CUDA_NAMESPACE {

TENON_INLINE std::uint32_t count_set_bits(std::uint64_t word) {
#ifdef __CUDA_ARCH__
  return __popcll(word);
#else
  return __builtin_popcountll(word);
#endif
}

/// Requires word != 0.
TENON_INLINE std::uint32_t find_lowest_bit(std::uint64_t word) { return 63 - count_leading_zeros(word & (~word + 1)); }

/// The lowest `count` bits, for a count from 0 to 63.
TENON_INLINE std::uint64_t make_low_mask(std::uint32_t count) { return (std::uint64_t{1} << count) - 1; }

/// Requires an address that is aligned for T.
template <class T>
TENON_INLINE void store_aligned(char* at, T value) {
#ifdef TENON_EMULATED
  require_aligned(at, sizeof value);
#endif
  memcpy(__builtin_assume_aligned(at, sizeof value), &value, sizeof value);
}

/// Collects bytes in a register and passes each aligned word, once it is complete, to `Derived::store_word`.
template <class Derived>
class WordSink {
 public:
  TENON_INLINE std::uint64_t position() const { return position_; }
  TENON_INLINE void put(char byte) { put_word(to_byte(byte), 1); }

  TENON_INLINE void put_word(std::uint64_t word, std::uint32_t bytes) {
    if (bytes < 8) word &= make_low_mask(8 * bytes);
    const std::uint32_t used = position_ % 8;
    pending_ |= word << 8 * used;
    if (used + bytes >= 8) {
      static_cast<Derived*>(this)->store_word(position_ - used, pending_);
      pending_ = word >> (63 - 8 * used) >> 1;
    }
    position_ += bytes;
  }

  TENON_INLINE void append(ByteSpan text) {
    const auto size = static_cast<std::uint32_t>(text.size);
    for (std::uint32_t at = 0; at < size; at += 8)
      put_word(load_from_aligned_words(text.data + at), min_value(size - at, 8U));
  }

 private:
  friend Derived;

  TENON_INLINE explicit WordSink(std::uint32_t position) : position_(position) {}

  std::uint32_t position_;     // from an aligned address
  std::uint64_t pending_ = 0;  // the bytes of the incomplete word
};

/// Writes exactly the bytes that it is given, less than 4 GiB, since other threads write on both sides of them.
class ExactWordSink : public WordSink<ExactWordSink> {
 public:
  TENON_INLINE explicit ExactWordSink(char* begin)
      : WordSink(static_cast<std::uint32_t>(reinterpret_cast<std::uintptr_t>(begin) % 8)),
        first_(position_),
        base_(begin - first_) {}

  TENON_INLINE void finish() { store_bytes(position_ / 8 * 8, pending_, position_); }

 private:
  friend WordSink;

  TENON_INLINE void store_word(std::uint32_t offset, std::uint64_t word) {
    offset < first_ ? store_bytes(offset, word, 8) : store_aligned(base_ + offset, word);
  }

  TENON_INLINE void store_bytes(std::uint32_t offset, std::uint64_t word, std::uint32_t end) {
    for (std::uint32_t at = max_value(offset, first_); at < end; ++at)
      base_[at] = static_cast<char>(word >> 8 * (at - offset));
  }

  std::uint32_t first_;
  char* base_;
};

/// Writes into an aligned slot of its own. Bytes beyond `capacity`, a multiple of 8, are counted but not stored.
class SlotSink : public WordSink<SlotSink> {
 public:
  TENON_INLINE SlotSink(char* slot, std::uint32_t capacity) : WordSink(0), slot_(slot), capacity_(capacity) {}

  TENON_INLINE void skip(std::uint64_t bytes) {
    for (; bytes > 8; bytes -= 8) put_word(0, 8);
    put_word(0, static_cast<std::uint32_t>(bytes));
  }

  /// Requires bytes that were skipped.
  template <class T>
  TENON_INLINE void patch(std::uint64_t position, T value) {
    for (std::uint32_t i = 0; i < sizeof value; ++i) {
      const std::uint32_t at = static_cast<std::uint32_t>(position) + i;
      const auto byte = static_cast<std::uint8_t>(value >> 8 * i);
      if (at / 8 == position_ / 8) {
        pending_ |= std::uint64_t{byte} << 8 * (at % 8);
      } else if (at < capacity_) {
        slot_[at] = static_cast<char>(byte);
      }
    }
  }

  /// Returns true if all bytes fit.
  TENON_INLINE bool finish() {
    store_word(position_ / 8 * 8, pending_);
    return position_ <= capacity_;
  }

 private:
  friend WordSink;

  TENON_INLINE void store_word(std::uint32_t offset, std::uint64_t word) {
    if (offset < capacity_) store_aligned(slot_ + offset, word);
  }

  char* slot_;
  std::uint32_t capacity_;
};

}  // namespace tenon::TENON_CUDA_NAMESPACE
