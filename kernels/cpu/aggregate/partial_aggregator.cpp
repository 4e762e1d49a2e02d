#include "kernels/cpu/aggregate/partial_aggregator.hpp"

namespace tenon::cpu {

HashPartialAggregator::HashPartialAggregator(const PartialAggregateOptions& options, bool use_slabs)
    : inputs_(options.inputs), group_table_(options.expected_key_count, options.thread_count, use_slabs) {
  while (slots_.size() < options.slot_count)
    slots_.emplace_back(group_table_, options.partitioner, options.chunk_bytes, use_slabs);
}

std::uint64_t HashPartialAggregator::reserve_chunks(std::uint64_t count) {
  chunk_batches_.resize(chunk_batches_.size() + count);
  return chunk_batches_.size() - count;
}

ChunkDiagnostics HashPartialAggregator::aggregate_rows(std::uint32_t slot, std::uint64_t chunk, ChunkScanner& scanner,
                                                       std::uint64_t first_line) {
  const ScannedChunk rows = get_scanned_chunk(scanner);
  TENON_ASSERT(slot < slots_.size() && chunk < chunk_batches_.size() && rows.spec.input < inputs_.size());
  const PartialAggregateSpec& spec = inputs_[rows.spec.input];
  TENON_ASSERT(spec.checks.size() <= kMaxPartialSums && spec.checks.size() == spec.sums->instructions.size);
  ChunkDiagnostics diagnostics =
      slots_[slot].aggregate_chunk(spec, rows, first_line, static_cast<std::uint32_t>(chunk), chunk_batches_[chunk]);
  for (const PartitionedBatch& batch : chunk_batches_[chunk]) batch_bytes_ += batch.get_memory_bytes();
  return diagnostics;
}

std::uint64_t HashPartialAggregator::get_memory_bytes() const {
  return batch_bytes_ + group_table_.get_memory_bytes() + chunk_batches_.size() * sizeof(std::vector<PartitionedBatch>);
}

std::vector<PartitionedBatch> HashPartialAggregator::flush() {
  group_table_.clear();
  std::vector<PartitionedBatch> all_batches;
  for (std::vector<PartitionedBatch>& batches : chunk_batches_)
    std::ranges::move(batches, std::back_inserter(all_batches));
  chunk_batches_.clear();
  batch_bytes_ = 0;
  return all_batches;
}

}  // namespace tenon::cpu
