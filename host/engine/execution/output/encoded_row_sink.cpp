#include "host/engine/execution/output/encoded_row_sink.hpp"

#include <algorithm>

#include "host/engine/backend_factory.hpp"
#include "host/engine/execution/operators/scan_source.hpp"
#include "host/engine/plan/kernel_specs.hpp"
#include "kernels/common/row_block.hpp"

namespace tenon {

EncodedRowSink::EncodedRowSink(const ExecutionResources& resources, const StagePlan& consumer, std::uint32_t index)
    : format_(make_stored_format(consumer.layout.get_delimiter(), consumer.inputs[index].fill)),
      spec_(compile_scan_spec(consumer, index,
                              make_trusted_file(consumer.inputs[index].outputs.size(), consumer.layout.get_delimiter()),
                              ~std::uint32_t{0})),
      block_bytes_(std::min<std::uint64_t>(resources.sizes.chunk_bytes, 64 << 10)) {
  if (consumer.rows_per_chunk != kNoLimit) top_n_.emplace(consumer.rows_per_chunk);
}

/// Replaces the batch's text by encoded rows, and leaves the size and row count of each block in `prepared`.
void EncodedRowSink::prepare_batch(OutputBatch& batch) const {
  std::unique_lock lock(mutex_);
  if (idle_encoders_.empty()) idle_encoders_.emplace_back(make_host_scanner(), Buffer<char>());
  auto [scanner, encoded] = std::move(idle_encoders_.back());
  idle_encoders_.pop_back();
  lock.unlock();

  encoded.reset(0);
  batch.prepared.clear();
  std::uint64_t max_size = 0;
  for (ByteSpan text = make_span(batch.text); !text.empty();) {
    std::size_t size = 0;
    for (std::uint64_t limit = block_bytes_; size == 0; limit *= 4) {
      if (limit / 4 >= kMaxChunkTextBytes)
        throw Error(Status::Failed, Message("a row of an intermediate result is longer than 1 GiB"));
      size =
          scanner->find_rows(spec_, text.first(std::min({limit, text.size, kMaxChunkTextBytes})), false).consumed_bytes;
    }
    text = text.subspan(size);
    max_size = std::max(max_size, size);
    scanner->encode_rows(1);
    const PartitionedBatch rows = scanner->partition_rows(single_partition_, true);
    RowBlockSlice slice{rows.block, 0, rows.offsets[1]};
    std::uint64_t row_count = rows.row_counts[0];
    if (top_n_) top_n_->prune_rows(slice, row_count);
    if (row_count == 0) continue;
    encoded.resize(encoded.size() + slice.size);
    std::ranges::copy(get_host_rows(slice), encoded.end() - slice.size);
    batch.prepared.insert(batch.prepared.end(), {slice.size, row_count});
  }
  std::swap(batch.text, encoded);
  if (max_size > 1 << 20) return;  // the buffers have grown for a long row, and are freed
  lock.lock();
  idle_encoders_.emplace_back(std::move(scanner), std::move(encoded));
}

void EncodedRowSink::write_batch(const OutputBatch& batch) {
  append(batch.view());
  for (std::size_t i = 0; i < batch.prepared.size(); i += 2) {
    const std::uint64_t size = batch.prepared[i];
    if (blocks_.empty() || blocks_.back().size + size > block_bytes_)
      blocks_.push_back({blocks_.empty() ? 0 : blocks_.back().offset + blocks_.back().size});
    blocks_.back().size += size;
    blocks_.back().row_count += batch.prepared[i + 1];
  }
}

}  // namespace tenon
