// Groups a chunk's encoded rows by partition: computes each row's partition, radix-sorts on that, and copies the rows
// into a new block. Memory: the block, 8 bytes per kept row, and 24 bytes per row for the sort.
#pragma once

#include "kernels/cuda/encode_rows.hpp"
#include "kernels/cuda/row_block.hpp"

namespace tenon::TENON_CUDA_NAMESPACE {

class RowPartitioner {
 public:
  explicit RowPartitioner(Stream& stream) : stream_(&stream), sorter_(stream), bounds_(stream) {}

  /// `partitioner` points to device memory. Waits for the stream.
  PartitionedBatch partition_rows(const std::shared_ptr<DeviceContext>& context, const RangePartitioner& partitioner,
                                  const EncodedRows& encoded);

  /// The first row and byte of a partition in a block.
  struct PartitionStart {
    std::uint64_t row_index;
    std::uint64_t offset;
  };

 private:
  Stream* stream_;
  RadixSorter sorter_;
  DeviceArray<PartitionStart> bounds_;
};

}  // namespace tenon::TENON_CUDA_NAMESPACE
