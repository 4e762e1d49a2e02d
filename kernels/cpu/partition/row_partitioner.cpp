#include "kernels/cpu/partition/row_partitioner.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/cpu/partition/row_partitioner.cpp"
#include <hwy/foreach_target.h>
#include "kernels/cpu/simd/byte_mask-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace tenon::cpu::HWY_NAMESPACE {

/// Copies in output order, so that each padded copy may overwrite the start of the next.
void gather_rows(const EncodedRow* rows, std::uint64_t count, char* out) {
  for (const EncodedRow* end = rows + count; rows != end; ++rows) {
    prefetch_later_row(rows);
    const std::uint32_t size = rows->size();
    copy_padded(out, rows->data, size);
    out += size;
  }
}

}  // namespace tenon::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tenon::cpu {

HWY_EXPORT(gather_rows);

PartitionedBatch RowPartitioner::partition_rows(const ConstPtr<RangePartitioner>& shared_partitioner,
                                                ByteSpan encoded_rows, std::uint64_t count,
                                                const std::shared_ptr<HostRowBlock>& block) {
  if (shared_partitioner->nodes.empty()) {
    std::copy(encoded_rows.begin(), encoded_rows.end(), block->data());
    return {block, {0, encoded_rows.size}, {static_cast<std::uint32_t>(count)}};
  }
  order_rows(shared_partitioner, encoded_rows, count);
  return gather_range(0, shared_partitioner->partition_count, block);
}

void RowPartitioner::order_rows(const ConstPtr<RangePartitioner>& shared_partitioner, ByteSpan encoded_rows,
                                std::uint64_t count) {
  const RangePartitioner& partitioner = *shared_partitioner;
  if (shared_partitioner != partitioner_) {
    trees_ = SplitterTrees(partitioner);
    table_ = SplitterRadixTable(partitioner);
    partitioner_ = shared_partitioner;
  }
  rows_.reset(count + 1);
  partitions_.reset(count);
  ordered_.reset(count);
  EncodedRow* rows = rows_.data();
  const std::uint32_t* partitions = partitions_.data();
  if (general_path_) {
    std::size_t index = 0;
    for_each_row(encoded_rows, [&](EncodedRow row) {
      rows[index] = row;
      partitions_[index++] = partitioner.find_partition(row.get_key());
    });
  } else {
    find_row_partitions(partitioner, trees_, table_, {encoded_rows.data}, count, rows, partitions_.data());
  }
  rows[count] = {encoded_rows.end()};
  sizes_.assign(partitioner.partition_count, {});
  for (std::uint64_t row = 0; row < count; ++row) {
    Size& size = sizes_[partitions[row]];
    size = {size.rows + 1, size.bytes + static_cast<std::uint64_t>(rows[row + 1].data - rows[row].data)};
  }
  starts_.resize(partitioner.partition_count);
  EncodedRow* end = ordered_.data();
  for (std::uint32_t i = 0; i < partitioner.partition_count; ++i) starts_[i] = end += sizes_[i].rows;
  EncodedRow** starts = starts_.data();
  for (std::uint64_t row = count; row-- > 0;) *--starts[partitions[row]] = rows[row];
}

std::uint64_t RowPartitioner::get_range_bytes(std::uint32_t first, std::uint32_t end) const {
  std::uint64_t bytes = 0;
  for (std::uint32_t i = first; i < end; ++i) bytes += sizes_[i].bytes;
  return bytes;
}

PartitionedBatch RowPartitioner::gather_range(std::uint32_t first, std::uint32_t end,
                                              const std::shared_ptr<HostRowBlock>& block) const {
  PartitionedBatch batch{block, std::vector<std::uint64_t>(end - first + 1), std::vector<std::uint32_t>(end - first),
                         first};
  std::uint64_t rows = 0;
  for (std::uint32_t i = 0; i < end - first; ++i) {
    rows += batch.row_counts[i] = sizes_[first + i].rows;
    batch.offsets[i + 1] = batch.offsets[i] + sizes_[first + i].bytes;
  }
  HWY_DYNAMIC_DISPATCH(gather_rows)(starts_[first], rows, block->data());
  return batch;
}

}  // namespace tenon::cpu
#endif
