#include "host/engine/planner/binder.hpp"

#include <algorithm>
#include <format>

#include "host/engine/planner/bind_context.hpp"
#include "host/engine/planner/name_resolution.hpp"
#include "host/engine/planner/open_inputs.hpp"
#include "host/engine/planner/output_types.hpp"

namespace tenon {
namespace {

void require_where_columns(const BindContext& context) {
  for (const Condition& condition : context.job.where) {
    const auto has_column = [&](const InputBinder& input) { return input.find_column(condition.column).has_value(); };
    if (std::ranges::none_of(context.inputs, has_column)) context.inputs[0].resolve_column(condition.column);
  }
}

/// Returns the columns that the joins in the tree of `node` equate with `column`, directly or not, and `column` itself.
std::vector<ColumnRef> list_equated_columns(const LogicalNode& node, ColumnRef column) {
  std::vector<std::vector<ColumnRef>> equalities;
  for (const LogicalNode* step = &node; step->get_if<LogicalJoin>() != nullptr; step = step->children.data()) {
    const std::vector<KeyExpressions>& keys = step->get_if<LogicalJoin>()->keys;
    for (std::size_t part = 0; part < keys[0].size(); ++part) {
      std::vector<ColumnRef>& equality = equalities.emplace_back();
      for (const KeyExpressions& key : keys) equality.append_range(key[part].source.refs);
    }
  }
  std::vector<ColumnRef> columns{column};
  for (std::size_t i = 0; i < columns.size(); ++i) {
    for (std::vector<ColumnRef>& equality : equalities) {
      if (std::ranges::contains(equality, columns[i])) columns.append_range(std::exchange(equality, {}));
    }
  }
  return columns;
}

/// Throws if a condition without an input names columns of several inputs of a join, other than their common key.
void require_unambiguous_conditions(const BindContext& context, const LogicalNode& join) {
  if (context.job.command != Command::Join || context.job.kind == JoinKind::Diff) return;
  for (const Condition& condition : context.job.where) {
    std::vector<ColumnRef> equated;
    for (std::uint32_t input = 0; !condition.all_inputs && input < context.get_input_count(); ++input) {
      const std::optional<std::uint32_t> column = context.inputs[input].find_column(condition.column);
      if (!column) continue;
      if (equated.empty()) equated = list_equated_columns(join, {input, *column});
      if (std::ranges::contains(equated, ColumnRef{input, *column})) continue;
      const std::string& first_name = context.input_names[equated[0].input];
      const std::string text = condition.column + (condition.negated ? "!=" : "=") + condition.text;
      throw Error(
          Status::Usage,
          Message("--where is ambiguous: both {} and {} have the column {}. Name the input, as in {}, or write {} "
                  "for every input that has it",
                  first_name, context.input_names[input], quote_value(condition.column),
                  quote_value(std::format("{}:{}", first_name, text)), quote_value("*:" + text))
              .with_suggested_option("--where"));
    }
  }
}

bool has_result_header(const Job& job, const Tables& tables) {
  const auto has_name = [](const auto& column) { return !column.name.empty(); };
  return std::ranges::any_of(tables, [](const auto& table) { return table->has_header; }) ||
         std::ranges::any_of(job.select, has_name) || std::ranges::any_of(job.aggregates, has_name);
}

/// The name or position of a selected column takes precedence over those of the whole result.
KeyExpressions bind_sort_keys(const BindContext& context, const Schema& schema, const std::vector<Column>& selected) {
  const std::vector<std::string> selected_names = get_column_names(selected);
  io::ColumnFinder finder(selected_names);
  ColumnResolver resolver(schema, context.input_names);
  KeyExpressions keys;
  for (const SortColumn& sort : context.job.sort) {
    const std::optional<std::uint32_t> found = finder.find_index(true, sort.column, "");
    const Column column = found ? selected[*found] : resolver.resolve_one(sort.column);
    keys.push_back(make_sort_key(column, sort.descending));
  }
  return keys;
}

void remove_unread_columns(const Tables& tables, Schema& schema) {
  for (std::size_t input = 0; input < schema.qualified_columns.size(); ++input) {
    if (are_all_columns_read(*tables[input])) continue;
    std::erase_if(schema.qualified_columns[input], [&](const Column& column) {
      const std::uint32_t index = column.output.refs[0].column;
      return index != kNoColumn && !is_column_read(*tables[input], index);
    });
  }
}

}  // namespace

LogicalPlan bind_job(const Job& job, const Tables& tables, ResultMode mode) {
  BindContext context(job, tables);
  require_where_columns(context);
  auto [node, schema] = job.command == Command::Group   ? bind_aggregate(context)
                        : job.command == Command::Union ? bind_union(context)
                        : job.is_chain()                ? bind_chain(context)
                                                        : bind_join(context);
  require_unambiguous_conditions(context, node);
  std::vector<Column> selected = select_columns(schema, context.input_names, job.select);
  if (!job.sort.empty())
    node = make_parent_node(LogicalSort{bind_sort_keys(context, schema, selected)}, std::move(node));
  if (job.limit) node = make_parent_node(LogicalLimit{std::min(*job.limit, kNoLimit)}, std::move(node));
  if (!selected.empty()) schema.columns = std::move(selected);
  context.values.bind_tree(node);
  if (mode == ResultMode::RandomAccess) {
    remove_unread_columns(tables, schema);
    context.values.bind_view_columns(schema.columns);
  } else {
    schema = {job.output.row_template ? select_output_columns(schema, job.output, context.input_names)
                                      : std::move(schema.columns)};
  }
  bind_output_types(job, tables, node, schema);
  const bool may_exceed_maximum = job.fail_above_rows && job.limit.value_or(kNoLimit) > *job.fail_above_rows;
  return {.root = make_parent_node(LogicalProject{std::move(schema)}, std::move(node)),
          .order = resolve_order(job),
          .has_header = has_result_header(job, tables),
          .fill = job.fill,
          .max_row_count = may_exceed_maximum ? job.fail_above_rows : std::nullopt,
          .warnings = std::move(context.warnings),
          .formats = context.values.describe_formats()};
}

LogicalPlan bind_unmatched_rows(const Job& job, const Tables& tables, std::size_t input, ResultMode mode) {
  const Table& table = *tables[input];
  const InputBinder binder(job, input, table);
  Schema schema{binder.bind_columns()};
  bind_input_types(job.inputs[input], table, schema.columns);
  if (mode == ResultMode::RandomAccess)
    schema.row_ids.push_back({make_row_id_output(static_cast<std::uint32_t>(input)), input});
  ValueBinder values(job, tables);
  LogicalNode node = binder.bind_scan();
  values.bind_filter(node);
  get_scan(node).skips_matched_rows = true;
  if (job.invalid == InvalidValuePolicy::Skip) {
    // A row that the job's scan has rejected is not unmatched, so this scan rejects it again.
    LogicalPlan job_plan = bind_job(job, tables, ResultMode::CountOnly);
    std::vector<LogicalNode*> scan_nodes;
    collect_scan_nodes(job_plan.root, scan_nodes);
    get_scan(node).checks = std::move(get_scan(*scan_nodes[input]).checks);
    get_scan(node).skip_invalid = true;
  }
  if (mode == ResultMode::RandomAccess) values.bind_view_columns(schema.columns);
  return {.root = make_parent_node(LogicalProject{std::move(schema)}, std::move(node)), .has_header = table.has_header};
}

LogicalPlan bind_rejected_rows(const Tables& tables) {
  Schema schema;
  for (const char* name : {"file", "line", "reason", "text"})
    schema.columns.push_back({name, make_field_output(0, static_cast<std::uint32_t>(schema.columns.size()))});
  for (Column& column : schema.columns)
    column.output_spec.edit().type = {column.name == "line" ? ColumnKind::Integer : ColumnKind::String};
  schema.columns.back().output_spec.edit().type.has_escaped_strings = std::ranges::any_of(
      tables,
      [](const auto& table) { return std::ranges::any_of(table->column_types, &ColumnType::has_escaped_strings); });
  return {.root = make_parent_node(LogicalProject{std::move(schema)}, {LogicalScan{SourceKind::Rejects}}),
          .has_header = true};
}

JoinKind resolve_join_kind(const Job& job, std::size_t input) {
  if (const std::optional<JoinKind> step_kind = job.is_chain() ? job.inputs[input].kind : std::nullopt)
    return *step_kind;
  if (job.command == Command::Group) return has_keys(job) ? job.kind.value_or(JoinKind::Full) : JoinKind::Full;
  return job.kind.value_or(!job.inputs.empty() && !job.inputs[0].asof.empty() ? JoinKind::Left : JoinKind::Inner);
}

Order resolve_order(const Job& job) {
  if (job.is_chain() || (!has_keys(job) && job.command == Command::Union)) return Order::Input;
  return job.order.value_or(job.output.format == Format::Hadoop ? Order::Bytes : Order::Key);
}

std::vector<Column> select_output_columns(const Schema& schema, const OutputOptions& options,
                                          const std::vector<std::string>& input_names) {
  if (!options.row_template) return schema.columns;
  std::vector<Column> columns;
  ColumnResolver resolver(schema, input_names);
  for (const Selection& selection : parse_template(*options.row_template).columns)
    columns.push_back(resolver.resolve_one(selection.column));
  return columns;
}

KeyExpression make_sort_key(const Column& column, bool is_descending) {
  return {column.output, {{.numeric = true, .descending = is_descending, .is_sort_key = true}, column.value_format}};
}

}  // namespace tenon
