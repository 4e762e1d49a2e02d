// Scans a stage's inputs into partitions that are in key order, and each small enough to sort in memory.
//
// Range bounds come from a sample of the keys. A partition that is still too large is sampled and split again, and one
// key group that is too large goes to a mapped file. A stage of another strategy is stored in the same way, with one
// partition per chunk, when it must be materialized. Memory: the shuffle budget; the rest is spilled.
#pragma once

#include <mutex>

#include "host/engine/execution/shuffle/oversized_group.hpp"
#include "host/engine/execution/stage_context.hpp"

namespace tenon {

class ShuffleOutput {
 public:
  /// Consumes the stage's encoded inputs. With `is_reusable`, partitions can be read repeatedly, and stay sorted if all
  /// fit in memory.
  ShuffleOutput(StageContext& stage, bool is_reusable);

  std::size_t get_partition_count() const { return partitions_.size(); }
  std::uint64_t get_partition_bytes(std::size_t index) const { return partitions_[index].size().bytes; }
  ShuffleBuffer::Size get_total_size() const { return total_size_; }
  bool keeps_partitions() const { return keeps_partitions_; }

  /// Sorts the partition or, in a broadcast join, probes with it. Thread-safe.
  std::shared_ptr<const SortedPartition> get_partition(std::size_t index) const;

  /// As BroadcastJoin::get_build_side_matches, or null for other strategies. The first call must follow exactly one
  /// `get_partition` of each partition.
  std::shared_ptr<const SortedPartition> get_build_side_matches(bool once) const;

  /// Called in order once a partition's rows are written. Unless it is reusable, returns blocks that can be freed.
  ShuffleBuffer::Blocks release(std::size_t index) const;

 private:
  void add_partition(const ExecutionContext& context, const PartitionRef& partition, std::uint64_t max_bytes,
                     const ReduceSpec& spec);

  std::shared_ptr<const ExecutionResources> resources_;
  std::uint32_t suffix_bytes_;
  bool keeps_partitions_ = false;
  ShuffleBuffer::Size total_size_;
  std::vector<PartitionRef> partitions_;
  std::shared_ptr<ShuffleBuffer> releasable_buffer_;  // null if reusable; other buffers hold partitions that were split
  std::shared_ptr<OversizedGroupFile> oversized_groups_;
  std::unique_ptr<BroadcastJoin> broadcast_join_;
  mutable std::mutex mutex_;
  mutable std::shared_ptr<const SortedPartition> build_side_matches_;
  mutable std::vector<std::shared_ptr<const SortedPartition>> sorted_partitions_;
};

}  // namespace tenon
