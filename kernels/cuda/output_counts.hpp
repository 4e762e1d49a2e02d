// Counts a partition's output rows per key group, and keeps their prefix sums, so that a binary search finds the source
// of any output row. Memory: 8 bytes per group, or 12 per row in an as-of join, and 8 per pre-aggregated row.
#pragma once

#include "kernels/cuda/key_group_info.hpp"

namespace tenon::TENON_CUDA_NAMESPACE {

/// The items that produce output rows: key groups or, in an as-of join, rows, where each left row forms its own group.
struct OutputItems {
  ReduceSpec spec;
  KeyGroupTable groups;
  const std::uint32_t* match_indexes;  // per row of an as-of join; a match follows its left row, so 0 means none
  Span<const std::uint64_t> ends;      // prefix sums of the items' output row counts

  /// `pair` is storage for the runs of an as-of item.
  TENON_INLINE KeyGroup get_group(std::uint64_t item, KeyRun* pair) const {
    if (!spec.asof) return groups[item];
    const bool is_null = groups.get_run(item).is_null;
    pair[0] = {&groups.encoded_rows[item], 1, 0, is_null};
    pair[1] = {&groups.encoded_rows[match_indexes[item]], 1, 1, is_null};
    return {pair, match_indexes[item] == 0 ? 1U : 2U};
  }
};

/// Counts the input rows of a run in constant time, also if its rows are pre-aggregated.
struct InputRowCounter {
  const EncodedRow* encoded_rows;
  const std::uint64_t* ends;  // prefix sums of the input rows in each encoded row; null if none is pre-aggregated

  TENON_INLINE bool has_accumulators() const { return ends != nullptr; }

  TENON_INLINE std::uint64_t count_rows(const KeyRun& run) const {
    if (!has_accumulators()) return run.count;
    const std::uint64_t first = run.rows - encoded_rows;
    return ends[first + run.count - 1] - get_start_offset(ends, first);
  }
};

struct StatsSummary;

class OutputCounts {
 public:
  /// `spec` points to device memory. Waits for the stream.
  OutputCounts(Stream& stream, const ReduceSpec& spec, const KeyGroups& partition);

  OutputItems get_items() const { return {spec_, groups_, match_indexes_.data(), ends_.view()}; }
  InputRowCounter get_row_counter() const { return {groups_.encoded_rows.data, input_row_ends_.data()}; }
  const PartitionStats& get_stats() const { return stats_; }

  /// Returns the samples of a hot group, which were downloaded with the statistics, or an empty span. The engine reads
  /// hot keys in an ordered step, where a wait for the device would delay every other partition.
  std::span<const RunSample> find_samples(std::uint64_t group) const;

 private:
  void find_hot_keys(Stream& stream, const KeyGroups& partition, std::uint64_t max_joined_rows,
                     StatsSummary* device_summary);

  ReduceSpec spec_;
  KeyGroupTable groups_;
  DeviceArray<std::uint32_t> match_indexes_;
  DeviceArray<std::uint64_t> ends_;
  DeviceArray<std::uint64_t> input_row_ends_;
  PartitionStats stats_;
  std::vector<std::uint64_t> sampled_groups_;
  std::vector<RunSample> samples_;
};

}  // namespace tenon::TENON_CUDA_NAMESPACE
