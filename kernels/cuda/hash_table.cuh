// An open-addressing hash table in device memory, which maps a key to the first of the encoded rows that have it.
//
// A slot holds 32 bits of the key's hash and a row index, so one compare-and-swap claims it, and the table stores no
// key. Rows with equal keys keep the minimum index, so a lookup gives the same result for any order of insertion.
// Memory: 16 bytes per key of its capacity.
#pragma once

#include "kernels/common/hash.hpp"
#include "kernels/core/row/encoded_row.hpp"
#include "kernels/cuda/primitives.hpp"
#include "kernels/cuda/runtime/atomic.cuh"

namespace tenon::TENON_CUDA_NAMESPACE {

/// A kernel may call either `insert` or `find`, but not both.
class RowHashTable {
 public:
  static constexpr std::uint32_t kNotFound = ~std::uint32_t{0};

  RowHashTable() = default;

  /// Makes an empty table in `slots` for up to `max_key_count` keys of the device array `rows`.
  RowHashTable(DeviceArray<std::uint64_t>& slots, const EncodedRow* rows, std::uint64_t max_key_count) : rows_(rows) {
    TENON_ASSERT(max_key_count <= kMaxItemCount);
    slots.reset_filled(0, 2 * max_key_count + 1);
    slots_ = slots.span();
  }

  /// Requires that an earlier kernel wrote rows[index] and its key.
  TENON_INLINE void insert(std::uint64_t index) const {
    const ByteSpan key = rows_[index].get_key();
    const std::uint64_t hash = hash_key(key);
    const std::uint64_t entry = pack_halves(get_high_half(hash), ~static_cast<std::uint32_t>(index));
    for (std::uint64_t position = get_first_position(hash);; position = get_next_position(position)) {
      std::uint64_t slot = load_relaxed(slots_[position]);
      if (slot == 0) slot = atomic_compare_exchange(slots_[position], 0, entry);
      if (slot == 0) return;
      if (has_key(slot, hash, key)) return atomic_max(slots_[position], entry);
    }
  }

  /// Returns the minimum index among the inserted rows that have `key`, or kNotFound.
  TENON_INLINE std::uint32_t find(ByteSpan key) const {
    const std::uint64_t hash = hash_key(key);
    for (std::uint64_t position = get_first_position(hash);; position = get_next_position(position)) {
      const std::uint64_t slot = slots_[position];
      if (slot == 0 || has_key(slot, hash, key)) return get_index(slot);
    }
  }

 private:
  /// The index is stored inverted, so that an empty slot is zero and gives kNotFound.
  TENON_INLINE static std::uint32_t get_index(std::uint64_t slot) { return ~get_low_half(slot); }

  TENON_INLINE bool has_key(std::uint64_t slot, std::uint64_t hash, ByteSpan key) const {
    return get_high_half(slot) == get_high_half(hash) && is_equal_key(rows_[get_index(slot)].get_key(), key);
  }

  TENON_INLINE std::uint64_t get_first_position(std::uint64_t hash) const {
    return get_low_half(hash) * slots_.size >> 32;
  }
  TENON_INLINE std::uint64_t get_next_position(std::uint64_t position) const {
    return position + 1 == slots_.size ? 0 : position + 1;
  }

  const EncodedRow* rows_ = nullptr;
  Span<std::uint64_t> slots_;
};

}  // namespace tenon::TENON_CUDA_NAMESPACE
