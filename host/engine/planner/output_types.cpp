#include "host/engine/planner/output_types.hpp"

#include <algorithm>

#include "host/io/output.hpp"

namespace tenon {
namespace {

OutputColumnSpec describe_source_column(const Input& input, const Table& table, std::uint32_t column) {
  return {.type = column < table.column_types.size() ? table.column_types[column] : ColumnType{},
          .format = {input.thousands, input.decimal_comma, input.dates},
          .nulls = input.read.nulls};
}

/// Sets `is_nullable` for each input below `node` that may be absent from a row of the result.
void mark_nullable_inputs(const LogicalNode& node, bool is_node_nullable, std::vector<bool>& is_nullable) {
  if (const auto* scan = node.get_if<LogicalScan>()) is_nullable[scan->input] = is_node_nullable;
  const auto* join = node.get_if<LogicalJoin>();
  const auto* aggregate = node.get_if<LogicalAggregate>();
  const JoinKind kind = join != nullptr ? join->kind : aggregate != nullptr ? aggregate->kind : JoinKind::Inner;
  for (std::size_t i = 0; i < node.children.size(); ++i) {
    const bool is_preserved = node.children.size() == 1 || !is_outer_join(kind) || (kind == JoinKind::Left && i == 0) ||
                              (kind == JoinKind::Right && i + 1 == node.children.size());
    mark_nullable_inputs(node.children[i], is_node_nullable || !is_preserved, is_nullable);
  }
}

class OutputTypeBinder {
 public:
  OutputTypeBinder(const Job& job, const Tables& tables, const LogicalNode& node)
      : job_(job), tables_(tables), is_nullable_(tables.size()) {
    mark_nullable_inputs(node, false, is_nullable_);
  }

  void bind_column(Column& column) {
    const OutputColumn& output = column.output;
    OutputColumnSpec spec = describe_expression(output);
    if (may_be_filled(output)) spec.add_constant(job_.fill);
    // Adjacent columns of a wide table share one copy.
    if (spec != *previous_spec_) previous_spec_ = std::move(spec);
    column.output_spec = previous_spec_;
  }

 private:
  OutputColumnSpec describe_expression(const OutputColumn& output) const {
    switch (output.kind) {
      case OutputOpcode::RowCount:
      case OutputOpcode::ValueCount: return {.type = {ColumnKind::Integer}, .is_computed = true};
      case OutputOpcode::Sum:
      case OutputOpcode::Mean: return {.type = {ColumnKind::Decimal}, .is_computed = true};
      case OutputOpcode::Min:
      case OutputOpcode::Max: {
        OutputColumnSpec spec = describe_sources(output);
        if (!spec.type.is_typed()) spec.type = {}, spec.is_computed = true;
        return spec;
      }
      case OutputOpcode::Coalesce:
      case OutputOpcode::UnionColumn:
      case OutputOpcode::First:
      case OutputOpcode::Last: return describe_sources(output);
      default: return {.type = {ColumnKind::String}};
    }
  }

  /// An option applies to a column of several inputs only if they agree on it.
  OutputColumnSpec describe_sources(const OutputColumn& output) const {
    std::optional<OutputColumnSpec> merged;
    for (const ColumnRef ref : output.refs) {
      if (ref.column == kNoColumn) continue;
      const OutputColumnSpec source = describe_source_column(job_.inputs[ref.input], *tables_[ref.input], ref.column);
      if (!merged) merged = source;
      merged->type.merge(source.type);
      if (merged->format != source.format) merged->format = {};
      std::erase_if(merged->nulls, [&](const std::string& null) { return !std::ranges::contains(source.nulls, null); });
    }
    return merged.value_or(OutputColumnSpec{});
  }

  bool may_be_filled(const OutputColumn& output) const {
    if (output.kind == OutputOpcode::UnionColumn)
      return std::ranges::contains(output.refs, kNoColumn, &ColumnRef::column);
    if (output.details->fill) return false;  // a count of no rows
    const auto is_nullable = [&](ColumnRef ref) -> bool { return is_nullable_[ref.input]; };
    return output.refs.size() < tables_.size() && std::ranges::all_of(output.refs, is_nullable);
  }

  const Job& job_;
  const Tables& tables_;
  std::vector<bool> is_nullable_;  // by input
  CopyOnWrite<OutputColumnSpec> previous_spec_;
};

}  // namespace

void bind_output_types(const Job& job, const Tables& tables, const LogicalNode& node, Schema& schema) {
  OutputTypeBinder binder(job, tables, node);
  for (Column& column : schema.columns) binder.bind_column(column);
  for (std::vector<Column>& columns : schema.qualified_columns) {
    for (Column& column : columns) binder.bind_column(column);
  }
}

void bind_input_types(const Input& input, const Table& table, std::vector<Column>& columns) {
  for (std::uint32_t i = 0; i < columns.size(); ++i) columns[i].output_spec = describe_source_column(input, table, i);
}

OutputSchema make_output_schema(const std::vector<Column>& columns, const OutputOptions& options) {
  const auto has_escapes = [](const Column& column) { return column.output_spec->type.has_escaped_strings; };
  OutputSchema schema;
  if (get_output_format(options) < Format::Xlsx && std::ranges::none_of(columns, has_escapes)) return schema;
  schema.columns.reserve(columns.size());
  for (const Column& column : columns) schema.columns.emplace_back(*column.output_spec).name = column.name;
  return schema;
}

bool needs_string_escapes(const Job& job, ResultMode mode) {
  // A diff compares exact text, and so does --distinct, whose rows must not depend on a format that is chosen later.
  if (job.kind == JoinKind::Diff) return false;
  if (mode == ResultMode::RandomAccess) return !job.distinct;
  return get_output_format(job.output) == Format::Parquet && job.output.types != OutputTypes::Text;
}

}  // namespace tenon
