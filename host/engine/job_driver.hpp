// The steps that every way of running a job shares: opening its inputs, binding and planning it, planning it again
// when an attempt fails recoverably, and completing its report. run_job, Result and the cluster's coordinator differ
// only in what they do with the plan.
#pragma once

#include <chrono>
#include <functional>
#include <future>
#include <optional>

#include "host/engine/execution/executor.hpp"
#include "host/engine/planner/planner.hpp"

namespace tenon {

/// The job and the control must outlive it.
class JobDriver {
 public:
  using Attempt = std::function<void(const ExecutionContext&, const PhysicalPlan&, JobStats&)>;

  /// `is_distributed` is as in PlannerOptions.
  JobDriver(const Job& job, const Control& control, ResultMode mode, bool is_distributed = false);

  const std::shared_ptr<SpillContext>& get_spill_context() const { return spill_context_; }
  Tables& get_tables() { return tables_; }
  double get_elapsed_seconds() const { return std::chrono::duration<double>(JobStats::Clock::now() - start_).count(); }

  /// Must precede `run` and `explain`, unless `reuse_inputs` does.
  void open_inputs();

  /// Takes the inputs of an earlier run, and its resources for as long as they work.
  void reuse_inputs(Tables tables, std::shared_ptr<const ExecutionResources> resources);

  /// Calls `attempt` with a plan and new statistics, which have the plan's warnings. Calls it again on the CPU if a GPU
  /// fails under Device::Auto, and with another plan after ReplanRequired.
  void run(const Attempt& attempt);

  std::string explain();

  /// The report of a finished attempt, without what only its output knows.
  Report make_report(const ExecutionContext& context, const PhysicalPlan& plan, JobStats& stats) const;

 private:
  /// Returns the resources for the CPU, by whose sizes the planner decides.
  std::shared_ptr<const ExecutionResources> prepare_planning();
  std::shared_ptr<const ExecutionResources> make_resources(Device device) const;

  const JobStats::Clock::time_point start_ = JobStats::Clock::now();
  const Job& job_;
  const Control& control_;
  PlannerOptions options_;
  std::shared_ptr<SpillContext> spill_context_;
  std::future<void> gpu_start_;
  Tables tables_;
  std::optional<PhaseTiming> opening_;
  std::shared_ptr<const ExecutionResources> reused_resources_;
  std::optional<std::string> device_reason_;  // instead of the plan's
};

/// Throws if a file has changed since it was opened.
void require_unchanged_files(const Tables& tables);

/// Searches samples of the inputs for key options that would match more rows.
void add_match_suggestions(const ExecutionContext& context, const PhysicalPlan& plan, JobStats& stats);

/// Throws a usage error if an output of the job, or one of `other_outputs`, would overwrite an input or another output.
void check_job_paths(const Job& job, bool writes_result, std::vector<std::string> other_outputs = {},
                     io::RemoteFileSystem* remote = nullptr);

}  // namespace tenon
