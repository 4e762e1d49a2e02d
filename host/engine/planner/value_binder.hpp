// The step of the binder that decides how the fields are parsed wherever a job needs their values.
//
// Each use of a column gets the format that ColumnSampler infers, and adds a type check to the column's scan. The
// operators above the scan then parse without failing, and every error names the line of its field.
#pragma once

#include <deque>
#include <map>

#include "host/engine/plan/logical_plan.hpp"
#include "host/engine/planner/column_sampler.hpp"

namespace tenon {

/// Throws the usage error for a column whose inputs have different formats, where one format is needed.
[[noreturn]] void throw_mixed_formats(const std::string& column_name);

/// True if the job compares keys as numbers or dates, rather than only as text.
bool compares_key_values(const Job& job);

/// Returns how a key column of `input` is parsed. `inferred` is ignored unless compares_key_values(job).
ValueFormat make_key_format(const Job& job, std::size_t input, const InferredFormat& inferred);

class ValueBinder {
 public:
  /// `job` and `tables` must outlive it.
  ValueBinder(const Job& job, const Tables& tables);

  /// Returns the format of an aggregate's operand.
  ValueFormat bind_aggregate(ColumnRef column, AggregateKind kind);

  /// Binds the time columns of an as-of join, as the first check of each scan.
  void bind_asof(ColumnRef left, ColumnRef right, std::vector<Message>& warnings);

  /// Sets the formats of the conditions, if `node` is a filter.
  void bind_filter(LogicalNode& node);

  /// Sets the formats by which a view sorts `columns`. Adds no check: a field that they do not read is text.
  void bind_view_columns(std::vector<Column>& columns);

  /// Binds the keys in the tree of `root`, and gives each of its scans the checks of all uses. Call it after the
  /// aggregates and as-of columns are bound.
  void bind_tree(LogicalNode& root);

  /// Returns, per input, the formats that the report names.
  std::vector<std::vector<ColumnFormat>> describe_formats();

 private:
  struct InputChecks {
    std::vector<ScanTypeCheck> checks;
    std::multimap<std::uint32_t, std::size_t> indexes_by_column;
  };

  const InferredFormat& infer(ColumnRef column) { return samplers_[column.input].infer_column_format(column.column); }
  ValueFormat get_inferred_format(ColumnRef column);
  ValueFormat get_key_format(ColumnRef column);
  std::vector<ValueFormat> get_sort_formats(std::span<const ColumnRef> columns);
  std::optional<ValueFormat> unify_column_formats(std::span<const ColumnRef> columns,
                                                  std::vector<ValueFormat>& formats);
  void add_check(ColumnRef column, ValueFormat format, TypeCheckRules rules);
  void add_key_check(ColumnRef column, ValueFormat format, Currency currency);
  Currency choose_currency(std::span<const ColumnRef> columns);
  void bind_keys(std::vector<KeyExpressions>& keys);
  void bind_sort_key(KeyExpression& key);
  void bind_node(LogicalNode& node);
  void bind_group_keys(LogicalAggregate& aggregate);

  const Job& job_;
  const Tables& tables_;
  bool compares_dates_;
  std::deque<ColumnSampler> samplers_;
  std::vector<InputChecks> inputs_;
  std::vector<LogicalNode*> scan_nodes_;  // per input
  std::vector<ColumnRef> asof_columns_;
};

}  // namespace tenon
