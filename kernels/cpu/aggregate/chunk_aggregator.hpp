// One thread's part of hash pre-aggregation. partial_aggregator.hpp describes the algorithm.
#pragma once

#include "kernels/cpu/aggregate/group_table.hpp"
#include "kernels/cpu/partition/row_partitioner.hpp"
#include "kernels/cpu/scan/encode_rows.hpp"

namespace tenon::cpu {

/// The group table's key: the text of the key fields or, where that is ambiguous, the normalized key.
struct RawKey {
  const char* bytes;
  std::uint32_t key_descriptor = 0;  // as in AccumulatorHeader
  std::uint64_t hash = 0;

  TENON_INLINE ByteSpan get_text() const { return {bytes, key_descriptor & AccumulatorHeader::kMaxKeyBytes}; }
};

/// Pre-aggregates one chunk at a time, on one thread. Rows whose group is not in the shared table are merged with each
/// other in a private table, and then published.
class ChunkAggregator {
 public:
  /// `keys` holds only rows of the input whose chunks this aggregator gets. `slabs` enables the SlabAllocator.
  ChunkAggregator(ShardedGroupTable& keys, ConstPtr<RangePartitioner> partitioner, std::uint64_t chunk_bytes,
                  bool slabs);

  /// Validates, aggregates and partitions a chunk, and appends the new groups to `batches`. Their accumulators keep
  /// changing until the group table is cleared.
  ChunkDiagnostics aggregate_chunk(const PartialAggregateSpec& spec, const ScannedChunk& rows, std::uint64_t first_line,
                                   std::uint32_t chunk, std::vector<PartitionedBatch>& batches);

  // For aggregate_rows.
  ShardedGroupTable& get_group_table() const { return group_table_; }
  PointerHashTable::View get_pending_table() const { return pending_table_.get_view(); }

  /// Returns one accumulator per sum for `row` alone. The array is valid until the next call.
  const SumAccumulator* compute_row_sums(EncodedRow row);

  /// Adds a row of the current chunk with its values. If `candidate_slot`, a slot of the pending table, is empty, the
  /// key is absent and is inserted there.
  void add_row(EncodedRow row, const RawKey& key, const SumAccumulator* sums, PointerHashTable::Slot* candidate_slot);

 private:
  bool reserve_row(std::uint64_t bytes);
  AccumulatorHeader& append_row(EncodedRow row, const RawKey& key, const SumAccumulator* sums, bool findable);
  void flush_pending_rows();

  ShardedGroupTable& group_table_;
  ConstPtr<RangePartitioner> partitioner_;
  SlabAllocator slabs_;
  RowPartitioner row_partitioner_;
  std::vector<SumAccumulator> sums_;

  // State of the current chunk.
  const PartialAggregateSpec* spec_ = nullptr;
  std::uint32_t chunk_ = 0;
  std::uint32_t accumulator_bytes_ = 0;
  std::uint64_t max_added_bytes_ = 0;
  std::vector<PartitionedBatch>* batches_ = nullptr;
  Buffer<char> pending_rows_;                 // encoded and not yet partitioned
  Buffer<ShardedGroupTable::Entry> entries_;  // one per pending row; its header is null if it must not be published
  PointerHashTable pending_table_;
};

}  // namespace tenon::cpu
