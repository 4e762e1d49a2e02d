#include "host/engine/execution/materialized_stage.hpp"

#include <algorithm>

#include "host/engine/execution/operators/match_marker.hpp"
#include "host/engine/plan/kernel_specs.hpp"

namespace tenon {

void reduce_partitions(const StageContext& stage, const ShuffleOutput& shuffle_output, ResultWriter& writer,
                       const std::function<void(const std::shared_ptr<const PartitionResult>&)>& on_result) {
  const auto start = JobStats::Clock::now();
  const ConstPtr<ReduceSpec> spec = compile_reduce_spec(stage.plan);
  StatsCollector collector = stage.make_collector();
  const MatchMarker marker(stage, stage.plan.match_tracking);
  std::vector<std::shared_ptr<const PartitionResult>> results(stage.execution.get_slot_count());
  const auto reduce = [&](WorkItem item) {
    const std::shared_ptr<const SortedPartition> partition = shuffle_output.get_partition(item.index);
    results[item.slot] = partition->reduce(spec);
    marker.mark_rows(*partition);
  };
  const auto add_result = [&](WorkItem item) {
    stage.plan.strategy == StageStrategy::BroadcastJoin ? collector.add_probe_chunk(*results[item.slot])
                                                        : collector.add_partition(*results[item.slot]);
    if (on_result) on_result(results[item.slot]);
    writer.add_result(item, std::move(results[item.slot]), stage.plan.rows_per_chunk);
  };
  std::vector<PipelineStep> steps{{PipelineStep::Parallel, reduce}, {PipelineStep::Ordered, add_result}};
  std::uint64_t finished_count = 0;
  std::uint64_t finished_bytes = 0;
  writer.add_steps(steps, [&](WorkItem item, double fraction) {
    for (; finished_count < item.index; ++finished_count)
      finished_bytes += shuffle_output.get_partition_bytes(finished_count);
    writer.report_progress(static_cast<double>(finished_bytes) +
                               fraction * static_cast<double>(shuffle_output.get_partition_bytes(item.index)),
                           static_cast<double>(shuffle_output.get_total_size().bytes));
  });
  std::vector<ShuffleBuffer::Blocks> released(results.size());
  steps.push_back(
      {PipelineStep::Ordered, [&](WorkItem item) { released[item.slot] = shuffle_output.release(item.index); }});
  steps.push_back({PipelineStep::Parallel, [&](WorkItem item) { released[item.slot].clear(); }});
  stage.execution.run_pipeline(shuffle_output.get_partition_count(), steps);
  if (const auto build_side = shuffle_output.get_build_side_matches(false))
    collector.add_build_side(*build_side->reduce(spec));
  stage.finish_stats(collector, writer.get_row_count());
  stage.stats.add_time("reduce", start, shuffle_output.get_total_size().rows, writer.get_byte_count());
}

MaterializedStage::MaterializedStage(ConstPtr<StagePlan> plan, const StageContext& stage,
                                     std::shared_ptr<const ShuffleOutput> shuffle_output)
    : plan_(std::move(plan)), shuffle_output_(std::move(shuffle_output)), reduce_spec_(compile_reduce_spec(*plan_)) {
  TENON_ASSERT(plan_->strategy != StageStrategy::JoinPipeline && plan_->rows_per_chunk == kNoLimit);
  ResultWriter counter(stage.execution, {});
  reduce_partitions(stage, *shuffle_output_, counter, [&](const std::shared_ptr<const PartitionResult>& result) {
    output_offsets_.push_back(saturating_add(output_offsets_.back(), result->get_stats().output_row_count));
    if (shuffle_output_->keeps_partitions()) kept_results_.push_back(result);
  });
}

std::shared_ptr<const PartitionResult> MaterializedStage::get_result(std::size_t partition) const {
  if (shuffle_output_->keeps_partitions()) return kept_results_[partition];
  {
    const std::lock_guard lock(mutex_);
    for (const auto& [index, result] : recent_results_) {
      if (index == partition) return result;
    }
  }
  std::shared_ptr<const PartitionResult> result = shuffle_output_->get_partition(partition)->reduce(reduce_spec_);
  const std::lock_guard lock(mutex_);
  recent_results_.emplace_back(partition, result);
  if (recent_results_.size() > 2) recent_results_.pop_front();
  return result;
}

void MaterializedStage::write(const ExecutionContext& context, const OutputRequest& request) const {
  const std::uint64_t end = std::min(request.end, get_row_count());
  if (request.first >= end) return;
  const std::size_t first_partition = find_upper_bound(make_span(output_offsets_), request.first) - 1;
  const std::size_t end_partition = find_upper_bound(make_span(output_offsets_), end - 1);
  const std::span offsets = std::span(output_offsets_).subspan(first_partition);
  const auto count_rows = [&](WorkItem item) { return offsets[item.index + 1] - offsets[item.index]; };
  ResultWriter writer(context, request, offsets[0]);
  std::vector<std::shared_ptr<const PartitionResult>> results(context.get_slot_count());
  const auto load_result = [&](WorkItem item) {
    if (count_rows(item) == 0 || request.sink->is_finished()) return;
    results[item.slot] = get_result(first_partition + item.index);
    if (end - request.first >= count_rows(item)) results[item.slot]->prefetch_rows();
  };
  std::vector<PipelineStep> steps{
      {PipelineStep::Parallel, load_result},
      {PipelineStep::Ordered, [&](WorkItem item) { writer.add_result(item, std::move(results[item.slot])); }}};
  writer.add_steps(steps, [&](WorkItem item, double fraction) {
    writer.report_progress(static_cast<double>(offsets[item.index]) + fraction * static_cast<double>(count_rows(item)),
                           static_cast<double>(get_row_count()));
  });
  context.run_pipeline(end_partition - first_partition, steps);
}

std::uint64_t MaterializedStage::estimate_min_bytes(const ConstPtr<OutputProgram>& program,
                                                    std::uint64_t row_count) const {
  constexpr std::uint64_t kMinSampledRows =
      1 << 22;  // a smaller partition is taken to need one byte per instruction and row
  std::uint64_t bytes = 0;
  for (std::size_t i = 0; i + 1 < output_offsets_.size() && output_offsets_[i] < row_count; ++i) {
    const std::uint64_t count = std::min(output_offsets_[i + 1], row_count) - output_offsets_[i];
    bytes =
        saturating_add(bytes, count < kMinSampledRows ? count * program->instructions.size
                                                      : tenon::estimate_min_bytes(*get_result(i), program, 0, count));
  }
  return bytes;
}

void MaterializedStage::track_matches(const ExecutionContext& context, const MatchTracking& tracking,
                                      JobStats& stats) const {
  const StageContext stage{context, *plan_, stats};
  const MatchMarker marker(stage, {&tracking, 1});
  context.get_parallel_for()(shuffle_output_->get_partition_count(),
                             [&](std::uint64_t index) { marker.mark_rows(*shuffle_output_->get_partition(index)); });
  if (const auto build_side = shuffle_output_->get_build_side_matches(true)) marker.mark_build_rows(*build_side);
}

}  // namespace tenon
