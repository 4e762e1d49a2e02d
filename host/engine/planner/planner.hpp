// The physical planner turns a logical plan into stages, and chooses their strategies and the device.
#pragma once

#include "host/engine/plan/logical_plan.hpp"
#include "host/engine/plan/physical_plan.hpp"
#include "host/engine/result_types.hpp"
#include "host/engine/run.hpp"

namespace tenon {

struct PlannerOptions {
  ResultMode mode = ResultMode::Stream;
  Device device = Device::Cpu;  // as requested
  TuningOptions tuning;
  std::uint32_t thread_count = 1;
  std::uint64_t chunk_bytes = 1 << 20;
  std::uint64_t shuffle_budget = 0;
  bool is_distributed = false;  // several machines share each stage, so none sees a whole input

  // Cleared after an attempt has found that the operator does not suit the data.
  bool allows_join_pipeline = true;
  bool allows_broadcast_join = true;
};

/// Reads samples of `tables`, and nothing else. `logical` is the job's plan for `options.mode`.
PhysicalPlan plan_job(const Job& job, const LogicalPlan& logical, const Tables& tables, const PlannerOptions& options);

/// Plans a single scan as a retained stage.
ResultPlan plan_retained_scan(const LogicalPlan& logical);

/// Filters and sorts the rows of a retained stage, in a new retained stage.
ResultPlan plan_view(const ResultPlan& source, const ViewSpec& view);

/// Writes `columns`, which are from the schema of `source`, a retained stage.
OutputPlan plan_output(const ResultPlan& source, const std::vector<Column>& columns, const OutputOptions& options,
                       const std::string& fill);

}  // namespace tenon
