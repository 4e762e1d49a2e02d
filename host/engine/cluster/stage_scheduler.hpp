// Runs the stages of a plan on the cluster, each after those that it reads, as a few rounds of tasks.
#pragma once

#include <map>

#include "host/engine/cluster/jvm_channel.hpp"
#include "host/engine/cluster/matched_lines.hpp"
#include "host/engine/cluster/stats_merger.hpp"

namespace tenon::cluster {

class StageScheduler {
 public:
  /// `descriptor` has what all rounds share. Each task is given about `task_bytes`.
  StageScheduler(const ExecutionContext& context, JobStats& stats, TaskDescriptor descriptor, std::uint64_t task_bytes,
                 JvmChannel& channel);

  /// Returns the results of the tasks that wrote the stage's rows, in order. Throws the first error of a round.
  std::vector<TaskResult> run_stage(const StageTarget& target);

  /// Runs the stages that `plan` reads, and returns its inputs as this process can read them.
  std::vector<InputRows> run_upstream_stages(const ConstPtr<StagePlan>& plan);

  const MatchedLines& get_matched_lines() const { return matched_lines_; }
  const StatsMerger& get_merger() const { return merger_; }

 private:
  Splits make_splits(const StageContext& stage, std::uint64_t max_bytes);
  std::vector<Splits> assign_tasks(const StageTarget& target, Splits& splits) const;
  std::vector<TaskResult> run_round(RequestType request, TaskType type, const std::vector<Splits>& task_splits);
  std::shared_ptr<const RandomAccessSource> open_staged_file(const std::string& path) const;

  const ExecutionContext& context_;
  JobStats& stats_;
  TaskDescriptor descriptor_;
  std::uint64_t task_bytes_;
  JvmChannel& channel_;
  StatsMerger merger_;
  MatchedLines matched_lines_;
  std::map<const RandomAccessSource*, std::string> staged_paths_;
};

}  // namespace tenon::cluster
