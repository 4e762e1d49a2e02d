// Comparison of normalized keys. No key is a prefix of another, so keys can be compared in zero-padded words.
#pragma once

#include "kernels/core/types.hpp"

namespace tenon {

/// Returns the eight bytes of `key` at offset `depth` as a big-endian number, zero-padded past its end.
TENON_INLINE std::uint64_t get_key_prefix(ByteSpan key, std::size_t depth) {
  if (depth >= key.size) return 0;
  return swap_bytes(load<std::uint64_t>(key.data + depth)) &
         ~std::uint64_t{0} << (64 - 8 * min_value<std::size_t>(key.size - depth, 8));
}

/// Returns the length of the common prefix of two keys, which is known to be at least `depth`.
TENON_INLINE std::size_t get_common_prefix_size(ByteSpan a, ByteSpan b, std::size_t depth) {
  const std::size_t size = min_value(a.size, b.size);
  for (; depth < size; depth += 8) {
    const std::uint64_t difference = load<std::uint64_t>(a.data + depth) ^ load<std::uint64_t>(b.data + depth);
    if (difference != 0) return min_value<std::size_t>(size, depth + count_leading_zeros(swap_bytes(difference)) / 8);
  }
  return size;
}

TENON_INLINE bool is_equal_key(ByteSpan a, ByteSpan b) {
  return a.size == b.size && get_common_prefix_size(a, b, 0) == a.size;
}

}  // namespace tenon
