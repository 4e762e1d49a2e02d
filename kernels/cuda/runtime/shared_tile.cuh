// Coalesced access for kernels with one thread per row. A block's rows are adjacent, so the block moves their bytes
// between global and shared memory in whole vectors, and threads access single bytes only in shared memory.
#pragma once

#include "kernels/cuda/runtime/launch.cuh"
#include "kernels/cuda/runtime/word_sink.cuh"

namespace tenon::TENON_CUDA_NAMESPACE {

struct alignas(16) Vector {
  std::uint64_t low;
  std::uint64_t high;
};

/// Requires an aligned address.
TENON_INLINE Vector load_vector(const char* at) {
#ifdef __CUDACC__
  const uint4 words = *reinterpret_cast<const uint4*>(at);
  return {std::uint64_t{words.y} << 32 | words.x, std::uint64_t{words.w} << 32 | words.z};
#else
  require_aligned(at, sizeof(Vector));
  return load<Vector>(at);
#endif
}

/// Requires aligned addresses.
TENON_INLINE void copy_vector(char* to, const char* from) {
#ifdef __CUDACC__
  *reinterpret_cast<uint4*>(to) = *reinterpret_cast<const uint4*>(from);
#else
  require_aligned(to, sizeof(Vector));
  require_aligned(from, sizeof(Vector));
  memcpy(to, from, sizeof(Vector));
#endif
}

/// The bytes of one block's rows, in an array that is aligned and padded.
struct ByteRange {
  std::uint64_t begin;
  std::uint64_t end;

  TENON_INLINE std::uint64_t get_aligned_begin() const { return begin / sizeof(Vector) * sizeof(Vector); }
};

/// A block's shared-memory copy of a byte range. A range above kBytes is not copied, and threads access global memory
/// instead.
template <std::uint64_t kBytes>
struct alignas(Vector) SharedTile {
  char bytes[kBytes + 2 * sizeof(Vector) + kPadding];

  /// Returns the address at which a thread accesses array[at].
  template <class Byte>
  TENON_INLINE Byte* get_pointer(Byte* array, ByteRange range, std::uint64_t at) {
    return fits(range) ? bytes + (at - range.get_aligned_begin()) : array + at;
  }

  TENON_INLINE void load(const char* array, ByteRange range, ThreadIndex thread) {
    for_each_vector(range, thread, [&](std::uint64_t at, char* copy) { copy_vector(copy, array + at); });
  }

  /// The first and last vectors overlap other blocks' ranges, so they are stored bytewise.
  TENON_INLINE void store(char* array, ByteRange range, ThreadIndex thread) {
    for_each_vector(range, thread, [&](std::uint64_t at, const char* copy) {
      if (at >= range.begin && at + sizeof(Vector) <= range.end) return copy_vector(array + at, copy);
      const std::uint64_t end = min_value<std::uint64_t>(at + sizeof(Vector), range.end);
      for (std::uint64_t byte = max_value(at, range.begin); byte < end; ++byte) array[byte] = copy[byte - at];
    });
  }

 private:
  TENON_INLINE static bool fits(ByteRange range) { return range.end - range.begin <= kBytes; }

  template <class Use>
  TENON_INLINE void for_each_vector(ByteRange range, ThreadIndex thread, Use callback) {
    if (!fits(range)) return;
    const std::uint64_t first = range.get_aligned_begin();
    for (std::uint64_t at = first + thread.rank * sizeof(Vector); at < range.end;
         at += kBlockThreads * sizeof(Vector)) {
      callback(at, bytes + (at - first));
    }
  }
};

/// With this much shared memory, two blocks fit on a multiprocessor of compute capability 7.5.
inline constexpr std::uint64_t kMaxSharedBytes = 30 * 1024;

/// Returns the byte range of a block's items, given the prefix sums of all item sizes.
TENON_INLINE ByteRange get_block_range(Span<const std::uint64_t> ends, ThreadIndex thread) {
  const std::uint64_t first = thread.get_first_item();
  return {first == 0 ? 0 : ends[first - 1], ends[min_value<std::uint64_t>(first + kBlockThreads, ends.size) - 1]};
}

/// A sink that writes exactly the bytes that CountingSink counted, since other threads write on both sides of them.
struct ExactSink {
  char* begin;
  std::uint64_t size = 0;

  TENON_INLINE std::uint64_t position() const { return size; }
  TENON_INLINE void put(char byte) { begin[size++] = byte; }
  TENON_INLINE void skip(std::uint64_t bytes) { size += bytes; }

  TENON_INLINE void append(ByteSpan text) {
    for (const char c : text) put(c);
  }

  TENON_INLINE void put_word(std::uint64_t word, std::uint32_t bytes) {
    for (; bytes > 0; --bytes, word >>= 8) put(static_cast<char>(word));
  }

  template <class T>
  TENON_INLINE void patch(std::uint64_t position, T value) {
    for (std::uint32_t i = 0; i < sizeof value; ++i) begin[position + i] = static_cast<char>(value >> (8 * i));
  }
};

}  // namespace tenon::TENON_CUDA_NAMESPACE
