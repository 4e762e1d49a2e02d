#include "host/engine/execution/shuffle/shuffle_buffer.hpp"

#include "host/engine/common/pipeline.hpp"
#include "kernels/common/row_block.hpp"

namespace tenon {

class FileBlock final : public RowBlock {
 public:
  explicit FileBlock(std::shared_ptr<SpillContext> spill_context) : file(std::move(spill_context)) {}
  void copy_to_host(std::uint64_t offset, std::span<char> out) const override { file.read(offset, out); }

  TempFile file;
};

namespace {

constexpr std::uint64_t kWriteBytes = 512 << 10;

}  // namespace

ByteSpan get_whole_rows(ByteSpan text, std::uint64_t& rows) {
  std::size_t at = 0;
  for (rows = 0; at < text.size; ++rows) {
    const EncodedRow row{text.data + at};
    if ((row.is_wide() && text.size - at < EncodedRow::kWideHeaderBytes) || text.size - at < row.size()) break;
    at += row.size();
  }
  return text.first(at);
}

ShuffleBuffer::ShuffleBuffer(std::shared_ptr<const ExecutionResources> resources, std::uint64_t budget,
                             ShuffleBuffer* parent)
    : resources_(std::move(resources)),
      budget_(budget),
      file_(parent != nullptr ? parent->file() : nullptr),
      has_device_room_(parent == nullptr) {}

const std::shared_ptr<FileBlock>& ShuffleBuffer::file() {
  if (!file_) file_ = std::make_shared<FileBlock>(resources_->spill_context);
  return file_;
}

std::span<const PartitionedBatch> ShuffleBuffer::get_batches(const BatchesByPartition& batches_by_partition,
                                                             std::size_t partition) {
  const auto after = batches_by_partition.upper_bound(partition);
  if (after == batches_by_partition.begin()) return {};
  const auto& [first, batches] = *std::prev(after);
  return partition - first < batches[0].row_counts.size() ? batches : std::span<const PartitionedBatch>();
}

ShuffleBuffer::Blocks ShuffleBuffer::release_before(std::size_t partition) {
  Blocks blocks;
  for (auto band = in_memory_.lower_bound(released_); band != in_memory_.end(); ++band) {
    const std::size_t end = band->first + band->second[0].row_counts.size();
    if (end > partition) break;
    for (PartitionedBatch& batch : band->second) blocks.push_back(std::move(batch.block));
    released_ = end;
  }
  return blocks;
}

void ShuffleBuffer::add(const ExecutionContext& context, PartitionedBatch batch) {
  const std::size_t first = batch.first_partition;
  const std::size_t partitions = std::max(sizes_.size(), first + batch.row_counts.size());
  sizes_.resize(partitions);
  unspilled_.resize(partitions);
  const std::uint64_t bytes = batch.offsets.back();
  const bool on_host = batch.block->get_host_data() != nullptr;
  has_device_room_ = has_device_room_ && device_bytes_ + bytes <= resources_->sizes.resident_bytes &&
                     (!on_host || bytes <= budget_ / 8);
  for (std::size_t i = 0; i < batch.row_counts.size(); ++i) {
    const std::uint64_t size = batch.offsets[i + 1] - batch.offsets[i];
    sizes_[first + i].bytes += size;
    sizes_[first + i].rows += batch.row_counts[i];
    unspilled_[first + i] += has_device_room_ ? 0 : size;
  }
  if (has_device_room_) {
    (on_host ? budget_ : device_bytes_) += on_host ? -bytes : bytes;
    return device_batches_[first].push_back(std::move(batch));
  }
  if (!on_host && bytes != 0) batch.block = ensure_host_resident({{batch.block, 0, bytes}})[0].block;
  memory_bytes_ += batch.get_memory_bytes();
  in_memory_[first].push_back(std::move(batch));
  if (memory_bytes_ > budget_) spill(context);
}

void ShuffleBuffer::write_extents(std::size_t begin, std::size_t end, const std::vector<std::uint64_t>& offsets,
                                  Buffer<char>& buffer) const {
  std::uint64_t offset = offsets[begin];
  const auto flush = [&] {
    file_->file.write(offset, to_string_view(make_span(buffer)));
    offset += buffer.size();
    buffer.reset(0);
  };
  const auto append = [&](const void* bytes, std::uint64_t size) {
    buffer.resize(buffer.size() + size);
    memcpy(buffer.end() - size, bytes, size);
    if (buffer.size() >= kWriteBytes) flush();
  };
  buffer.reset(0);
  for (std::size_t partition = begin; partition < end; ++partition) {
    if (unspilled_[partition] == 0) continue;
    append(&last_extents_[partition], sizeof(Extent));
    for (const PartitionedBatch& batch : get_batches(in_memory_, partition)) {
      const std::uint64_t* ends = &batch.offsets[partition - batch.first_partition];
      if (ends[0] != ends[1]) append(batch.block->get_host_data() + ends[0], ends[1] - ends[0]);
    }
  }
  if (buffer.size() != 0) flush();
}

void ShuffleBuffer::spill(const ExecutionContext& context) {
  last_extents_.resize(get_partition_count());
  std::vector<std::uint64_t> offsets{0};
  std::vector<std::size_t> groups{0};
  for (const std::uint64_t bytes : unspilled_) {
    offsets.push_back(offsets.back() + (bytes == 0 ? 0 : sizeof(Extent) + bytes));
    const bool full = offsets.back() - offsets[groups.back()] >= 4 * kWriteBytes;
    if (full || offsets.size() == get_partition_count() + 1) groups.push_back(offsets.size() - 1);
  }
  const std::uint64_t start = file()->file.reserve(offsets.back());
  for (std::uint64_t& offset : offsets) offset += start;
  std::vector<Buffer<char>> buffers(resources_->sizes.workers);
  run_pipeline(groups.size() - 1, resources_->sizes.workers, context.get_cancellation(),
               {{PipelineStep::Parallel, [&](WorkItem item) {
                   write_extents(groups[item.index], groups[item.index + 1], offsets, buffers[item.slot]);
                 }}});
  for (std::size_t partition = 0; partition < get_partition_count(); ++partition) {
    const std::uint64_t bytes = std::exchange(unspilled_[partition], 0);
    if (bytes != 0) last_extents_[partition] = {offsets[partition] + sizeof(Extent), bytes};
  }
  in_memory_.clear();
  memory_bytes_ = 0;
  spilled_ = true;
}

std::vector<RowBlockSlice> ShuffleBuffer::get_slices(std::size_t partition) const {
  std::vector<RowBlockSlice> slices;
  const auto add_all = [&](const BatchesByPartition& batches_by_partition, bool owning) {
    const std::span<const PartitionedBatch> batches = get_batches(batches_by_partition, partition);
    slices.reserve(slices.size() + batches.size());
    for (const PartitionedBatch& batch : batches) {
      const std::uint64_t* ends = &batch.offsets[partition - batch.first_partition];
      if (ends[0] == ends[1]) continue;
      // Host slices are non-owning: every thread slices the same blocks, so reference counting would cost more than the
      // lookup.
      slices.push_back(
          {owning ? batch.block : std::shared_ptr<const RowBlock>(std::shared_ptr<void>(), batch.block.get()), ends[0],
           ends[1] - ends[0]});
    }
  };
  add_all(device_batches_, true);
  const auto first_extent = static_cast<std::ptrdiff_t>(slices.size());
  for (Extent extent = partition < last_extents_.size() ? last_extents_[partition] : Extent{}; extent.size != 0;) {
    slices.push_back({file_, extent.offset, extent.size});
    file_->copy_to_host(extent.offset - sizeof extent, {reinterpret_cast<char*>(&extent), sizeof extent});
  }
  std::reverse(slices.begin() + first_extent, slices.end());
  add_all(in_memory_, false);
  return slices;
}

void ShuffleBuffer::for_each_chunk(const ExecutionContext& context, std::size_t partition,
                                   const std::function<void(ByteSpan, std::uint64_t)>& use) const {
  const std::uint64_t chunk_bytes = std::clamp<std::uint64_t>(resources_->sizes.chunk_bytes, 64, 1 << 20);
  Buffer<char> buffer;
  const auto drain = [&] {
    context.get_cancellation().throw_if_cancelled();
    std::uint64_t rows = 0;
    const ByteSpan whole_rows = get_whole_rows(make_span(buffer), rows);
    if (rows == 0) return;
    use(whole_rows, rows);
    std::copy(buffer.begin() + whole_rows.size, buffer.end(), buffer.begin());
    buffer.resize(buffer.size() - whole_rows.size);
  };
  for (const RowBlockSlice& slice : get_slices(partition)) {
    for (std::uint64_t done = 0; done < slice.size; done += chunk_bytes) {
      const std::uint64_t size = std::min(chunk_bytes, slice.size - done);
      buffer.resize(buffer.size() + size);
      slice.block->copy_to_host(slice.offset + done, {buffer.end() - size, size});
      if (buffer.size() >= chunk_bytes) drain();
    }
  }
  drain();
}

}  // namespace tenon
