// The build input of one step of a join pipeline: a BuildHashTable and, if it has duplicate keys or every match must be
// counted, its rows grouped by key. Grouping is a counting sort by slot, which keeps file order within a key.
//
// Memory beyond the hash table's: none if it is not grouped; otherwise at most 20 bytes per row and 16 per key.
#pragma once

#include "kernels/cpu/join/build_hash_table.hpp"

namespace tenon::cpu {

class PipelineBuildSide {
 public:
  using Slot = BuildHashTable::Slot;

  /// `table` has fewer than 2^31 rows. Afterwards each of its slots has the key's first row or, under
  /// DuplicateMatchPolicy::Last, its last.
  PipelineBuildSide(BuildHashTable table, const JoinPipelineSpec& spec, const ParallelFor& parallel_for);

  const BuildHashTable& get_table() const { return table_; }

  /// Returns true if a probe row can be joined with several rows.
  bool can_multiply() const { return can_multiply_; }

  /// Returns the rows that a probe row with `slot` is joined with, or one null row for an empty slot. Requires
  /// can_multiply().
  TENON_INLINE Span<const EncodedRow> get_matches(const Slot* slot) const {
    const Group& group = groups_[get_group_index(slot)];
    return {rows_.data() + group.first_row, group.row_count};
  }

  /// Adds to the probe row count of the key of each of `slots`: the corresponding element of `weights`, or 1 if
  /// `weights` is null. Thread-safe.
  void count_probe_rows(Span<Slot* const> slots, const std::uint64_t* weights);

  /// Returns the statistics that are kept per key: all but `probe_row_count` and `has_match`.
  JoinStepStats compute_stats(const ParallelFor& parallel_for) const;

 private:
  struct Group {
    std::uint32_t first_row = 0;  // in `rows_`
    std::uint32_t row_count = 0;
    std::uint64_t probe_row_count = 0;  // updated atomically
  };

  void group_rows(const ParallelFor& parallel_for);
  TENON_INLINE std::uint32_t get_group_index(const Slot* slot) const {
    return slot_groups_[static_cast<std::size_t>(slot - table_.get_slots().data)];
  }

  BuildHashTable table_;
  DuplicateMatchPolicy multiple_;
  bool counts_every_match_;
  bool can_multiply_;

  // Empty unless the rows are grouped. Group 0 is that of every empty slot, and has one null row.
  Buffer<std::uint32_t> slot_groups_;
  Buffer<Group> groups_;
  Buffer<EncodedRow> rows_;
};

}  // namespace tenon::cpu
