#include "host/engine/execution/operators/streaming_stage.hpp"

#include "host/engine/execution/operators/match_marker.hpp"
#include "host/engine/execution/operators/scan_source.hpp"
#include "host/engine/execution/operators/top_n_filter.hpp"
#include "host/engine/plan/kernel_specs.hpp"

namespace tenon {
namespace {

/// Reduces the encoded rows of one chunk. Called from any thread.
using ChunkReducer = std::function<std::shared_ptr<const PartitionResult>(RowBlockSlice, std::uint64_t)>;

/// Passes the result of each chunk of the inputs before `end` to `writer`, and in order to `on_result`.
void stream_chunks(const StageContext& stage, std::uint32_t end, std::uint64_t max_chunk_bytes,
                   const ChunkReducer& reduce_chunk, const std::function<void(const PartitionResult&)>& on_result,
                   ResultWriter& writer, JobStats::Clock::time_point start) {
  const ExecutionResources& resources = stage.get_resources();
  // On a GPU, half of the pinned pool is left for the output that is formatted while input is read.
  StageScan scan(stage, 0, end,
                 resources.device == Device::Cpu ? max_chunk_bytes : (resources.sizes.chunk_bytes + 1) / 2);
  const ConstPtr<RangePartitioner> single_partition = std::make_shared<RangePartitioner>();
  std::vector<std::shared_ptr<const PartitionResult>> results(stage.execution.get_slot_count());
  std::vector<PipelineStep> steps{{PipelineStep::Ordered, [&](WorkItem item) {
                                     if (results[item.slot] && on_result) on_result(*results[item.slot]);
                                     writer.add_result(item, std::move(results[item.slot]), stage.plan.rows_per_chunk);
                                   }}};
  writer.add_steps(steps, [&](WorkItem item, double fraction) {
    writer.report_progress(scan.get_position(item, fraction), static_cast<double>(scan.get_byte_count()));
  });
  const auto consume = [&](WorkItem item, ChunkScanner* scanner) {
    if (scanner == nullptr) return;
    const PartitionedBatch batch = scanner->partition_rows(single_partition, true);
    if (batch.row_counts[0] != 0)
      results[item.slot] = reduce_chunk({batch.block, 0, batch.offsets[1]}, batch.row_counts[0]);
  };
  scan.run(consume, steps, false);
  stage.stats.add_time("map", start, scan.get_row_count(), scan.get_byte_count());
}

void run_chunk_stage(const StageContext& stage, ResultWriter& writer) {
  const ConstPtr<ReduceSpec> spec = compile_reduce_spec(stage.plan);
  const MatchMarker marker(stage, stage.plan.match_tracking);
  TopNFilter top_n(stage.plan.rows_per_chunk);
  const auto reduce_chunk = [&](RowBlockSlice slice,
                                std::uint64_t row_count) -> std::shared_ptr<const PartitionResult> {
    if (stage.plan.rows_per_chunk != kNoLimit && slice.block->get_host_data() != nullptr)
      top_n.prune_rows(slice, row_count);
    if (row_count == 0) return nullptr;
    const std::shared_ptr<const SortedPartition> partition =
        stage.get_resources().backend->sort({std::move(slice)}, row_count, 0);
    marker.mark_rows(*partition);
    return partition->reduce(spec);
  };
  // A chunk that is reduced by key shrinks more the larger it is.
  const std::uint64_t max_chunk_bytes =
      stage.plan.inputs[0].key.empty() ? stage.get_resources().get_cached_chunk_bytes() : kNoLimit;
  stream_chunks(stage, stage.get_input_count(), max_chunk_bytes, reduce_chunk, nullptr, writer, JobStats::Clock::now());
  stage.finish_stats(stage.make_collector(), writer.get_row_count());
}

void run_broadcast_join(const StageContext& stage, ResultWriter& writer) {
  const auto start = JobStats::Clock::now();
  const ConstPtr<ReduceSpec> spec = compile_reduce_spec(stage.plan);
  const MatchMarker marker(stage, stage.plan.match_tracking);
  StatsCollector collector = stage.make_collector();
  const std::unique_ptr<BroadcastJoin> join = build_broadcast_join(stage);
  const auto probe = [&](RowBlockSlice slice, std::uint64_t row_count) {
    const std::shared_ptr<const SortedPartition> partition = join->probe(std::move(slice), row_count);
    marker.mark_rows(*partition);
    return partition->reduce(spec);
  };
  stream_chunks(
      stage, 1, stage.get_resources().get_cached_chunk_bytes(), probe,
      [&](const PartitionResult& result) { collector.add_probe_chunk(result); }, writer, start);
  collector.add_build_side(*join->get_build_side_matches(false)->reduce(spec));
  if (!stage.plan.match_tracking.empty()) marker.mark_build_rows(*join->get_build_side_matches(true));
  stage.finish_stats(collector, writer.get_row_count());
}

void run_join_pipeline(const StageContext& stage, ResultWriter& writer) {
  const auto start = JobStats::Clock::now();
  const ExecutionResources& resources = stage.get_resources();
  std::uint64_t budget = resources.get_build_budget();
  std::vector<BuildRows> build_sides;
  for (std::uint32_t input = 1; input < stage.get_input_count(); ++input)
    build_sides.push_back(collect_rows(stage, input, input + 1, resources.get_cached_chunk_bytes(),
                                       JoinPipeline::kRowOverheadBytes, budget));
  const ParallelFor parallel_for = stage.execution.get_parallel_for();
  const std::unique_ptr<JoinPipeline> pipeline = resources.backend->make_join_pipeline(
      compile_join_pipeline_spec(stage.plan), std::move(build_sides), parallel_for);
  if (!pipeline) throw ReplanRequired{};
  stream_chunks(
      stage, 1, resources.get_cached_chunk_bytes(),
      [&](RowBlockSlice slice, std::uint64_t row_count) { return pipeline->probe(std::move(slice), row_count); },
      [&](const PartitionResult& result) { stage.stats.add_matched(0, result.get_stats().inputs[0].matched); }, writer,
      start);
  require_max_row_count(stage.plan, writer.get_row_count());
  std::uint32_t input = 1;
  for (const JoinStepStats& step : pipeline->finish(parallel_for)) {
    add_join_step_stats(step, input, stage.plan.join_steps[input - 1].kind, stage.has_rows(input), stage.stats);
    ++input;
  }
}

}  // namespace

BuildRows collect_rows(const StageContext& stage, std::uint32_t first, std::uint32_t end, std::uint64_t max_chunk_bytes,
                       std::uint64_t row_overhead_bytes, std::uint64_t& budget) {
  const ConstPtr<RangePartitioner> single_partition = std::make_shared<RangePartitioner>();
  std::vector<PartitionedBatch> batches(stage.execution.get_slot_count());
  BuildRows rows;
  const auto consume = [&](WorkItem item, ChunkScanner* scanner) {
    if (scanner != nullptr) batches[item.slot] = scanner->partition_rows(single_partition, false);
  };
  const auto add_batch = [&](WorkItem item) {
    const PartitionedBatch batch = std::exchange(batches[item.slot], {});
    if (!batch.block) return;
    const std::uint64_t bytes = batch.offsets[1] + batch.row_counts[0] * row_overhead_bytes;
    if (bytes > budget) throw ReplanRequired{.is_out_of_memory = true};
    budget -= bytes;
    rows.slices.push_back({batch.block, 0, batch.offsets[1]});
    rows.row_count += batch.row_counts[0];
  };
  StageScan(stage, first, end, max_chunk_bytes).run(consume, {{PipelineStep::Ordered, add_batch}}, false);
  if (rows.slices.empty()) rows.slices.emplace_back();
  return rows;
}

std::unique_ptr<BroadcastJoin> build_broadcast_join(const StageContext& stage) {
  std::uint64_t budget = stage.get_resources().get_build_budget();
  return stage.get_resources().backend->make_broadcast_join(
      collect_rows(stage, 1, stage.get_input_count(), kNoLimit, BroadcastJoin::kRowOverheadBytes, budget),
      stage.plan.counts_every_match);
}

void run_streaming_stage(const StageContext& stage, ResultWriter& writer) {
  switch (stage.plan.strategy) {
    case StageStrategy::BroadcastJoin: return run_broadcast_join(stage, writer);
    case StageStrategy::JoinPipeline: return run_join_pipeline(stage, writer);
    default: return run_chunk_stage(stage, writer);
  }
}

}  // namespace tenon
