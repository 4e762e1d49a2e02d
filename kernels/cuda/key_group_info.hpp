// Copies the key and the first rows of a key group to the host, for messages and the list of hot keys.
#pragma once

#include "kernels/cuda/key_groups.hpp"

namespace tenon::TENON_CUDA_NAMESPACE {

/// The row count and first rows of one run of a key group.
struct RunSample {
  static constexpr std::uint64_t kMaxRowCount = 2;

  std::uint64_t count;  // 0 past the group's last run
  std::uint32_t input;
  std::uint64_t output_row_count;                          // of the group; set in its first sample only
  ByteSpan encoded_rows[kMaxRowCount];                     // empty past the last row, and in a run that is only a count
  char copies[kMaxRowCount][EncodedRow::kMaxNarrowBytes];  // of the rows that fit
};

/// Queues the sampling of the groups in `keys`, a device array. Each gets `groups.get_max_sizes().group_runs` samples.
DeviceArray<RunSample> sample_key_groups(Stream& stream, const KeyGroups& groups, const ReduceSpec& spec,
                                         Span<const PartitionStats::HotGroup> keys);

/// Builds one group's information from its samples. It accesses the device only for a row that did not fit its sample.
KeyGroupInfo make_key_group_info(const KeyGroups& groups, std::span<const RunSample> samples);

/// `spec` points to device memory. Waits for the device.
KeyGroupInfo fetch_key_group_info(const KeyGroups& groups, const ReduceSpec& spec, std::uint64_t index);

}  // namespace tenon::TENON_CUDA_NAMESPACE
