// A sorted partition on the host, for any number of inputs: its rows divided into key runs, and its runs into key
// groups.
//
// Memory: 8 bytes per row, 24 per run and 4 per key group, beyond the encoded rows.
#pragma once

#include "kernels/backend.hpp"

namespace tenon::cpu {

struct KeyGroups final : SortedPartition, std::enable_shared_from_this<KeyGroups> {
  std::vector<RowBlockSlice> slices;
  std::shared_ptr<const void> owner;  // keeps alive any other rows that the runs point to
  Buffer<EncodedRow> rows;
  Buffer<KeyRun> runs;
  Buffer<std::uint32_t> first_runs;  // each key group's first run, then the run count
  std::uint32_t suffix_bytes = 0;
  const AsofMatch* asof_matches = nullptr;  // per left row, if precomputed for a partition of one key group
  bool general_path = false;                // its output rows are formatted one at a time

  std::size_t size() const { return first_runs.size() - 1; }
  TENON_INLINE KeyGroup operator[](std::size_t i) const {
    return {runs.data() + first_runs[i], first_runs[i + 1] - first_runs[i]};
  }

  std::shared_ptr<const PartitionResult> reduce(const ConstPtr<ReduceSpec>& spec) const override;
};

/// Implements the back end's sort. Returns BinaryKeyGroups where that is possible.
std::shared_ptr<const SortedPartition> sort_partition(std::vector<RowBlockSlice> slices, std::uint64_t rows,
                                                      std::uint32_t suffix_bytes);

/// As sort_partition, but always returns KeyGroups.
std::shared_ptr<KeyGroups> sort_into_key_groups(std::vector<RowBlockSlice> slices, std::uint64_t rows,
                                                std::uint32_t suffix_bytes);

}  // namespace tenon::cpu
