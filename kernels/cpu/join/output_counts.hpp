// Counts the output rows of KeyGroups, and builds the prefix sums that locate an output row by its index.
//
// Memory: 16 bytes per key group that has output.
#pragma once

#include "kernels/cpu/join/key_groups.hpp"

namespace tenon::cpu {

/// The output rows of one key group or, in an as-of join, of up to kAsofStride of its left rows.
struct OutputRange {
  std::uint64_t first_rank;
  std::uint32_t group;
  std::uint32_t stride;
};

inline constexpr std::uint64_t kAsofStride = 256;

PartitionStats count_output_rows(const ReduceSpec& spec, const KeyGroups& groups, Buffer<OutputRange>& ranges);

/// Implements PartitionResult::get_key_group_info.
KeyGroupInfo make_key_group_info(const ReduceSpec& spec, KeyGroup group, std::uint32_t suffix_bytes);

TENON_INLINE void record_duplicate_key(const ReduceSpec& spec, const KeyRun& run, std::uint64_t group,
                                       PartitionStats::Input& input) {
  if (!input.repeated && run.count > 1 && (!run.is_null || spec.match_nulls)) input.repeated = group;
}

/// Records `group` in `stats` if it is a hot key or many-to-many. Returns the output row count that a later group must
/// exceed to be a hot key.
std::uint64_t record_hot_key(const ReduceSpec& spec, KeyGroup group, std::uint64_t index, PartitionStats& stats);

/// For each left row in stride `stride` of `group`, calls `callback` with a key group of that row and its match, and
/// the match's index in the right run. Stops when `callback` returns false.
template <class Callback>
TENON_INLINE void for_each_asof_pair(const ReduceSpec& spec, const KeyGroups& groups, KeyGroup group,
                                     std::uint32_t stride, Callback&& callback) {
  const KeyRun& left = group[0];
  for (std::uint64_t row = stride * kAsofStride; row < min_value(left.count, (stride + 1) * kAsofStride); ++row) {
    const EncodedRow* matched_row = nullptr;
    std::uint64_t right_index = 0;
    if (groups.asof_matches == nullptr) {
      matched_row = find_asof_match(spec, group, left.rows[row]);
      if (matched_row != nullptr) right_index = static_cast<std::uint64_t>(matched_row - group[1].rows);
    } else if (const AsofMatch& match = groups.asof_matches[row]; match.row.data != nullptr) {
      matched_row = &match.row;
      right_index = match.right_index;
    }
    const KeyRun row_pair[2] = {{left.rows + row, 1, 0, left.is_null}, {matched_row, 1, 1, left.is_null}};
    if (!callback(KeyGroup{row_pair, matched_row == nullptr ? 1U : 2U}, right_index)) return;
  }
}

}  // namespace tenon::cpu
