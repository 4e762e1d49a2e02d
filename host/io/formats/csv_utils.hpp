// SIMD helpers for the well-formed CSV that the converters produce and consume.
#pragma once

#include <bit>
#include <string_view>

#include "kernels/common/buffer.hpp"
#include "kernels/core/output/escaping.hpp"

/// Compiles a function for both x86-64-v3 and the baseline. The dynamic loader selects the version.
#if defined(__x86_64__) && !defined(__clang__) && !defined(__SANITIZE_THREAD__)
#define TENON_CLONED __attribute__((flatten, target_clones("arch=x86-64-v3", "default")))
#else
#define TENON_CLONED __attribute__((flatten))
#endif

namespace tenon::io {

using ByteVector = char __attribute__((vector_size(16)));

inline std::uint32_t to_bit_mask(ByteVector hits) {
#ifdef __SSE2__
  return __builtin_ia32_pmovmskb128(hits);
#else
  std::uint32_t bits = 0;
  for (unsigned i = 0; i < sizeof hits; ++i) bits |= (hits[i] & 1U) << i;
  return bits;
#endif
}

/// Returns a mask of the first min(`size`, kMaxBytes) bytes of `text` that satisfy `test`. kMaxBytes must be readable.
template <unsigned kMaxBytes, class Test>
std::uint64_t find_matching_bytes(const char* text, std::size_t size, Test test) {
  std::uint64_t bits = 0;
#pragma GCC unroll 4
  for (unsigned position = 0; position < kMaxBytes; position += sizeof(ByteVector))
    bits |= std::uint64_t{to_bit_mask(test(load<ByteVector>(text + position)))} << position;
  return size < 64 ? bits & ((std::uint64_t{1} << size) - 1) : bits;
}

inline constexpr auto is_quote = [](ByteVector bytes) -> ByteVector { return bytes == '"'; };
inline constexpr auto is_field_end = [](ByteVector bytes) -> ByteVector { return (bytes == ',') | (bytes == '\n'); };
inline constexpr auto needs_quotes = [](ByteVector bytes) -> ByteVector {
  return is_quote(bytes) | is_field_end(bytes) | (bytes == '\r');
};

/// Like copy_padded, optimized for at most 16 bytes.
inline void copy_short(char* to, const char* from, std::size_t size) {
  memcpy(to, from, sizeof(ByteVector));
  if (size > sizeof(ByteVector))
    copy_padded(to + sizeof(ByteVector), from + sizeof(ByteVector), size - sizeof(ByteVector));
}

/// Appends `value` as a CSV field, quoted only if necessary. `value` needs no padding.
inline void write_csv_field(Writer& out, std::string_view value) {
  if (value.empty()) return;
  char* start = out.take(value.size());
  memcpy(start, value.data(), value.size());
  std::uint64_t special = 0;
  for (std::size_t position = 0; position < value.size(); position += 32)
    special |= find_matching_bytes<32>(start + position, value.size() - position, needs_quotes);
  if (special == 0) return;
  out.rewind(out.position() - value.size());
  const auto for_each = [value](auto&& visit) {
    for (const char c : value) visit(c);
  };
  write_value(EscapeStyle::Delimited, {",", 1}, {}, for_each, out);
}

}  // namespace tenon::io
