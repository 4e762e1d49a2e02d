#include "host/engine/execution/operators/partial_aggregate.hpp"

#include <algorithm>

#include "host/engine/execution/operators/table_scan.hpp"
#include "host/engine/plan/kernel_specs.hpp"

namespace tenon {
namespace {

constexpr std::uint64_t kMaxRetainedBytes = std::uint64_t{1} << 30;

/// The most bytes that are retained per byte of text. A row has at least two, and may be padded with a delimiter for
/// each field group.
std::uint64_t get_max_growth(std::span<const PartialAggregateSpec> inputs) {
  std::uint64_t added_bytes = 0;
  for (const PartialAggregateSpec& input : inputs)
    added_bytes = std::max(added_bytes, input.get_max_added_bytes() + 2 * input.field_group_count);
  return added_bytes / 2 + 32;
}

}  // namespace

std::uint64_t scan_and_aggregate(const StageContext& stage, const ConstPtr<RangePartitioner>& partitioner,
                                 ShuffleBuffer& buffer) {
  const ExecutionResources& resources = stage.get_resources();
  const std::uint64_t budget = resources.get_build_budget();
  const std::uint32_t slot_count = stage.execution.get_slot_count();
  const std::uint32_t input_count = stage.plan.reduce.input_count;
  PartialAggregateOptions options{
      .partitioner = partitioner,
      .expected_key_count = std::min(stage.plan.layout.get_partial_aggregate()->key_count, budget / 256),
      .slot_count = slot_count,
      .thread_count = resources.thread_count};
  std::uint64_t total_bytes = 0;
  for (std::uint32_t input = 0; input < input_count; ++input) {
    options.inputs.push_back(compile_partial_aggregate_spec(stage.plan, input));
    total_bytes += stage.inputs[input].get_byte_count();
  }
  const std::uint64_t max_round_bytes = budget / 2 / get_max_growth(options.inputs);
  TableScan scan(
      stage, 0, input_count,
      std::min(std::max<std::uint64_t>(max_round_bytes / slot_count, 4096), resources.get_cached_chunk_bytes()));
  options.chunk_bytes = scan.get_chunk_bytes();
  const std::uint64_t max_round_chunks =
      std::clamp<std::uint64_t>(max_round_bytes / options.chunk_bytes, slot_count, 2048);
  const std::unique_ptr<PartialAggregator> aggregator = resources.backend->make_partial_aggregator(options);

  std::uint64_t first_chunk = 0;
  std::uint64_t scanned_bytes = 0;
  std::uint64_t row_count = 0;
  std::vector<PipelineStep> steps =
      scan.make_steps_with_encoder([&](WorkItem item, ChunkScanner* scanner, std::uint64_t first_line) {
        return scanner == nullptr
                   ? ChunkDiagnostics{}
                   : aggregator->aggregate_rows(item.slot, first_chunk + item.index, *scanner, first_line);
      });
  steps.push_back({PipelineStep::Ordered, [&](WorkItem item) {
                     row_count += scan.get_row_count(item);
                     stage.execution.report_progress("reading", scanned_bytes += scan.get_byte_count(item),
                                                     total_bytes);
                   }});
  for (std::uint64_t chunk = 0, flushed_row_count = 0; chunk < scan.get_chunk_count();) {
    const std::uint64_t input_end = *std::ranges::upper_bound(scan.get_input_chunk_ends(), chunk);
    const std::uint64_t chunk_count = std::min(input_end - chunk, max_round_chunks);
    first_chunk = aggregator->reserve_chunks(chunk_count);
    stage.execution.run_pipeline(chunk_count, steps);
    chunk += chunk_count;
    // An accumulator counts its rows in 32 bits.
    const bool is_full = aggregator->get_memory_bytes() > std::min(budget / 4, kMaxRetainedBytes) ||
                         (row_count - flushed_row_count) >> 31 != 0;
    if (chunk < input_end && !is_full) continue;
    for (PartitionedBatch& batch : aggregator->flush()) buffer.add(stage.execution, std::move(batch));
    flushed_row_count = row_count;
  }
  return row_count;
}

}  // namespace tenon
