// Stable counting sort of a chunk's encoded rows by range partition.
//
// Memory: 20 bytes per row of the chunk.
#pragma once

#include "kernels/common/row_block.hpp"
#include "kernels/cpu/partition/splitter_search.hpp"

namespace tenon::cpu {

class RowPartitioner {
 public:
  /// With `general_path`, partitions are found by RangePartitioner's scalar search.
  explicit RowPartitioner(bool general_path = false) : general_path_(general_path) {}

  /// Copies the `count` rows of `encoded_rows` into `block`, which must be large enough, grouped by partition.
  PartitionedBatch partition_rows(const ConstPtr<RangePartitioner>& shared_partitioner, ByteSpan encoded_rows,
                                  std::uint64_t count, const std::shared_ptr<HostRowBlock>& block);

  /// The same in two steps, for a partitioner that has nodes: `order_rows` sorts row pointers, and `gather_range`
  /// copies one range of partitions.
  void order_rows(const ConstPtr<RangePartitioner>& shared_partitioner, ByteSpan encoded_rows, std::uint64_t count);
  std::uint32_t get_row_partition(std::uint64_t row) const { return partitions_[row]; }
  std::uint64_t get_range_bytes(std::uint32_t first, std::uint32_t end) const;
  PartitionedBatch gather_range(std::uint32_t first, std::uint32_t end,
                                const std::shared_ptr<HostRowBlock>& block) const;

 private:
  struct Size {
    std::uint32_t rows;
    std::uint64_t bytes;
  };

  bool general_path_;
  ConstPtr<RangePartitioner> partitioner_;
  SplitterTrees trees_;
  SplitterRadixTable table_;
  Buffer<EncodedRow> rows_;
  Buffer<std::uint32_t> partitions_;
  Buffer<EncodedRow> ordered_;
  std::vector<Size> sizes_;          // per partition
  std::vector<EncodedRow*> starts_;  // each partition's first element in `ordered_`
};

}  // namespace tenon::cpu
