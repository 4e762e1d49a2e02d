// Binds a chain as a left-deep tree of joins. Each step's left key is resolved against the columns so far.
#include <algorithm>

#include "host/engine/planner/bind_context.hpp"
#include "host/engine/planner/binder.hpp"
#include "host/engine/planner/name_resolution.hpp"

namespace tenon {
namespace {

void add_step_columns(const BindContext& context, std::uint32_t input, const LogicalJoin& join, Schema& schema,
                      UniqueNameGenerator& names) {
  std::vector<bool> is_hidden = flag_key_columns(context.inputs[input].get_table(), join.keys[1]);
  for (std::size_t part = 0; part < join.keys[0].size(); ++part) {
    const std::uint32_t right_key = get_key_column(join.keys[1][part]);
    const auto left_key = std::ranges::find(schema.columns, join.keys[0][part].source, &Column::output);
    if (left_key != schema.columns.end()) left_key->is_key = true;
    if (!is_left_nullable(join.kind)) continue;
    if (left_key == schema.columns.end()) {
      is_hidden[right_key] = false;  // no other column would show the key of an unmatched right row
    } else {
      left_key->output.refs.push_back({input, right_key});
      left_key->input.reset();
    }
  }
  const std::vector<Column>& columns = schema.qualified_columns[input] = context.inputs[input].bind_columns();
  schema.columns.reserve(schema.columns.size() + columns.size());
  for (std::size_t index = 0; index < columns.size(); ++index) {
    if (is_hidden[index]) continue;
    schema.columns.emplace_back(columns[index]).name =
        names.make_unique_name(columns[index].name, context.input_names[input]);
  }
  schema.row_ids.push_back({make_row_id_output(input), input});
}

}  // namespace

BoundRelation bind_chain(BindContext& context) {
  const Job& job = context.job;
  LogicalNode node = context.inputs[0].bind_scan();
  Schema schema{context.inputs[0].bind_columns(), {}, {{make_row_id_output(0), 0}}};
  schema.qualified_columns.resize(context.get_input_count());
  schema.qualified_columns[0] = schema.columns;
  UniqueNameGenerator names;
  for (const Column& column : schema.columns) names.reserve(column.name);
  for (std::uint32_t input = 1; input < context.get_input_count(); ++input) {
    LogicalNode right = context.inputs[input].bind_scan();
    LogicalJoin join{
        resolve_join_kind(job, input), job.multiple, job.match_nulls, true, {{}, context.inputs[input].bind_key()}};
    join.validate = job.validate;
    ColumnResolver resolver(schema, context.input_names);
    for (const std::string& name : job.inputs[input].chain_keys) {
      const Column key = resolver.resolve_one(name);
      join.keys[0].push_back({key.output, make_key_column(job, key.value_format)});
    }
    if (has_right_columns(join.kind)) add_step_columns(context, input, join, schema, names);
    node = make_parent_node(std::move(join), std::move(node));
    node.children.push_back(std::move(right));
  }
  if (job.indicator)
    schema.columns.push_back({names.make_unique_name("_source"), context.make_source_indicator(schema)});
  return {std::move(node), std::move(schema)};
}

}  // namespace tenon
