#include "host/engine/cluster/stats_merger.hpp"

#include <format>

namespace tenon::cluster {

StatsMerger::StatsMerger(JobStats& stats, std::shared_ptr<SpillContext> spill_context)
    : stats_(stats), spill_context_(std::move(spill_context)) {
  for (const std::shared_ptr<const Table>& table : stats.get_tables()) {
    std::uint64_t& bytes = input_bytes_.emplace_back();
    for (const TableFile& file : table->files) bytes += is_converted(file) ? 0 : file.source->size();
  }
}

void StatsMerger::add_input(std::size_t input, const TaskResult& result) {
  const auto& [scan, matched_rows, distinct_keys] = result.counts.inputs[input];
  ScanStats& total = stats_.get_scan_stats(input);
  for (const auto count : {&ScanStats::rows, &ScanStats::blank, &ScanStats::filtered, &ScanStats::rejected})
    total.*count += scan.*count;
  total.skipped += scan.skipped;
  for (std::size_t i = 0; i < total.row_warnings.size(); ++i) total.row_warnings[i] += scan.row_warnings[i];
  if (!result.rejects[input].empty()) {
    if (!total.rejects) total.rejects = std::make_shared<Spool>(spill_context_);
    total.rejects->append(result.rejects[input]);
  }
  stats_.add_matched(input, matched_rows);
  if (distinct_keys) stats_.add_distinct(input, *distinct_keys);
  input_bytes_[input] += result.converted_bytes[input];
}

void StatsMerger::add_round(const std::vector<TaskResult>& results, JobStats::Clock::time_point start) {
  for (const TaskResult& result : results) {
    for (std::size_t input = 0; input < result.counts.inputs.size(); ++input) add_input(input, result);
    for (const HotKey& key : result.counts.hot_keys) stats_.add_hot_key(key);
    // The round's time is counted once.
    for (const PhaseTiming& timing : result.counts.timings)
      stats_.add_time(timing.name, std::exchange(start, JobStats::Clock::now()), timing.rows, timing.bytes);
    spilled_bytes_ += result.spilled_bytes;
    ++task_count_;
    gpu_task_count_ += result.used_gpu ? 1 : 0;
  }
}

void StatsMerger::complete_report(const std::vector<TaskResult>& parts, Report& report) const {
  report.device = gpu_task_count_ == 0 ? "cpu" : "gpu";
  report.device_reason = std::format("{} Spark tasks{}", task_count_,
                                     gpu_task_count_ == 0 ? "" : std::format(", {} of them on a GPU", gpu_task_count_));
  for (const TaskResult& part : parts) {
    report.rows_out += part.row_count;
    report.bytes_out += part.byte_count;
  }
  report.spilled_bytes = spilled_bytes_;
  for (std::size_t input = 0; input < report.inputs.size(); ++input) report.inputs[input].bytes = input_bytes_[input];
}

void validate_stage_results(const StageContext& stage, const std::vector<TaskResult>& results) {
  StatsCollector collector = stage.make_collector();
  std::uint64_t row_count = 0;
  for (const TaskResult& result : results) {
    collector.add_key_stats(result.key_stats);
    row_count = saturating_add(row_count, result.row_count);
  }
  stage.finish_stats(collector, row_count);
}

}  // namespace tenon::cluster
