// Compiles a stage's plan into the flat specifications that back ends execute.
#pragma once

#include <span>

#include "host/engine/plan/stage_plan.hpp"
#include "kernels/backend.hpp"

namespace tenon {

class StringPool;

/// Adds the column's constants to `pool`, and returns the spec that refers to them.
KeyColumnSpec compile_key_column(const KeyColumn& column, StringPool& pool);

/// How the rows of `file`, a file of the stage's input `index`, are validated, filtered and encoded. Rows whose bit is
/// set in `skipped_lines` are filtered out.
ConstPtr<ScanSpec> compile_scan_spec(const StagePlan& stage, std::uint32_t index, const TableFile& file,
                                     std::uint32_t max_row_bytes, std::span<const std::uint64_t> skipped_lines = {});

ConstPtr<ReduceSpec> compile_reduce_spec(const StagePlan& stage);

/// A reduction that outputs each matched row alone. With `once`, only one row per later input of each key group.
ConstPtr<ReduceSpec> compile_match_spec(const StagePlan& stage, bool once);

ConstPtr<JoinPipelineSpec> compile_join_pipeline_spec(const StagePlan& stage);

/// For one of the job's inputs, in a stage whose layout supports accumulators.
PartialAggregateSpec compile_partial_aggregate_spec(const StagePlan& stage, std::uint32_t index);

/// Describes `column_count` columns of text that the engine has formatted itself.
TableFile make_trusted_file(std::size_t column_count, char delimiter);

}  // namespace tenon
