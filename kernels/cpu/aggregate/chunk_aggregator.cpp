#include "kernels/cpu/aggregate/chunk_aggregator.hpp"

#include "kernels/cpu/aggregate/aggregate_rows.hpp"

namespace tenon::cpu {

ChunkAggregator::ChunkAggregator(ShardedGroupTable& keys, ConstPtr<RangePartitioner> partitioner,
                                 std::uint64_t chunk_bytes, bool slabs)
    : group_table_(keys),
      partitioner_(std::move(partitioner)),
      slabs_(slabs),
      pending_table_(chunk_bytes / 16, slabs_) {
  pending_table_.clear();
}

ChunkDiagnostics ChunkAggregator::aggregate_chunk(const PartialAggregateSpec& spec, const ScannedChunk& rows,
                                                  std::uint64_t first_line, std::uint32_t chunk,
                                                  std::vector<PartitionedBatch>& batches) {
  spec_ = &spec;
  chunk_ = chunk;
  accumulator_bytes_ = spec.get_accumulator_bytes();
  max_added_bytes_ = spec.get_max_added_bytes();
  batches_ = &batches;
  sums_.resize(spec.sums->instructions.size);
  const bool merges_rows = rows.valid_utf8;
  ChunkDiagnostics diagnostics =
      merges_rows ? aggregate_rows(*this, spec, rows, first_line, chunk) : encode_chunk_rows(rows, first_line);
  for_each_row(merges_rows ? ByteSpan{} : make_span(rows.encoded.bytes), [&](EncodedRow row) {
    reserve_row(row.size());
    append_row(row, {row.data}, compute_row_sums(row), false);
  });
  flush_pending_rows();
  return diagnostics;
}

void ChunkAggregator::add_row(EncodedRow row, const RawKey& key, const SumAccumulator* sums,
                              PointerHashTable::Slot* candidate_slot) {
  // A flush empties the table, after which only the first slot of a bucket is a valid candidate.
  if (reserve_row(row.size() + key.get_text().size)) candidate_slot = get_pending_table().get_bucket(key.hash);
  // A key of the maximum size may have been truncated.
  if (key.key_descriptor == (AccumulatorHeader::kNormalizedKeyFlag | AccumulatorHeader::kMaxKeyBytes))
    return static_cast<void>(append_row(row, {row.data}, sums, false));
  const std::size_t count = spec_->checks.size();
  const auto has_key = [&](const char* address) {
    return AccumulatorHeader::from_address(address).has_key(key.key_descriptor, key.bytes, count);
  };
  const auto [slot, found] =
      *candidate_slot == 0 ? std::pair(candidate_slot, false) : pending_table_.find(key.hash, has_key);
  if (found && AccumulatorHeader::from_address(PointerHashTable::get_pointer(*slot)).try_add_rows({sums, count}, 1))
    return;
  *slot = PointerHashTable::make_slot(key.hash, &append_row(row, key, sums, true));
}

/// Reserves space for one more pending row. Returns true if that flushed the pending rows.
inline bool ChunkAggregator::reserve_row(std::uint64_t bytes) {
  bytes += max_added_bytes_;
  if (pending_rows_.capacity() - pending_rows_.size() >= bytes && !pending_table_.is_full_with(entries_.size()))
    return false;
  const std::uint64_t capacity =
      max_value<std::uint64_t>(bytes, min_value<std::uint64_t>(4 * pending_rows_.size() + 4096, 1 << 20));
  flush_pending_rows();
  pending_rows_.reserve(capacity);
  return true;
}

const SumAccumulator* ChunkAggregator::compute_row_sums(EncodedRow row) {
  const OutputProgram& program = *spec_->sums;
  for (std::size_t i = 0; i < sums_.size(); ++i)
    sums_[i] = SumAccumulator::from_state(make_sum_state(program, program.instructions[i], row));
  return sums_.data();
}

AccumulatorHeader& ChunkAggregator::append_row(EncodedRow row, const RawKey& key, const SumAccumulator* sums,
                                               bool findable) {
  const auto raw_key_bytes = static_cast<std::uint32_t>(key.get_text().size);
  const std::uint32_t added = raw_key_bytes + accumulator_bytes_;
  char* out = pending_rows_.end();
  const RowWithTrailer extended(row, spec_->field_group_count, added);
  RawWriter sink{out};
  extended.write(sink);
  const std::uint32_t size = extended.size();
  copy_padded(out + size - added, key.bytes, raw_key_bytes);
  AccumulatorHeader& header = AccumulatorHeader::from_address(out + size - sizeof(AccumulatorHeader));
  header = {1, chunk_, static_cast<std::uint16_t>(key.key_descriptor)};
  for (std::size_t i = 0, count = spec_->checks.size(); i < count; ++i) header.get_sum(i) = sums[i];
  pending_rows_.resize(pending_rows_.size() + size);
  entries_.push_back({key.hash, findable ? &header : nullptr});
  return header;
}

/// Partitions the pending rows, and inserts their new addresses into the shared group table.
void ChunkAggregator::flush_pending_rows() {
  const std::uint64_t count = entries_.size();
  if (count == 0) return;
  const PartitionedBatch& batch = batches_->emplace_back(row_partitioner_.partition_rows(
      partitioner_, make_span(pending_rows_), count, slabs_.allocate(pending_rows_.size())));
  std::vector<std::uint64_t> ends = batch.offsets;
  std::size_t findable = 0;
  EncodedRow row{pending_rows_.data()};
  for (std::size_t i = 0; i < count; ++i, row.data += row.size()) {
    const std::uint64_t end = ends[partitioner_->nodes.empty() ? 0 : row_partitioner_.get_row_partition(i)] +=
        row.size();
    if (entries_[i].header != nullptr)
      entries_[findable++] = {entries_[i].hash, &AccumulatorHeader::from_address(batch.block->get_host_data() + end -
                                                                                 sizeof(AccumulatorHeader))};
  }
  group_table_.insert_entries({entries_.data(), findable}, sums_.size());
  pending_rows_.reset(0);
  entries_.reset(0);
  pending_table_.clear();
}

}  // namespace tenon::cpu
