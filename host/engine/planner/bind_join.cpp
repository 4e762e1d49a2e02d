// Binds a join of all inputs on one key, including as-of joins and diffs.
#include <algorithm>
#include <array>

#include "host/engine/planner/bind_context.hpp"
#include "host/engine/planner/binder.hpp"
#include "host/engine/planner/name_resolution.hpp"

namespace tenon {
namespace {

AsofValue parse_tolerance(const std::string& text) {
  const std::size_t unit = text.empty() ? std::string::npos : std::string_view("smhd").find(text.back());
  const std::string number = text.substr(0, text.size() - (unit == std::string::npos ? 0 : 1));
  const std::uint64_t seconds = unit == std::string::npos ? 1 : std::array<std::uint64_t, 4>{1, 60, 3600, 86400}[unit];
  Decimal value;
  const ByteSpan digits = trim_whitespace(make_span(number));
  if (!scan_number(digits, {}).valid || parse_decimal_generic(digits, {}, value) != ParseStatus::Value ||
      value.negative || to_asof_value(value) == get_null_asof_value()) {
    throw Error(Status::Usage,
                Message("--tolerance takes a number that may end in s, m, h or d, not {}", quote_value(text))
                    .with_suggested_option("--tolerance"));
  }
  const UInt128 units = scale_up(value.magnitude, kAsofScale - value.scale);
  return units > get_null_asof_value() / seconds ? get_null_asof_value() : units * seconds;
}

/// Binds the time columns, and returns the tolerance.
AsofValue bind_asof(BindContext& context) {
  const auto resolve_time = [&](std::uint32_t input) {
    return ColumnRef{input, context.inputs[input].resolve_column(context.job.inputs[input].asof)};
  };
  const ColumnRef left = resolve_time(0);
  context.values.bind_asof(left, resolve_time(1), context.warnings);
  return context.job.tolerance ? parse_tolerance(*context.job.tolerance) : ReduceSpec{}.tolerance;
}

/// The first input's columns, whose key comes from any input in the row, and then the other inputs' non-key columns.
void add_joined_columns(const BindContext& context, const LogicalJoin& join, Schema& schema,
                        UniqueNameGenerator& names) {
  std::size_t max_column_count = 1;
  for (const std::vector<Column>& columns : schema.qualified_columns) max_column_count += columns.size();
  schema.columns.reserve(max_column_count);
  schema.columns.append_range(schema.qualified_columns[0]);
  for (const Column& column : schema.columns) names.reserve(column.name);
  for (std::size_t part = 0; part < join.keys[0].size(); ++part) {
    Column& column = schema.columns[get_key_column(join.keys[0][part])];
    if (std::exchange(column.is_key, true) || !is_left_nullable(join.kind)) continue;
    column.input.reset();
    for (std::uint32_t input = 1; input < join.keys.size(); ++input)
      column.output.refs.push_back({input, get_key_column(join.keys[input][part])});
  }
  for (std::size_t input = 1; input < schema.qualified_columns.size(); ++input) {
    const std::vector<bool> is_key = flag_key_columns(context.inputs[input].get_table(), join.keys[input]);
    for (std::size_t index = 0; index < is_key.size(); ++index) {
      if (is_key[index]) continue;
      Column& column = schema.columns.emplace_back(schema.qualified_columns[input][index]);
      column.name = names.make_unique_name(column.name, context.input_names[input]);
    }
  }
}

/// For each column of the second version, the column of the first that it replaces: by name, or by position unless both
/// versions have a header.
std::vector<std::optional<std::uint32_t>> align_versions(const Table& before, const Table& after,
                                                         const LogicalJoin& join) {
  std::vector<std::optional<std::uint32_t>> indexes(after.columns.size());
  for (std::size_t part = 0; part < join.keys[0].size(); ++part)
    indexes[get_key_column(join.keys[1][part])] = get_key_column(join.keys[0][part]);
  const bool is_by_name = before.has_header && after.has_header;
  SchemaAligner aligner;
  for (std::size_t i = 0; i < before.columns.size(); ++i)
    aligner.add(is_by_name ? before.columns[i] : std::to_string(i));
  std::vector<std::string> names = after.columns;
  for (std::size_t i = 0; !is_by_name && i < names.size(); ++i) names[i] = std::to_string(i);
  aligner.align(names, indexes);
  return indexes;
}

/// Returns true if a diff compares its fields as keys, and false if it compares their bytes.
bool compares_values(const Job& job) {
  const auto has_option = [](const Input& in) { return in.dates != DateOrder::None || !in.read.nulls.empty(); };
  return job.ignore_case || job.numeric || std::ranges::any_of(job.inputs, has_option);
}

/// Returns, for each column of each version, whether --ignore-columns names it.
std::array<std::vector<bool>, 2> flag_ignored_columns(const BindContext& context) {
  std::array<std::vector<bool>, 2> is_ignored;
  for (std::size_t i = 0; i < 2; ++i) is_ignored[i].resize(context.inputs[i].get_table().columns.size());
  for (const std::string& name : context.job.ignore_columns) {
    // A position refers to the first version, as the result's columns do.
    const std::size_t input = !context.inputs[0].find_column(name) && context.inputs[1].find_column(name) ? 1 : 0;
    is_ignored[input][context.inputs[input].resolve_column(name)] = true;
  }
  return is_ignored;
}

/// Lists the columns that both versions have, other than keys and ignored ones, and warns of those that only one has.
void bind_compared_columns(BindContext& context, const std::vector<Column>& columns, LogicalJoin& join) {
  const std::array<std::vector<bool>, 2> is_ignored = flag_ignored_columns(context);
  std::array<std::vector<std::string>, 2> unpaired_names;
  for (const Column& column : columns) {
    const auto& refs = column.output.refs;
    if (column.is_key || std::ranges::any_of(refs, [&](ColumnRef ref) { return is_ignored[ref.input][ref.column]; }))
      continue;
    if (refs.size() == 1) {
      unpaired_names[refs[0].input].push_back(context.inputs[refs[0].input].get_table().columns[refs[0].column]);
    } else {
      join.compared.push_back({refs[1], refs[0], column.name});
    }
  }
  for (std::uint32_t input = 0; input < 2; ++input) {
    if (!unpaired_names[input].empty()) {
      Message warning = Message("columns that only this version has are not compared: {}",
                                io::format_name_list(unpaired_names[input]))
                            .with_location(context.inputs[input].get_table().path);
      warning.input = input;
      context.warnings.push_back(std::move(warning));
    }
    if (!compares_values(context.job)) continue;
    const KeyColumn key{{.numeric = context.job.numeric, .ignore_case = context.job.ignore_case},
                        context.inputs[input].get_format()};
    KeyExpressions& values = join.compared_values.emplace_back();
    for (const DiffColumn& column : join.compared)
      values.push_back({make_field_output(input, (input == 0 ? column.before : column.after).column), key});
  }
}

/// The aligned columns of both versions, each taken from the second version if that has the row.
void add_diff_columns(BindContext& context, LogicalJoin& join, Schema& schema, UniqueNameGenerator& names) {
  std::vector<Column>& columns = schema.columns = schema.qualified_columns[0];
  for (const KeyExpression& key : join.keys[0]) columns[get_key_column(key)].is_key = true;
  for (const Column& column : columns) names.reserve(column.name);
  const std::vector<std::optional<std::uint32_t>> indexes =
      align_versions(context.inputs[0].get_table(), context.inputs[1].get_table(), join);
  for (std::uint32_t index = 0; index < indexes.size(); ++index) {
    if (indexes[index]) {
      Column& column = columns[*indexes[index]];
      column.output.refs.push_back({1, index});
      std::rotate(column.output.refs.begin(), column.output.refs.end() - 1, column.output.refs.end());
      column.input.reset();
    } else {
      Column& column = columns.emplace_back(schema.qualified_columns[1][index]);
      column.name = names.make_unique_name(column.name, context.input_names[1]);
    }
  }
  bind_compared_columns(context, columns, join);
  columns.push_back({names.make_unique_name("_change"),
                     {OutputOpcode::ChangeKind, {{}, {}, {}}, OutputColumn::Details{{"added", "removed", "changed"}}}});
  columns.push_back({names.make_unique_name("_columns"), {OutputOpcode::ChangedColumns}});
  join.validate = Cardinality::OneToOne;
  join.match_nulls = true;
}

}  // namespace

BoundRelation bind_join(BindContext& context) {
  const Job& job = context.job;
  LogicalJoin join{resolve_join_kind(job), job.multiple, job.match_nulls};
  join.validate = job.validate;
  std::vector<LogicalNode> children;
  Schema schema;
  for (std::uint32_t input = 0; input < context.get_input_count(); ++input) {
    children.push_back(context.inputs[input].bind_scan());
    join.keys.push_back(context.inputs[input].bind_key());
    if (input == 0 || has_right_columns(join.kind))
      schema.qualified_columns.push_back(context.inputs[input].bind_columns());
    schema.row_ids.push_back({make_row_id_output(input), input});
  }
  if (!job.inputs[0].asof.empty()) join.asof_tolerance = bind_asof(context);
  UniqueNameGenerator names;
  join.kind == JoinKind::Diff ? add_diff_columns(context, join, schema, names)
                              : add_joined_columns(context, join, schema, names);
  if (job.indicator)
    schema.columns.push_back({names.make_unique_name("_source"), context.make_source_indicator(schema)});
  return {{std::move(join), std::move(children)}, std::move(schema)};
}

}  // namespace tenon
