#include "host/engine/execution/shuffle/shuffle.hpp"

#include <algorithm>

#include "host/engine/backend_factory.hpp"
#include "host/engine/execution/operators/partial_aggregate.hpp"
#include "host/engine/execution/operators/runtime_filter.hpp"
#include "host/engine/execution/operators/scan_source.hpp"
#include "host/engine/execution/operators/streaming_stage.hpp"
#include "host/engine/execution/shuffle/range_bounds.hpp"
#include "host/engine/plan/kernel_specs.hpp"
#include "kernels/common/row_block.hpp"

namespace tenon {
namespace {

constexpr std::uint64_t kSampledKeysPerPartition = 16;

/// A chunk is cut into one slice per partition, and slices under about this size cost more than they save.
constexpr std::uint64_t kMinSliceBytes = 512;
constexpr std::uint64_t kMaxPartitionCount = 8192;

/// Rows are freed one range of partitions at a time, so that the output can reuse their pages. For each range, every
/// slot leaves a huge page half used, and holds a slab that a spill does not free.
constexpr std::uint64_t kMinRangeBytes = 8 << 20;
constexpr std::uint64_t kMaxRangeCount = 8;

/// `cost` is the memory that sorting all of the `bytes` would take.
std::uint64_t choose_partition_count(const Backend::Sizes& sizes, double bytes, double cost,
                                     std::uint64_t chunk_bytes) {
  const std::uint64_t count_for_cache = std::min(static_cast<std::uint64_t>(bytes) / sizes.partition_bytes + 1,
                                                 std::max<std::uint64_t>(64, chunk_bytes / kMinSliceBytes));
  const std::uint64_t count_for_memory = static_cast<std::uint64_t>(cost) / (sizes.max_partition_bytes / 2 + 1) + 1;
  return std::min(
      {std::max(count_for_cache, count_for_memory), std::max<std::uint64_t>(64, chunk_bytes / 64), kMaxPartitionCount});
}

/// Chooses range bounds for the inputs before `end`, which `scan` reads.
ConstPtr<RangePartitioner> sample_partitioner(const StageContext& stage, std::uint32_t end, const StageScan& scan,
                                              const RuntimeFilter* filter) {
  const ExecutionResources& resources = stage.get_resources();
  const std::uint32_t suffix_bytes = stage.plan.get_key_suffix_bytes();
  const auto total_bytes = static_cast<double>(scan.get_byte_count());
  const std::optional<PartialAggregatePlan>& aggregate = stage.plan.layout.get_partial_aggregate();
  const std::uint64_t chunk_bytes = aggregate
                                        ? resources.sizes.chunk_bytes
                                        : scan.get_byte_count() / std::max<std::uint64_t>(scan.get_chunk_count(), 1);
  // The planner's estimate of distinct keys tends to be low.
  const auto get_retained_fraction = [&](std::uint32_t input) {
    return aggregate && input < stage.plan.reduce.input_count ? 2 * aggregate->retained_fraction : 1;
  };
  double retained_bytes = 0;
  for (std::uint32_t i = 0; i < end; ++i)
    retained_bytes += get_retained_fraction(i) * static_cast<double>(stage.inputs[i].get_byte_count());
  const double retained_fraction = retained_bytes / std::max(total_bytes, 1.0);
  const std::uint64_t first_estimate =
      choose_partition_count(resources.sizes, retained_bytes, 3 * retained_bytes, chunk_bytes);

  KeySample sample;
  double row_count = 0;
  double encoded_bytes = 0;
  const auto add_row = [&](EncodedRow row, double weight) {
    row_count += weight;
    encoded_bytes += row.size() * weight;
    sample.add(row.get_match_key(suffix_bytes), static_cast<double>(row.size() + Backend::kRowOverhead) * weight);
  };
  for (std::uint32_t i = 0; i < end && first_estimate > 1 && stage.plan.strategy == StageStrategy::SortMerge; ++i) {
    const auto input_bytes = static_cast<double>(stage.inputs[i].get_byte_count());
    if (input_bytes == 0 || stage.plan.inputs[i].key.empty()) continue;
    stage.execution.get_cancellation().throw_if_cancelled();
    const std::uint64_t row_bytes = estimate_input_row_bytes(stage.inputs[i]);
    const std::uint64_t max_bytes = std::min(first_estimate * kSampledKeysPerPartition * row_bytes,
                                             std::min(scan.get_byte_count(), resources.get_work_budget()) / 16 + 4096);
    const std::uint64_t bytes =
        static_cast<std::uint64_t>(input_bytes / total_bytes * static_cast<double>(max_bytes)) + row_bytes;
    if (filter != nullptr && i == 0) {
      filter->sample_kept_rows(stage, bytes, kSampledKeysPerPartition / 2, add_row);
    } else {
      sample_input(stage, i, bytes, kSampledKeysPerPartition / 2, add_row);
    }
  }
  const std::uint64_t partition_count =
      choose_partition_count(resources.sizes, retained_fraction * (encoded_bytes + row_count * 24),
                             retained_fraction * sample.get_weight(), chunk_bytes);
  return sample.build_partitioner(partition_count, suffix_bytes);
}

/// Samples `partition`, and returns bounds that split it into parts of at most `max_bytes`. Returns null if every row
/// has the same key, ignoring its last `suffix_bytes`.
ConstPtr<RangePartitioner> build_subpartitioner(const ExecutionContext& context, const PartitionRef& partition,
                                                std::uint32_t suffix_bytes, std::uint64_t max_bytes) {
  const ShuffleBuffer::Size size = partition.size();
  const std::uint64_t partition_count = std::clamp<std::uint64_t>(4 * (size.get_cost() / max_bytes + 1), 8, 1024);
  const std::uint64_t sample_budget = context.get_resources().get_work_budget() / 4 + 1;
  const std::uint64_t stride = size.rows / (partition_count * kSampledKeysPerPartition) + 1;
  KeySample sample;
  Buffer<char> first_key;
  bool has_other_key = false;
  std::uint64_t row_index = 0;
  partition.shuffle_buffer->for_each_chunk(context, partition.index, [&](ByteSpan rows, std::uint64_t /*row_count*/) {
    for_each_row(rows, [&](EncodedRow row) {
      const ByteSpan key = row.get_match_key(suffix_bytes);
      if (row_index == 0) {
        first_key.resize(key.size);
        std::ranges::copy(key, first_key.data());
      }
      const bool is_first_other_key = !has_other_key && !is_equal_key(key, make_span(first_key));
      has_other_key |= is_first_other_key;
      // Very long keys may exceed the budget, since a sample of two would hardly split the partition.
      const auto is_within_budget = [&] {
        return sample.bytes() <= UInt128{std::max<std::uint64_t>(sample_budget, 8 * key.size)} * row_index / size.rows;
      };
      if ((row_index++ % stride == 0 && is_within_budget()) || is_first_other_key)
        sample.add(key, static_cast<double>(row.size() + Backend::kRowOverhead));
    });
  });
  return has_other_key ? sample.build_partitioner(partition_count, suffix_bytes) : nullptr;
}

/// Splits `partition` recursively, until each leaf costs at most `max_bytes` or has a single key.
void split_partition(const ExecutionContext& context, const PartitionRef& partition, std::uint32_t suffix_bytes,
                     std::uint64_t max_bytes, std::vector<PartitionRef>& leaves) {
  if (partition.size().rows == 0) return;
  const ConstPtr<RangePartitioner> partitioner =
      partition.size().get_cost() <= max_bytes ? nullptr
                                               : build_subpartitioner(context, partition, suffix_bytes, max_bytes);
  if (!partitioner) return leaves.push_back(partition);
  const auto buffer = std::make_shared<ShuffleBuffer>(
      context.get_shared_resources(), context.get_resources().get_work_budget(), partition.shuffle_buffer.get());
  {
    const std::unique_ptr<HostScanner> scanner = make_host_scanner();
    partition.shuffle_buffer->for_each_chunk(context, partition.index, [&](ByteSpan rows, std::uint64_t row_count) {
      std::ranges::copy(rows, scanner->load_rows(rows.size, row_count).begin());
      buffer->add(context, scanner->partition_rows(partitioner, false));
    });
  }
  buffer->spill(context);
  for (std::size_t i = 0; i < buffer->get_partition_count(); ++i)
    split_partition(context, {buffer, i}, suffix_bytes, max_bytes, leaves);
}

void scan_and_partition(const StageContext& stage, StageScan& scan, const ConstPtr<RangePartitioner>& partitioner,
                        std::uint32_t range_count, RuntimeFilter* filter, ShuffleBuffer& buffer) {
  std::vector<std::vector<PartitionedBatch>> batches(stage.execution.get_slot_count());
  const auto partition_chunk = [&](WorkItem item, ChunkScanner* scanner) {
    if (scanner == nullptr) return;
    if (filter != nullptr) filter->filter_rows(*scanner);
    batches[item.slot] = scanner->partition_rows_by_range(partitioner, range_count);
  };
  const auto store_chunk = [&](WorkItem item) {
    for (PartitionedBatch& batch : std::exchange(batches[item.slot], {})) {
      if (stage.plan.strategy != StageStrategy::SortMerge) batch.first_partition = buffer.get_partition_count();
      buffer.add(stage.execution, std::move(batch));
    }
  };
  scan.run(partition_chunk, {{PipelineStep::Ordered, store_chunk}}, true);
}

std::shared_ptr<ShuffleBuffer> shuffle_inputs(StageContext& stage) {
  const ExecutionResources& resources = stage.get_resources();
  const std::unique_ptr<RuntimeFilter> filter =
      stage.plan.uses_runtime_filter ? RuntimeFilter::try_build(stage) : nullptr;
  const auto start = JobStats::Clock::now();
  const bool aggregates = stage.plan.layout.get_partial_aggregate().has_value();
  const bool is_broadcast = stage.plan.strategy == StageStrategy::BroadcastJoin;
  const std::uint32_t end = is_broadcast ? 1 : filter ? filter->get_input_count() : stage.get_input_count();
  StageScan scan(stage, 0, end);
  const ConstPtr<RangePartitioner> partitioner = sample_partitioner(stage, end, scan, filter.get());
  const std::uint64_t budget = resources.get_shuffle_budget() - (filter ? filter->get_memory_bytes() : 0);
  auto buffer = std::make_shared<ShuffleBuffer>(stage.execution.get_shared_resources(),
                                                aggregates || is_broadcast ? budget / 2 : budget);
  std::uint64_t row_count = 0;
  if (aggregates) {
    row_count = scan_and_aggregate(stage, partitioner, *buffer);
    StageScan distinct_values(stage, stage.plan.reduce.input_count, end);
    scan_and_partition(stage, distinct_values, partitioner, 1, nullptr, *buffer);
    row_count += distinct_values.get_row_count();
  } else {
    const std::uint64_t max_slab_count = resources.get_shuffle_budget() / 4 / SlabAllocator::kSlabBytes;
    const std::uint64_t range_count =
        std::min(scan.get_byte_count() / kMinRangeBytes, max_slab_count) / stage.execution.get_slot_count();
    scan_and_partition(stage, scan, partitioner,
                       static_cast<std::uint32_t>(std::clamp<std::uint64_t>(range_count, 1, kMaxRangeCount)),
                       filter.get(), *buffer);
    row_count = scan.get_row_count();
  }
  if (filter) filter->finish(stage);
  for (InputRows& input : stage.inputs) input.encoded.clear();
  stage.stats.add_time("map", start, row_count, scan.get_byte_count());
  return buffer;
}

}  // namespace

ShuffleOutput::ShuffleOutput(StageContext& stage, bool is_reusable)
    : resources_(stage.execution.get_shared_resources()), suffix_bytes_(stage.plan.get_key_suffix_bytes()) {
  if (stage.plan.strategy == StageStrategy::BroadcastJoin) broadcast_join_ = build_broadcast_join(stage);
  const std::shared_ptr<ShuffleBuffer> buffer =
      stage.worker != nullptr && stage.worker->shuffled_rows ? stage.worker->shuffled_rows : shuffle_inputs(stage);
  for (std::size_t i = 0; i < buffer->get_partition_count(); ++i)
    total_size_ = {total_size_.bytes + buffer->size(i).bytes, total_size_.rows + buffer->size(i).rows};
  const std::uint64_t cost = total_size_.get_cost();
  const bool fits_in_memory =
      !buffer->has_spilled() && cost <= resources_->get_shuffle_budget() + resources_->get_work_budget();
  keeps_partitions_ =
      is_reusable && fits_in_memory && (resources_->device == Device::Cpu || cost <= resources_->sizes.resident_bytes);
  const std::uint64_t max_bytes = stage.plan.strategy != StageStrategy::SortMerge ? kNoLimit
                                  : fits_in_memory ? resources_->device_max_partition_bytes
                                                   : resources_->sizes.max_partition_bytes;
  const ConstPtr<ReduceSpec> spec = compile_reduce_spec(stage.plan);
  for (std::size_t i = 0; i < buffer->get_partition_count(); ++i)
    add_partition(stage.execution, {buffer, i}, max_bytes, *spec);
  if (!is_reusable) releasable_buffer_ = buffer;
}

void ShuffleOutput::add_partition(const ExecutionContext& context, const PartitionRef& partition,
                                  std::uint64_t max_bytes, const ReduceSpec& spec) {
  std::vector<PartitionRef> leaves;
  split_partition(context, partition, suffix_bytes_, max_bytes, leaves);
  for (const PartitionRef& leaf : leaves) {
    partitions_.push_back(leaf);
    sorted_partitions_.emplace_back();
    if (leaf.size().get_cost() <= max_bytes) continue;
    // A single key group. If a suffix orders its rows, they are sorted by splitting on the whole key.
    std::vector<PartitionRef> ordered;
    suffix_bytes_ == 0 ? ordered.push_back(leaf)
                       : split_partition(context, leaf, 0, resources_->sizes.max_partition_bytes, ordered);
    if (!oversized_groups_) oversized_groups_ = std::make_shared<OversizedGroupFile>(resources_->spill_context);
    sorted_partitions_.back() = oversized_groups_->add(context, ordered, suffix_bytes_, spec);
  }
}

std::shared_ptr<const SortedPartition> ShuffleOutput::get_partition(std::size_t index) const {
  if (const std::lock_guard lock(mutex_); sorted_partitions_[index]) return sorted_partitions_[index];
  const PartitionRef& partition = partitions_[index];
  std::vector<RowBlockSlice> slices = partition.shuffle_buffer->get_slices(partition.index);
  TENON_ASSERT(!broadcast_join_ || slices.size() == 1);
  std::shared_ptr<const SortedPartition> sorted =
      broadcast_join_ ? broadcast_join_->probe(std::move(slices[0]), partition.size().rows)
                      : resources_->backend->sort(std::move(slices), partition.size().rows, suffix_bytes_);
  if (!keeps_partitions_) return sorted;
  if (!broadcast_join_) sorted = resources_->backend->compact_partition(std::move(sorted));
  const std::lock_guard lock(mutex_);
  return sorted_partitions_[index] = sorted;
}

std::shared_ptr<const SortedPartition> ShuffleOutput::get_build_side_matches(bool once) const {
  if (!broadcast_join_) return nullptr;
  if (once) return broadcast_join_->get_build_side_matches(true);
  // Partitions that are not kept are probed again later, which would count their rows twice.
  const std::lock_guard lock(mutex_);
  if (!build_side_matches_) build_side_matches_ = broadcast_join_->get_build_side_matches(false);
  return build_side_matches_;
}

ShuffleBuffer::Blocks ShuffleOutput::release(std::size_t index) const {
  const PartitionRef& partition = partitions_[index];
  return partition.shuffle_buffer == releasable_buffer_ ? releasable_buffer_->release_before(partition.index + 1)
                                                        : ShuffleBuffer::Blocks();
}

}  // namespace tenon
