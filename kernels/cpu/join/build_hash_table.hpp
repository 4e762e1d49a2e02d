// The hash table of a join's build side, from each distinct key to one row that has it. It needs no sort: the slices
// are inserted in parallel, with one compare-and-swap per row. Insertions and lookups run over batches of rows, one
// step at a time, so that their cache misses overlap.
//
// Memory: the encoded rows, 16 bytes per row, and 8 more for each row whose key is a duplicate.
#pragma once

#include "kernels/backend.hpp"
#include "kernels/cpu/hash_table.hpp"

namespace tenon::cpu {

class BuildHashTable {
 public:
  using Slot = PointerHashTable::Slot;

  /// The batch size of insertions and lookups.
  static constexpr std::size_t kBatchRows = 128;

  /// What the insertion of one slice found.
  struct SliceStats {
    Buffer<const Slot*> duplicates;  // the slot of each row whose key was already in the table
    std::uint64_t non_null_key_count = 0;
  };

  /// Rows with a null key are inserted only with `match_nulls`. Which row of a duplicate key is in its slot depends on
  /// timing.
  BuildHashTable(BuildRows rows, bool match_nulls, SlabAllocator slabs, const ParallelFor& parallel_for);

  /// The build rows, in host memory. No slice is empty.
  const std::vector<RowBlockSlice>& get_slices() const { return slices_; }
  Span<Slot> get_slots() const { return table_.get_slots(); }
  bool has_duplicate_keys() const;
  std::uint64_t count_non_null_keys() const;

  /// Stores the slot of each of `keys` in `slots`. For an absent key that is an empty slot, whose row is null.
  void find_slots(Span<const ByteSpan> keys, Slot** slots) const;

  /// Calls `callback` with each batch of `encoded_rows`, as a Span<EncodedRow> that it may change, and the slots of
  /// their keys.
  template <class Callback>
  void probe_rows(ByteSpan encoded_rows, const Callback& callback) const {
    std::array<EncodedRow, kBatchRows> rows;
    std::array<ByteSpan, kBatchRows> keys;
    std::array<Slot*, kBatchRows> slots;
    for (EncodedRow row{encoded_rows.data}; row.data != encoded_rows.end();) {
      std::size_t count = 0;
      for (; count < kBatchRows && row.data != encoded_rows.end(); ++count, row.data += row.size()) {
        prefetch_at_offset(row.data, 2048);
        rows[count] = row;
        keys[count] = row.get_key();
      }
      find_slots({keys.data(), count}, slots.data());
      callback(Span<EncodedRow>{rows.data(), count}, slots.data());
    }
  }

  TENON_INLINE static EncodedRow get_row(Slot* slot) {
    return {PointerHashTable::get_pointer(PointerHashTable::load_slot(*slot))};
  }

  /// Records that the keys of `slots` were matched, ignoring empty slots. Thread-safe. A slot is written only at its
  /// first match, so that its cache line stays shared between threads.
  static void mark_matched(Span<Slot* const> slots) {
    std::array<Slot*, kBatchRows> unmarked;
    const Slot* previous = nullptr;
    for (std::size_t begin = 0; begin < slots.size; begin += kBatchRows) {
      // The slots to write are selected without a branch.
      std::size_t count = 0;
      for (Slot* slot : slots.first(min_value(begin + kBatchRows, slots.size)).subspan(begin)) {
        const Slot value = PointerHashTable::load_slot(*slot);
        unmarked[count] = slot;
        count += std::size_t{value != 0} & std::size_t{std::exchange(previous, slot) != slot} &
                 std::size_t{(value & PointerHashTable::kMatchedFlag) == 0};
      }
      for (Slot* slot : std::span(unmarked.data(), count)) {
        std::atomic_ref(*slot).store(PointerHashTable::load_slot(*slot) | PointerHashTable::kMatchedFlag,
                                     std::memory_order_relaxed);
      }
    }
  }

  /// Returns the number of matched keys or, with `counts_duplicates`, the number of rows that have those keys.
  std::uint64_t count_matches(bool counts_duplicates, const ParallelFor& parallel_for) const;

 private:
  /// Calls `callback` with consecutive ranges of the slots, in parallel.
  void for_each_slot_range(const ParallelFor& parallel_for, const std::function<void(Span<Slot>)>& callback) const;

  std::vector<RowBlockSlice> slices_;
  std::vector<SliceStats> slice_stats_;
  PointerHashTable table_;
};

}  // namespace tenon::cpu
