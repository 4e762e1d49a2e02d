// Binds a group: its key columns, and one column per aggregate and input.
#include <algorithm>
#include <ranges>
#include <unordered_map>
#include <unordered_set>

#include "host/engine/enum_names.hpp"
#include "host/engine/planner/bind_context.hpp"
#include "host/engine/planner/binder.hpp"
#include "host/engine/planner/name_resolution.hpp"

namespace tenon {
namespace {

OutputOpcode get_aggregate_opcode(AggregateKind kind) {
  switch (kind) {
    case AggregateKind::RowCount: return OutputOpcode::RowCount;
    case AggregateKind::Sum: return OutputOpcode::Sum;
    case AggregateKind::Mean: return OutputOpcode::Mean;
    case AggregateKind::Min: return OutputOpcode::Min;
    case AggregateKind::Max: return OutputOpcode::Max;
    case AggregateKind::First: return OutputOpcode::First;
    case AggregateKind::Last: return OutputOpcode::Last;
    case AggregateKind::CountDistinct: return OutputOpcode::ValueCount;
    default: return OutputOpcode::List;
  }
}

/// Binds the aggregates of one input, in time linear in their number.
class AggregateBinder {
 public:
  AggregateBinder(BindContext& context, std::uint32_t input, Schema& schema, UniqueNameGenerator& names)
      : context_(context),
        job_(context.job),
        input_(input),
        binder_(context.inputs[input]),
        schema_(schema),
        names_(names) {}

  /// Adds the columns to the schema, and returns the input's scan.
  LogicalNode bind_aggregates() && {
    auto aggregates = job_.aggregates | std::views::filter([this](const Aggregate& aggregate) {
                        return aggregate.input.value_or(input_) == input_;
                      });
    for (const Aggregate& aggregate : aggregates) ++aggregate_counts_[aggregate.column];
    for (const Column& key : schema_.qualified_columns[input_]) qualified_names_.insert(key.name);
    for (const Aggregate& aggregate : aggregates) add_column(aggregate);
    return binder_.bind_scan();
  }

 private:
  std::string make_name(const Aggregate& aggregate, const std::string& source_name) const {
    const bool has_several_inputs = context_.get_input_count() > 1;
    const std::string prefix = has_several_inputs ? context_.input_names[input_] + "_" : "";
    if (!aggregate.name.empty()) return (aggregate.input ? "" : prefix) + aggregate.name;
    if (has_several_inputs && job_.aggregates.size() == 1) return context_.input_names[input_];
    std::string kind(to_string(aggregate.kind));
    std::ranges::replace(kind, '-', '_');
    return prefix + kind + (source_name.empty() ? "" : "_" + source_name);
  }

  void add_column(const Aggregate& aggregate) {
    OutputColumn output{get_aggregate_opcode(aggregate.kind), {{input_}}};
    OutputColumn::Details details{.is_distinct = aggregate.kind >= AggregateKind::ListDistinct};
    std::string source_name;
    if (aggregate.kind != AggregateKind::RowCount) {
      output.refs[0].column = binder_.resolve_column(aggregate.column);
      details.value_format = context_.values.bind_aggregate(output.refs[0], aggregate.kind);
      source_name = binder_.get_table().columns[output.refs[0].column];
    }
    if (!has_keys(job_) && output.kind <= OutputOpcode::ValueCount) details.fill = "0";
    Column column{names_.make_unique_name(make_name(aggregate, source_name)), output, input_};
    details.names = {column.name};
    column.output.details = std::move(details);
    schema_.columns.push_back(column);
    // INPUT.COLUMN names an aggregate by its source column, or by its own name if that column has several.
    if (!source_name.empty() && aggregate_counts_[aggregate.column] == 1 && !qualified_names_.contains(source_name))
      column.name = source_name;
    qualified_names_.insert(column.name);
    schema_.qualified_columns[input_].push_back(std::move(column));
  }

  BindContext& context_;
  const Job& job_;
  const std::uint32_t input_;
  const InputBinder& binder_;
  Schema& schema_;
  UniqueNameGenerator& names_;
  std::unordered_map<std::string_view, std::uint64_t> aggregate_counts_;  // by the column's name in the job
  std::unordered_set<std::string> qualified_names_;
};

void add_group_key_columns(const BindContext& context, const LogicalAggregate& aggregate, Schema& schema,
                           UniqueNameGenerator& names) {
  for (std::size_t part = 0; part < aggregate.keys[0].size(); ++part) {
    Column column{.is_key = true, .value_format = aggregate.keys[0][part].key.value_format};
    for (std::uint32_t input = 0; input < context.get_input_count(); ++input) {
      const KeyExpression& key = aggregate.keys[input][part];
      column.output.refs.push_back(key.source.refs[0]);
      schema.qualified_columns[input].push_back({context.inputs[input].get_table().columns[get_key_column(key)],
                                                 key.source, input, true, key.key.value_format});
    }
    column.name = names.make_unique_name(schema.qualified_columns[0][part].name);
    schema.columns.push_back(std::move(column));
  }
}

}  // namespace

BoundRelation bind_aggregate(BindContext& context) {
  LogicalAggregate aggregate{.kind = resolve_join_kind(context.job),
                             .distinct_key = make_key_column(context.job, {}).part};
  for (const InputBinder& input : context.inputs) aggregate.keys.push_back(input.bind_key());
  Schema schema;
  schema.qualified_columns.resize(context.get_input_count());
  UniqueNameGenerator names;
  add_group_key_columns(context, aggregate, schema, names);
  std::vector<LogicalNode> children;
  for (std::uint32_t input = 0; input < context.get_input_count(); ++input) {
    children.push_back(AggregateBinder(context, input, schema, names).bind_aggregates());
    schema.row_ids.push_back({make_row_id_output(input), input});
  }
  return {{std::move(aggregate), std::move(children)}, std::move(schema)};
}

}  // namespace tenon
