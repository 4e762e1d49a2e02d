// Adds up the results of a cluster job's tasks to the statistics that one machine would have.
#pragma once

#include "host/engine/cluster/task_messages.hpp"

namespace tenon::cluster {

class StatsMerger {
 public:
  StatsMerger(JobStats& stats, std::shared_ptr<SpillContext> spill_context);

  /// Adds one round, which began at `start`, in the order of its tasks.
  void add_round(const std::vector<TaskResult>& results, JobStats::Clock::time_point start);

  /// Sets what only the tasks know. `parts` are the results of those that wrote the job's output.
  void complete_report(const std::vector<TaskResult>& parts, Report& report) const;

 private:
  void add_input(std::size_t input, const TaskResult& result);

  JobStats& stats_;
  std::shared_ptr<SpillContext> spill_context_;
  std::vector<std::uint64_t> input_bytes_;  // only tasks learn the size of a converted file
  std::uint64_t spilled_bytes_ = 0;
  std::uint64_t task_count_ = 0;
  std::uint64_t gpu_task_count_ = 0;
};

/// Applies a stage's checks and warnings to all of its tasks together.
void validate_stage_results(const StageContext& stage, const std::vector<TaskResult>& results);

}  // namespace tenon::cluster
