// Hash pre-aggregation before the shuffle. The first row of each group is encoded with accumulators appended, and later
// rows update those in place. Groups are identified by raw key text, so a merged row is never encoded; the final
// aggregation merges raw keys that normalize to the same key.
//
// Memory: one encoded row and about 16 bytes of group table per distinct raw key, plus up to 1 MiB of pending rows per
// slot.
#pragma once

#include <atomic>
#include <deque>

#include "kernels/cpu/aggregate/chunk_aggregator.hpp"

namespace tenon::cpu {

class HashPartialAggregator final : public PartialAggregator {
 public:
  HashPartialAggregator(const PartialAggregateOptions& options, bool use_slabs);

  std::uint64_t reserve_chunks(std::uint64_t count) override;
  ChunkDiagnostics aggregate_rows(std::uint32_t slot, std::uint64_t chunk, ChunkScanner& scanner,
                                  std::uint64_t first_line) override;
  std::uint64_t get_memory_bytes() const override;
  std::vector<PartitionedBatch> flush() override;

 private:
  std::vector<PartialAggregateSpec> inputs_;
  ShardedGroupTable group_table_;
  std::deque<ChunkAggregator> slots_;
  std::vector<std::vector<PartitionedBatch>> chunk_batches_;  // the groups that each chunk created
  std::atomic<std::uint64_t> batch_bytes_ = 0;
};

}  // namespace tenon::cpu
