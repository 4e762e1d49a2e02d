// Hashing of normalized keys, for in-memory tables. Hash values are never stored.
#pragma once

#include "kernels/core/row/normalized_key.hpp"

namespace tenon {

/// The last 1 to 16 bytes of a key as two words, which overlap unless there are 16. Loaded without a branch on the
/// size.
struct KeyTail {
  std::uint64_t first;
  std::uint64_t last;

  TENON_INLINE explicit KeyTail(ByteSpan rest)
      : first(load_filled(rest.data, min_value<std::size_t>(rest.size, 8), 0)),
        last(load_filled(rest.data + max_value<std::size_t>(rest.size, 8) - 8, min_value<std::size_t>(rest.size, 8),
                         0)) {}
};

TENON_INLINE std::uint64_t multiply_fold(std::uint64_t a, std::uint64_t b) {
  const UInt128 product = UInt128{a ^ 0x243F6A8885A308D3} * (b ^ 0x9E3779B97F4A7C15);
  return static_cast<std::uint64_t>(product >> 64) ^ static_cast<std::uint64_t>(product);
}

/// One multiply-fold per 16 key bytes. A long key ends in three blocks that may overlap, so few sizes need their own
/// branch.
TENON_INLINE std::uint64_t hash_key(ByteSpan key) {
  std::uint64_t hash = key.size;
  if (key.size - 1 < 16) {
    const KeyTail end(key);
    return multiply_fold(multiply_fold(end.first, end.last), hash);
  }
  if (key.empty()) return hash;
  const auto add = [&](std::size_t offset) {
    hash = multiply_fold(load<std::uint64_t>(key.data + offset), load<std::uint64_t>(key.data + offset + 8) ^ hash);
  };
  for (; key.size > 48; key = key.subspan(32)) add(0), add(16);
  add(0), add(key.size / 2 - 8), add(key.size - 16);
  return hash;
}

/// Equivalent to is_equal_key, and faster where key sizes vary.
TENON_INLINE bool is_equal_short_key(ByteSpan a, ByteSpan b) {
  if (a.size != b.size || a.size - 1 >= 48) return is_equal_key(a, b);
  const auto difference = [&](std::size_t offset) {
    return load<UInt128>(a.data + offset) ^ load<UInt128>(b.data + offset);
  };
  if (a.size > 16) return (difference(0) | difference(a.size / 2 - 8) | difference(a.size - 16)) == 0;
  const KeyTail one(a);
  const KeyTail other(b);
  return ((one.first ^ other.first) | (one.last ^ other.last)) == 0;
}

/// A 64-bit representative of a key. A key of up to 8 bytes is stored inline, which is unambiguous because no key is a
/// prefix of another. A longer key is a hash whose first bytes start no valid key.
class KeyFingerprint {
 public:
  KeyFingerprint() = default;

  TENON_INLINE explicit KeyFingerprint(ByteSpan key)
      : word_(key.size > 8  ? hash_key(key) << 16 | 0x100
              : key.empty() ? 0
                            : load_filled(key.data, key.size, 0)) {}

  /// The high bits are the best mixed.
  TENON_INLINE std::uint64_t get_hash() const { return (word_ ^ word_ >> 32) * 0x9E3779B97F4A7C15; }

  /// Returns true if `key`, which has this fingerprint, equals the key of `other`. Calls `other_key` only for long
  /// keys.
  template <class OtherKey>
  TENON_INLINE bool matches(ByteSpan key, KeyFingerprint other, OtherKey&& other_key) const {
    return word_ == other.word_ && (key.size <= 8 || is_equal_short_key(key, other_key()));
  }

 private:
  std::uint64_t word_;
};

}  // namespace tenon
