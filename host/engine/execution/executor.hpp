// Runs the stages of a physical plan. Each stage runs after those that it reads, and sends its rows to a sink: a file,
// the caller's memory, or the encoder of the next stage.
#pragma once

#include <span>

#include "host/engine/execution/materialized_stage.hpp"
#include "host/engine/plan/output_format.hpp"

namespace tenon {

class Executor {
 public:
  /// With `worker`, only single stages are run, on the inputs that it provides.
  Executor(const ExecutionContext& context, JobStats& stats, WorkerContext* worker = nullptr)
      : context_(context), stats_(stats), worker_(worker) {}

  const ExecutionContext& get_context() const { return context_; }

  /// Formats `outputs` for the rows that `request` asks for, and returns the stage's row count.
  std::uint64_t run(const ConstPtr<StagePlan>& plan, std::span<const OutputColumn> outputs, const OutputFormat& format,
                    OutputRequest request);

  std::uint64_t count_rows(const ConstPtr<StagePlan>& plan) { return run(plan, {}, {}, {}); }

  /// Shuffles and counts the stage, unless that is done, so that any range of its rows can be formatted.
  std::shared_ptr<const MaterializedStage> materialize(const ConstPtr<StagePlan>& plan);

  /// Makes a stage that an earlier executor has materialized available to this one.
  void add_retained_stage(std::shared_ptr<const MaterializedStage> stage) { retained_.push_back(std::move(stage)); }

 private:
  /// Runs the upstream stages.
  StageContext open_inputs(const StagePlan& plan);

  const ExecutionContext& context_;
  JobStats& stats_;
  WorkerContext* worker_;
  std::vector<std::shared_ptr<const MaterializedStage>> retained_;
};

/// The data of an input that is not an upstream stage.
InputRows open_table_input(const StageInput& input, const JobStats& stats,
                           const std::shared_ptr<SpillContext>& spill_context);

}  // namespace tenon
