#include "kernels/cpu/backend.hpp"

#include <mutex>

#include "kernels/common/row_block.hpp"
#include "kernels/cpu/aggregate/partial_aggregator.hpp"
#include "kernels/cpu/join/binary_key_groups.hpp"
#include "kernels/cpu/join/broadcast_hash_join.hpp"
#include "kernels/cpu/join/join_pipeline.hpp"
#include "kernels/cpu/join/semi_join_filter.hpp"
#include "kernels/cpu/sort.hpp"

namespace tenon::cpu {
namespace {

class CpuBackend final : public Backend {
 public:
  CpuBackend(const Options& options, std::uint64_t input_bytes) : options_(options), input_bytes_(input_bytes) {}

  /// A partition and its sort buffers fit a core's L2 cache. Row counts within a partition are 32-bit.
  ///
  /// Each chunk contributes a slice of at least 512 bytes to each partition, so a large input needs larger chunks to
  /// have enough partitions. Once the partition count reaches its maximum, partitions grow, and the output batch size
  /// grows with them, because rows beyond a partition's first batch are formatted while later partitions wait.
  Sizes get_sizes() const override {
    return {.chunk_bytes = std::clamp<std::uint64_t>(input_bytes_ / 512, 1 << 20, 4 << 20),
            .partition_bytes = 384 << 10,
            .max_partition_bytes = kRowOverhead << 31,
            .output_batch_bytes = std::clamp<std::uint64_t>(input_bytes_ / 2048, 2 << 20, 64 << 20)};
  }

  std::unique_ptr<ChunkScanner> make_scanner() override { return make_chunk_scanner(options_); }

  std::shared_ptr<const SortedPartition> sort(std::vector<RowBlockSlice> slices, std::uint64_t rows,
                                              std::uint32_t suffix_bytes) override {
    if (!options_.general_path) return sort_partition(std::move(slices), rows, suffix_bytes);
    const std::shared_ptr<KeyGroups> groups = sort_into_key_groups(std::move(slices), rows, suffix_bytes);
    groups->general_path = true;
    return groups;
  }

  /// Copies the arrays into huge pages, which costs less than faulting in new small pages.
  std::shared_ptr<const SortedPartition> compact_partition(std::shared_ptr<const SortedPartition> partition) override {
    const auto* groups = dynamic_cast<const BinaryKeyGroups*>(partition.get());
    if (!options_.use_slabs || groups == nullptr) return partition;
    std::unique_lock lock(mutex_);
    const std::shared_ptr<HostRowBlock> block = compaction_slabs_.allocate(groups->get_array_bytes());
    lock.unlock();
    return groups->copy_to(block);
  }

  std::unique_ptr<BroadcastJoin> make_broadcast_join(BuildRows rows, bool counts_every_match) override {
    return std::make_unique<BroadcastHashJoin>(sort_into_key_groups(std::move(rows.slices), rows.row_count, 0),
                                               counts_every_match);
  }

  std::unique_ptr<SemiJoinFilter> make_semi_join_filter(BuildRows rows, bool match_nulls,
                                                        const ParallelFor& parallel_for) override {
    return std::make_unique<HashSemiJoinFilter>(
        BuildHashTable(std::move(rows), match_nulls, SlabAllocator(options_.use_slabs), parallel_for));
  }

  std::unique_ptr<PartialAggregator> make_partial_aggregator(const PartialAggregateOptions& options) override {
    return std::make_unique<HashPartialAggregator>(options, options_.use_slabs);
  }

  std::unique_ptr<JoinPipeline> make_join_pipeline(ConstPtr<JoinPipelineSpec> spec, std::vector<BuildRows> build_sides,
                                                   const ParallelFor& parallel_for) override {
    return build_join_pipeline(std::move(spec), std::move(build_sides), options_.use_slabs, parallel_for);
  }

 private:
  Options options_;
  std::uint64_t input_bytes_;
  std::mutex mutex_;
  SlabAllocator compaction_slabs_{true};
};

}  // namespace

std::unique_ptr<Backend> make_backend(const Options& options, std::uint64_t input_bytes) {
  return std::make_unique<CpuBackend>(options, input_bytes);
}

Buffer<EncodedRow> sort_host_rows(const RowBlockSlice& slice, std::uint64_t row_count) {
  TENON_ASSERT(slice.block->get_host_data() != nullptr);
  return sort_encoded_rows({slice}, row_count).rows;
}

std::shared_ptr<const SortedPartition> make_host_partition(HostKeyGroup group) {
  const auto groups = std::make_shared<KeyGroups>();
  groups->first_runs.push_back(0);
  groups->first_runs.push_back(static_cast<std::uint32_t>(group.runs.size()));
  groups->runs = std::move(group.runs);
  groups->suffix_bytes = group.suffix_bytes;
  groups->asof_matches = group.asof_matches;
  groups->owner = std::move(group.owner);
  return groups;
}

}  // namespace tenon::cpu
