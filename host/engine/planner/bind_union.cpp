// Binds a union: aligns the inputs' columns by name, or by position for an input without a header.
#include <algorithm>

#include "host/engine/planner/bind_context.hpp"
#include "host/engine/planner/name_resolution.hpp"

namespace tenon {
namespace {

using ColumnIndexes = std::vector<std::optional<std::uint32_t>>;

class UnionSchemaBuilder {
 public:
  UnionSchemaBuilder(const BindContext& context, const LogicalUnion& operation, Schema& schema)
      : context_(context), operation_(operation), schema_(schema) {}

  void add_input(std::uint32_t input) {
    const Table& table = context_.inputs[input].get_table();
    ColumnIndexes indexes(table.columns.size());
    if (table.has_header && get_first_table().has_header) {
      aligner_.align(table.columns, indexes);
      if (input > 0) align_keys(input, indexes);
      if (input > 0) require_shared_name(input, indexes);
    } else {
      for (std::uint32_t column = 0; column < std::min(indexes.size(), aligner_.size()); ++column)
        indexes[column] = column;
    }
    const std::vector<Column>& columns = schema_.qualified_columns.emplace_back(context_.inputs[input].bind_columns());
    if (input == 0) schema_.columns.reserve(indexes.size() + 1);
    for (std::uint32_t column = 0; column < indexes.size(); ++column) {
      const std::uint32_t index = indexes[column] ? *indexes[column] : add_column(columns[column]);
      schema_.columns[index].output.refs[input].column = column;
      if (table.has_header && !is_named_[index]) schema_.columns[index].name = table.columns[column];
      is_named_[index] = is_named_[index] || table.has_header;
    }
  }

 private:
  const Table& get_first_table() const { return context_.inputs[0].get_table(); }

  /// Keys with different names (`--on id=code`) are one column, unless either name is also in the other input.
  void align_keys(std::uint32_t input, ColumnIndexes& indexes) const {
    for (std::size_t part = 0; part < operation_.keys[input].size(); ++part) {
      const std::uint32_t first_index = get_key_column(operation_.keys[0][part]);
      std::optional<std::uint32_t>& index = indexes[get_key_column(operation_.keys[input][part])];
      if (!index && !std::ranges::contains(indexes, first_index)) index = first_index;
    }
  }

  void require_shared_name(std::uint32_t input, const ColumnIndexes& indexes) const {
    const auto is_in_first = [&](std::optional<std::uint32_t> index) {
      return index && *index < get_first_table().columns.size();
    };
    if (std::ranges::any_of(indexes, is_in_first)) return;
    Message message = Message("it shares no column name with {}; if their first rows are data, use --no-header",
                              get_first_table().path);
    message.input = input;
    throw Error(
        Status::Usage,
        std::move(message).with_location(context_.inputs[input].get_table().path).with_suggested_option("--no-header"));
  }

  std::uint32_t add_column(Column column) {
    if (aligner_.size() == kMaxColumns)
      throw Error(Status::Failed, Message("the inputs have more than 100,000 different columns"));
    column.output = {OutputOpcode::UnionColumn};
    for (std::uint32_t input = 0; input < context_.get_input_count(); ++input) column.output.refs.push_back({input});
    if (context_.get_input_count() > 1) column.input.reset();
    aligner_.add(column.name);
    is_named_.push_back(false);
    schema_.columns.push_back(std::move(column));
    return static_cast<std::uint32_t>(aligner_.size() - 1);
  }

  const BindContext& context_;
  const LogicalUnion& operation_;
  Schema& schema_;
  SchemaAligner aligner_;
  std::vector<bool> is_named_;
};

void warn_about_absent_columns(BindContext& context, const std::vector<Column>& columns) {
  constexpr std::size_t kMaxWarnings = 10;
  std::size_t warning_count = 0;
  for (std::size_t input = 0; input < context.get_input_count(); ++input) {
    std::vector<std::string> names;
    for (const Column& column : columns) {
      if (column.output.kind == OutputOpcode::UnionColumn && column.output.refs[input].column == kNoColumn)
        names.push_back(column.name);
    }
    if (names.empty() || warning_count++ >= kMaxWarnings) continue;
    Message warning =
        context.job.fill.empty()
            ? Message("it lacks these columns, which are left empty in its rows: {}; --fill gives them a value",
                      io::format_name_list(names))
            : Message("it lacks these columns, which hold the --fill text in its rows: {}",
                      io::format_name_list(names));
    warning.input = input;
    context.warnings.push_back(
        std::move(warning).with_location(context.inputs[input].get_table().path).with_suggested_option("--fill"));
  }
  if (warning_count > kMaxWarnings)
    context.warnings.emplace_back("{} more inputs lack columns", warning_count - kMaxWarnings);
}

}  // namespace

BoundRelation bind_union(BindContext& context) {
  const Job& job = context.job;
  LogicalUnion operation{.match_nulls = job.match_nulls, .is_distinct = job.distinct};
  std::vector<LogicalNode> children;
  for (const InputBinder& input : context.inputs) {
    children.push_back(input.bind_scan());
    operation.keys.push_back(input.bind_key());
  }
  Schema schema{.row_ids = {{make_first_row_id_output(OutputOpcode::UnionColumn, context.get_input_count())}}};
  UnionSchemaBuilder builder(context, operation, schema);
  for (std::uint32_t input = 0; input < context.get_input_count(); ++input) builder.add_input(input);
  for (const KeyExpression& key : operation.keys[0]) schema.columns[get_key_column(key)].is_key = true;
  if (job.indicator) {
    UniqueNameGenerator names;
    for (const Column& column : schema.columns) names.reserve(column.name);
    schema.columns.push_back({names.make_unique_name("_source"), context.make_source_indicator(schema)});
  }

  const std::vector<Column> selected = select_columns(schema, context.input_names, get_selections(job));
  const std::vector<Column>& written = selected.empty() ? schema.columns : selected;
  warn_about_absent_columns(context, written);
  // Without --on, rows are distinct by the exact text of their selected columns.
  for (const Column& column : job.distinct && !has_keys(job) ? std::span(written) : std::span<const Column>()) {
    if (column.output.kind != OutputOpcode::SourceIndicator)
      operation.distinct_columns.push_back({column.output, {{.exact = true, .encode_integers = false}}});
  }
  return {{std::move(operation), std::move(children)}, std::move(schema)};
}

}  // namespace tenon
