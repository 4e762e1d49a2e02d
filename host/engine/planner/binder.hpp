// The binder resolves a job's names, defaults and value formats against its opened inputs.
#pragma once

#include "host/engine/job.hpp"
#include "host/engine/plan/logical_plan.hpp"

namespace tenon {

/// Throws a usage error for a name that does not resolve. Only under ResultMode::RandomAccess does the plan's schema
/// have qualified columns and row ids.
LogicalPlan bind_job(const Job& job, const Tables& tables, ResultMode mode);

/// The rows of input `input` that pass its filters and are not marked as matched, in file order.
LogicalPlan bind_unmatched_rows(const Job& job, const Tables& tables, std::size_t input, ResultMode mode);

/// The rejected rows of all inputs.
LogicalPlan bind_rejected_rows(const Tables& tables);

/// The kind of a join or group, or in a chain that of the step that joins input `input`.
JoinKind resolve_join_kind(const Job& job, std::size_t input = 1);

/// The order of the job's rows before any --sort.
Order resolve_order(const Job& job);

/// The columns that a file with these options has: those of its template, if there is one.
std::vector<Column> select_output_columns(const Schema& schema, const OutputOptions& options,
                                          const std::vector<std::string>& input_names);

/// A sort key that compares the column's values.
KeyExpression make_sort_key(const Column& column, bool is_descending);

}  // namespace tenon
