#include "host/engine/planner/input_binder.hpp"

#include "host/engine/planner/binder.hpp"
#include "kernels/common/format_inference.hpp"

namespace tenon {

ValueFormat get_value_format(const Input& input) {
  ValueFormat format{input.read.nulls, infer_format({}, {input.thousands, input.decimal_comma, input.dates}).options};
  format.options.kind = input.dates == DateOrder::None ? ValueKind::Number : ValueKind::Time;
  return format;
}

KeyColumn make_key_column(const Job& job, CopyOnWrite<ValueFormat> value_format) {
  return {{.encode_integers = resolve_order(job) != Order::Bytes,
           .numeric = job.numeric,
           .ignore_case = job.ignore_case,
           .ignore_width = job.ignore_width,
           .ignore_accents = job.ignore_accents,
           .ignore_punctuation = job.ignore_punctuation},
          std::move(value_format)};
}

std::optional<std::uint32_t> InputBinder::find_column(const std::string& column) const {
  return finder_.find_index(table_.has_header, column, table_.path);
}

std::uint32_t InputBinder::resolve_column(const std::string& column) const {
  if (const std::optional<std::uint32_t> found = find_column(column)) return *found;
  Message message =
      Message("there is no column {}; its columns are {}", quote_value(column), io::format_name_list(table_.columns))
          .with_location(table_.path);
  message.input = index_;
  throw Error(Status::Usage, std::move(message));
}

std::vector<Column> InputBinder::bind_columns() const {
  const CopyOnWrite<ValueFormat> format = get_format();
  std::vector<Column> columns;
  columns.reserve(table_.columns.size());
  for (const std::string& name : table_.columns)
    columns.push_back(
        {name, make_field_output(index_, static_cast<std::uint32_t>(columns.size())), index_, false, format});
  return columns;
}

LogicalNode InputBinder::bind_scan() const {
  const Input& input = job_.inputs[index_];
  LogicalScan scan{.input = index_, .ragged = input.read.ragged.value_or(Ragged::Pad)};
  LogicalFilter filter;
  // The conditions with one column and operator form one filter.
  const auto add_condition = [&](std::uint32_t column, const Condition& condition) {
    const Filter::Test test = condition.negated ? Filter::Test::Unequal : Filter::Test::Equal;
    const auto is_same_test = [&](const ScanFilter& other) {
      return other.key.part.column == column && other.test == test;
    };
    auto found = std::ranges::find_if(filter.conditions, is_same_test);
    if (found == filter.conditions.end()) {
      found = filter.conditions.insert(found, {.key = make_key_column(job_, get_format()), .test = test});
      found->key.part.column = column;
      found->key.part.encode_integers = false;  // only needed for order
    }
    found->texts.push_back(condition.text);
  };
  for (const Condition& condition : input.where) add_condition(resolve_column(condition.column), condition);
  for (const Condition& condition : job_.where) {
    if (const std::optional<std::uint32_t> column = find_column(condition.column)) add_condition(*column, condition);
  }
  if (filter.conditions.empty()) return {std::move(scan)};
  return make_parent_node(std::move(filter), {std::move(scan)});
}

KeyExpressions InputBinder::bind_key() const {
  KeyExpressions key;
  for (const std::string& column : job_.inputs[index_].keys)
    key.push_back({make_field_output(index_, resolve_column(column)), make_key_column(job_, get_format())});
  return key;
}

}  // namespace tenon
