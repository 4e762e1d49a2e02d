#include "host/engine/cluster/stage_scheduler.hpp"

#include <algorithm>
#include <ranges>

#include "host/engine/cluster/exchange.hpp"
#include "host/engine/execution/executor.hpp"
#include "host/engine/execution/operators/preaggregated_suggestions.hpp"
#include "host/io/read/input_stream.hpp"

namespace tenon::cluster {

StageScheduler::StageScheduler(const ExecutionContext& context, JobStats& stats, TaskDescriptor descriptor,
                               std::uint64_t task_bytes, JvmChannel& channel)
    : context_(context),
      stats_(stats),
      descriptor_(std::move(descriptor)),
      task_bytes_(task_bytes),
      channel_(channel),
      merger_(stats, context.get_resources().spill_context),
      matched_lines_(stats.get_tables()) {}

std::shared_ptr<const RandomAccessSource> StageScheduler::open_staged_file(const std::string& path) const {
  return io::open_raw_file(path, context_.get_cancellation(), &channel_).source;
}

std::vector<InputRows> StageScheduler::run_upstream_stages(const ConstPtr<StagePlan>& plan) {
  std::vector<InputRows> inputs;
  for (const StageInput& input : plan->inputs) {
    if (input.source != SourceKind::Upstream) {
      inputs.push_back(open_table_input(input, stats_, context_.get_resources().spill_context));
      continue;
    }
    InputRows rows;
    for (TaskResult& result : run_stage({.consumer = plan, .input = static_cast<std::uint32_t>(inputs.size())})) {
      if (result.blocks.empty()) continue;
      rows.encoded.push_back({open_staged_file(result.path), std::move(result.blocks)});
      staged_paths_[rows.encoded.back().source.get()] = result.path;
    }
    rows.is_empty_upstream = rows.encoded.empty();
    inputs.push_back(std::move(rows));
  }
  return inputs;
}

std::vector<TaskResult> StageScheduler::run_stage(const StageTarget& target) {
  const StagePlan& plan = *target.get_stage();
  const StageContext stage{context_, plan, stats_, run_upstream_stages(target.get_stage())};
  add_preaggregated_suggestions(stage);
  descriptor_.target = target;
  ++descriptor_.stage_number;

  auto start = JobStats::Clock::now();
  Splits splits = make_splits(stage, target.output && target.output->limit != kNoLimit ? kNoLimit : task_bytes_);
  std::vector<Splits> task_splits = assign_tasks(target, splits);
  const bool shuffles = plan.strategy == StageStrategy::SortMerge;
  if (shuffles) {
    descriptor_.bounds =
        choose_bounds(stage, splits, task_bytes_, target.output ? target.output->options.parts : std::nullopt);
    merger_.add_round(run_round(RequestType::Map, TaskType::Map, std::exchange(task_splits, {})), start);
    start = JobStats::Clock::now();
  }
  const RequestType request = shuffles ? RequestType::Reduce : RequestType::Run;
  if (plan.max_row_count) {
    JobStats unused_stats = stats_;
    validate_stage_results({context_, plan, unused_stats, stage.inputs},
                           run_round(request, TaskType::Count, task_splits));
  }
  std::vector<TaskResult> results = run_round(request, TaskType::Write, task_splits);
  merger_.add_round(results, start);
  validate_stage_results(stage, results);
  for (const TaskResult& result : results) {
    if (!result.match_log_path.empty())
      matched_lines_.add_log(*open_staged_file(result.match_log_path), context_.get_cancellation());
  }
  return results;
}

Splits StageScheduler::make_splits(const StageContext& stage, std::uint64_t max_bytes) {
  Splits files;
  for (std::uint32_t input = 0; input < stage.get_input_count(); ++input) {
    const InputRows& rows = stage.inputs[input];
    if (rows.table) files.append_range(make_file_splits(*rows.table, input, &channel_));
    for (const EncodedRowFile& file : rows.encoded)
      files.append_range(make_block_splits(file.blocks, staged_paths_.at(file.source.get()), input, max_bytes));
  }
  return cut_splits(files, max_bytes, [&](const Splits& requests) {
    std::vector<Splits> task_splits;
    for (const Split& split : requests) task_splits.push_back({split});
    return std::vector(std::from_range, run_round(RequestType::Run, TaskType::Align, task_splits) |
                                            std::views::transform(&TaskResult::bounds));
  });
}

std::vector<Splits> StageScheduler::assign_tasks(const StageTarget& target, Splits& splits) const {
  const StagePlan& plan = *target.get_stage();
  std::vector<Splits> task_splits;
  if (plan.inputs[0].skips_matched_rows) {
    // A scan takes one bitmap, so each split is a task.
    matched_lines_.attach_to_splits(*plan.inputs[0].input, splits);
    for (Split& split : splits) task_splits.push_back({std::move(split)});
    return task_splits;
  }
  // The last stage of a job with a limit runs as one task, and then writes any further parts empty.
  const bool is_single_task = target.output && target.output->limit != kNoLimit;
  const std::optional<std::uint32_t> part_count =
      target.output && plan.strategy != StageStrategy::SortMerge ? target.output->options.parts : std::nullopt;
  const std::uint64_t task_count = get_total_weight(splits) / task_bytes_ + 1;
  task_splits = assign_splits(splits, is_single_task ? 1 : part_count ? *part_count : task_count);
  if (part_count) {
    task_splits.resize(*part_count);
  } else if (!splits.empty()) {
    std::erase_if(task_splits, [](const Splits& own) { return own.empty(); });
  }
  return task_splits;
}

std::vector<TaskResult> StageScheduler::run_round(RequestType request, TaskType type,
                                                  const std::vector<Splits>& task_splits) {
  descriptor_.type = type;
  for (const Splits& splits : task_splits) channel_.send_request(RequestType::Add, serialize(splits), nullptr);
  std::vector<TaskResult> results;
  channel_.send_request(
      request, serialize(descriptor_),
      [&](std::string_view bytes) { results.push_back(deserialize<TaskResult>(bytes)); },
      descriptor_.bounds.task_count);
  if (results.size() != (request == RequestType::Reduce ? descriptor_.bounds.task_count : task_splits.size()))
    io::throw_error(Message("Spark did not return one outcome for each task"));
  std::ranges::sort(results, {}, &TaskResult::task);
  for (const TaskResult& result : results) {
    if (result.error) throw Error(result.status, *result.error);
  }
  return results;
}

}  // namespace tenon::cluster
