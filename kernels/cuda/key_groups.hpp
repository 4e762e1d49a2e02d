// A sorted partition in device memory, divided into runs and key groups by a prefix sum over head flags.
// Memory: 16 bytes per row, 24 per run and 4 per group, besides the encoded rows.
#pragma once

#include "kernels/cuda/primitives.hpp"
#include "kernels/cuda/row_block.hpp"

namespace tenon::TENON_CUDA_NAMESPACE {

struct KeyGroupTable {
  Span<const EncodedRow> encoded_rows;
  const std::uint64_t* heads;  // per row, the packed counts of groups and runs that start at or before it
  const KeyRun* runs;
  const std::uint32_t* first_runs;  // the first run of each group, followed by the run count
  std::uint64_t size;

  TENON_INLINE KeyGroup operator[](std::uint64_t i) const {
    return {runs + first_runs[i], first_runs[i + 1] - first_runs[i]};
  }
  TENON_INLINE std::uint32_t get_group_index(std::uint64_t row_index) const {
    return get_high_half(heads[row_index]) - 1;
  }
  TENON_INLINE const KeyRun& get_run(std::uint64_t row_index) const { return runs[get_low_half(heads[row_index]) - 1]; }
};

class KeyGroups final : public SortedPartition, public std::enable_shared_from_this<KeyGroups> {
 public:
  struct MaxSizes {
    std::uint32_t run_rows = 0;  // 0 in a broadcast join
    std::uint32_t group_runs = 0;
  };

  /// As Backend::sort. Waits for the stream.
  KeyGroups(std::shared_ptr<DeviceContext> context, Stream& stream, const std::vector<RowBlockSlice>& slices,
            std::uint64_t rows, std::uint32_t suffix_bytes);

  /// The groups of a broadcast join, whose `runs` point into `probe_rows` and `build_side`. They have no head flags, so
  /// the table's get_run and get_group_index are unavailable.
  KeyGroups(std::shared_ptr<const KeyGroups> build_side, Stream& stream, DeviceRows probe_rows,
            DeviceArray<KeyRun> runs, DeviceArray<std::uint32_t> first_runs);

  std::shared_ptr<const PartitionResult> reduce(const ConstPtr<ReduceSpec>& spec) const override;

  DeviceContext& get_context() const { return *context_; }
  KeyGroupTable get_table() const {
    return {rows_.pointers.view(), heads_.data(), runs_.data(), first_runs_.data(), size_};
  }
  std::uint32_t get_suffix_bytes() const { return suffix_bytes_; }
  const MaxSizes& get_max_sizes() const { return max_sizes_; }
  std::uint64_t get_mean_row_bytes() const;

 private:
  void find_groups(Stream& stream);

  std::shared_ptr<DeviceContext> context_;
  std::shared_ptr<const KeyGroups> build_side_;
  std::uint32_t suffix_bytes_;
  DeviceRows rows_;
  DeviceArray<std::uint64_t> heads_;
  DeviceArray<KeyRun> runs_;
  DeviceArray<std::uint32_t> first_runs_;
  std::uint64_t size_ = 0;
  MaxSizes max_sizes_;
};

}  // namespace tenon::TENON_CUDA_NAMESPACE
