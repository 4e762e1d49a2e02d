// Basic types and helpers shared by host and device code.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <string_view>
#include <type_traits>

#ifdef __CUDACC__
#define TENON_HOST_DEVICE __host__ __device__
#else
#define TENON_HOST_DEVICE
#endif

/// Forces inlining of a function that is called in a per-row loop. With sanitizers, that would take minutes to compile.
#ifdef TENON_SANITIZED
#define TENON_INLINE inline
#else
#define TENON_INLINE TENON_HOST_DEVICE inline __attribute__((always_inline))
#endif

/// Keeps a large, rarely called function out of line; nvcc would otherwise inline it into every caller.
#ifdef __CUDACC__
#define TENON_OUTLINED TENON_HOST_DEVICE __attribute__((noinline))
#else
#define TENON_OUTLINED
#endif

/// Checks an invariant in host code, and aborts if it is false. The condition is evaluated only in builds with tests.
#ifdef TENON_ASSERTIONS
#define TENON_ASSERT(...) \
  ((__VA_ARGS__) ? static_cast<void>(0) : ::tenon::abort_on_assertion(#__VA_ARGS__, __FILE__, __LINE__))
#else
#define TENON_ASSERT(...) static_cast<void>(false && (__VA_ARGS__))
#endif

namespace tenon {

[[noreturn]] inline void abort_on_assertion(const char* condition, const char* file, int line) {
  std::fprintf(stderr, "%s:%d: assertion failed: %s\n", file, line, condition);
  std::abort();
}

__extension__ using UInt128 = unsigned __int128;

/// Kernels read and copy whole words, so every buffer passed to them has this many readable bytes after its contents.
inline constexpr std::size_t kPadding = 64;

/// Row counts saturate at this value, which keeps their addition associative. The engine reports it as an error.
inline constexpr std::uint64_t kCountSaturated = std::uint64_t{1} << 63;

template <class T>
TENON_INLINE T min_value(T a, T b) {
  return b < a ? b : a;
}

template <class T>
TENON_INLINE T max_value(T a, T b) {
  return a < b ? b : a;
}

TENON_INLINE std::uint64_t saturating_add(std::uint64_t a, std::uint64_t b) {
  return b >= kCountSaturated - a ? std::uint64_t{kCountSaturated} : a + b;
}

TENON_INLINE std::uint64_t saturating_multiply(std::uint64_t a, std::uint64_t b) {
  const UInt128 product = UInt128{a} * b;
  return product >= kCountSaturated ? std::uint64_t{kCountSaturated} : static_cast<std::uint64_t>(product);
}

/// A range of an array, as an offset and a length. Unlike a pointer, it stays valid when the array is copied to a
/// device.
struct OffsetRange {
  std::uint32_t begin = 0;
  std::uint32_t size = 0;

  bool operator==(const OffsetRange&) const = default;
};

template <class T>
struct Span {
  T* data = nullptr;
  std::size_t size = 0;

  TENON_INLINE T* begin() const { return data; }
  TENON_INLINE T* end() const { return data + size; }
  TENON_INLINE T& operator[](std::size_t i) const { return data[i]; }
  TENON_INLINE Span operator[](OffsetRange range) const { return {data + range.begin, range.size}; }
  TENON_INLINE Span subspan(std::size_t first) const { return {data + first, size - first}; }
  TENON_INLINE Span first(std::size_t count) const { return {data, count}; }
  TENON_INLINE bool empty() const { return size == 0; }
};

using ByteSpan = Span<const char>;

inline std::string_view to_string_view(ByteSpan text) { return {text.data, text.size}; }

template <class Container>
auto make_span(const Container& items) {
  return Span<const typename Container::value_type>{items.data(), items.size()};
}

TENON_INLINE unsigned to_byte(char c) { return static_cast<unsigned char>(c); }

/// Loads eight bytes from an unaligned address, using the one or two aligned words that contain them.
TENON_INLINE std::uint64_t load_from_aligned_words(const char* pointer) {
  const auto offset = static_cast<unsigned>(reinterpret_cast<std::uintptr_t>(pointer) % 8);
  std::uint64_t low = 0;
  std::uint64_t high = 0;
  memcpy(&low, __builtin_assume_aligned(pointer - offset, 8), 8);
  if (offset != 0) memcpy(&high, __builtin_assume_aligned(pointer - offset + 8, 8), 8);
  return low >> 8 * offset | high << (63 - 8 * offset) << 1;
}

template <class T>
TENON_INLINE T load(const char* pointer) {
#ifdef __CUDA_ARCH__
  // The device has no unaligned loads, so memcpy would read byte by byte.
  if constexpr (std::is_same_v<T, std::uint64_t>) return load_from_aligned_words(pointer);
#endif
  T value;
  memcpy(&value, pointer, sizeof value);
  return value;
}

TENON_INLINE std::uint64_t swap_bytes(std::uint64_t word) {
#ifdef __CUDA_ARCH__
  return (std::uint64_t{__byte_perm(static_cast<unsigned>(word), 0, 0x0123)} << 32) |
         __byte_perm(static_cast<unsigned>(word >> 32), 0, 0x0123);
#else
  return __builtin_bswap64(word);
#endif
}

/// Requires word != 0.
TENON_INLINE unsigned count_leading_zeros(std::uint64_t word) {
#ifdef __CUDA_ARCH__
  return __clzll(static_cast<long long>(word));
#else
  return __builtin_clzll(word);
#endif
}

TENON_INLINE bool starts_with(ByteSpan text, ByteSpan prefix) {
  if (text.size < prefix.size) return false;
  for (std::size_t i = 0; i < prefix.size; ++i) {
    if (text[i] != prefix[i]) return false;
  }
  return true;
}

TENON_INLINE bool is_equal_text(ByteSpan a, ByteSpan b) { return a.size == b.size && starts_with(a, b); }

/// Returns the index of the first element above `value`. Requires ascending `values`.
template <class T>
TENON_INLINE std::size_t find_upper_bound(Span<const T> values, T value) {
  if (values.empty()) return 0;
  const T* base = values.data;
  for (std::size_t size = values.size; size > 1;) {
    const std::size_t half = size / 2;
    base = base[half] <= value ? base + half : base;
    size -= half;
  }
  return static_cast<std::size_t>(base - values.data) + (*base <= value ? 1 : 0);
}

}  // namespace tenon
