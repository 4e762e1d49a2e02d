#include "kernels/cuda/row_partitioner.hpp"
#include "kernels/cuda/runtime/shared_tile.cuh"

namespace tenon::TENON_CUDA_NAMESPACE {
namespace {

/// A dropped row gets the index after the last partition.
struct AssignPartitions {
  RangePartitioner partitioner;
  const EncodedRow* encoded_rows;
  std::uint64_t* partitions;
  std::uint32_t* order;

  TENON_HOST_DEVICE void operator()(std::uint64_t row) const {
    partitions[row] = encoded_rows[row].data == nullptr ? partitioner.partition_count
                                                        : partitioner.find_partition(encoded_rows[row].get_key());
    order[row] = static_cast<std::uint32_t>(row);
  }
};

struct GatherSizes {
  const EncodedRow* encoded_rows;
  const std::uint32_t* order;
  std::uint64_t* sizes;

  TENON_HOST_DEVICE void operator()(std::uint64_t slot) const { sizes[slot] = encoded_rows[order[slot]].size(); }
};

struct CopyEncodedRows {
  using SharedMemory = SharedTile<kMaxSharedBytes / 2>;

  const EncodedRow* encoded_rows;
  const std::uint32_t* order;
  Span<const std::uint64_t> ends;
  char* bytes;

  TENON_HOST_DEVICE void load(ThreadIndex /*thread*/, SharedMemory& /*tile*/) const {}

  TENON_HOST_DEVICE void work(ThreadIndex thread, SharedMemory& tile) const {
    const std::uint64_t begin = get_start_offset(ends.data, thread.get_item());
    ExactWordSink sink(tile.get_pointer(bytes, get_block_range(ends, thread), begin));
    sink.append({encoded_rows[order[thread.get_item()]].data, ends[thread.get_item()] - begin});
    sink.finish();
  }

  TENON_HOST_DEVICE void store(ThreadIndex thread, SharedMemory& tile) const {
    tile.store(bytes, get_block_range(ends, thread), thread);
  }
};

struct FindPartitionStarts {
  Span<const std::uint64_t> partitions;
  const std::uint64_t* ends;
  RowPartitioner::PartitionStart* bounds;

  TENON_HOST_DEVICE void operator()(std::uint64_t partition) const {
    const std::uint64_t row_index = partition == 0 ? 0 : find_upper_bound(partitions, partition - 1);
    bounds[partition] = {row_index, get_start_offset(ends, row_index)};
  }
};

}  // namespace

PartitionedBatch RowPartitioner::partition_rows(const std::shared_ptr<DeviceContext>& context,
                                                const RangePartitioner& partitioner, const EncodedRows& encoded) {
  const auto block = std::make_shared<DeviceRowBlock>(context, *stream_);
  block->bytes.reset(encoded.bytes);
  block->ends.reset(encoded.kept_count);
  const EncodedRow* encoded_rows = encoded.encoded_rows.data;
  sorter_.reset(encoded.encoded_rows.size);
  launch(*stream_, encoded.encoded_rows.size,
         AssignPartitions{partitioner, encoded_rows, sorter_.get_keys(), sorter_.get_order()});
  sorter_.sort(
      get_varying_bits(partitioner.partition_count - (encoded.kept_count == encoded.encoded_rows.size ? 1 : 0)));

  launch(*stream_, encoded.kept_count, GatherSizes{encoded_rows, sorter_.get_order(), block->ends.data()});
  inclusive_scan(*stream_, block->ends.span());
  launch_staged(*stream_, encoded.kept_count,
                CopyEncodedRows{encoded_rows, sorter_.get_order(), block->ends.view(), block->bytes.data()});
  bounds_.reset(std::uint64_t{partitioner.partition_count} + 1);
  launch(*stream_, bounds_.size(),
         FindPartitionStarts{{sorter_.get_keys(), encoded.kept_count}, block->ends.data(), bounds_.data()});

  PartitionedBatch batch{block};
  const std::vector<PartitionStart> bounds = copy_array_to_host(*stream_, bounds_.view());
  for (std::size_t i = 0; i < bounds.size(); ++i) {
    batch.offsets.push_back(bounds[i].offset);
    if (i > 0) batch.row_counts.push_back(static_cast<std::uint32_t>(bounds[i].row_index - bounds[i - 1].row_index));
  }
  return batch;
}

}  // namespace tenon::TENON_CUDA_NAMESPACE
