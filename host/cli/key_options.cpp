// The handlers of --on and --asof.
#include <algorithm>

#include "host/cli/option_handlers.hpp"

namespace tenon::cli {
namespace {

using Columns = std::vector<std::string>;

/// Parses `a,b=c,d`.
std::vector<Columns> parse_column_lists(const OptionValue& value) {
  std::vector<Columns> lists;
  for (const std::string_view list : split_unquoted(value.text, '='))
    lists.push_back(parse_name_list(list, value.get_name()));
  return lists;
}

std::size_t count_unscoped_values(OptionValues values) {
  return static_cast<std::size_t>(std::ranges::count_if(values, [](const OptionValue& value) { return !value.input; }));
}

/// Returns each input's columns, or none if no value applies to it. Requires at most one value without `N:`.
std::vector<Columns> parse_columns_per_input(const Job& job, OptionValues values) {
  std::vector<Columns> columns(job.inputs.size());
  std::vector<bool> has_own_value(columns.size());
  for (const OptionValue& value : values) {
    const std::vector<Columns> lists = parse_column_lists(value);
    if (lists.size() > 1 && (value.input || values.size() > 1)) {
      throw_usage_error("{} takes either one list for each input, joined by =, or N: for one input; not both",
                        value.get_name());
    }
    if (lists.size() > 1 && lists.size() != columns.size()) {
      throw_usage_error("{} {} has {} lists for {} inputs; a name that holds = goes in double quotes", value.get_name(),
                        value.text, lists.size(), columns.size());
    }
    if (value.input) {
      if (has_own_value[*value.input])
        throw_usage_error("{} is given twice for input {}", value.get_name(), *value.input + 1);
      has_own_value[*value.input] = true;
      columns[*value.input] = lists[0];
      continue;
    }
    for (std::size_t i = 0; i < columns.size(); ++i) {
      if (!has_own_value[i]) columns[i] = lists[lists.size() == 1 ? 0 : i];
    }
  }
  return columns;
}

void set_chain(Job& job, OptionValues values) {
  std::vector<Input>& inputs = job.inputs;
  if (job.command != Command::Join) {
    throw_usage_error("--on is given more than once; a key of several columns is written --on a,b");
  }
  if (values.size() + 1 != inputs.size() || count_unscoped_values(values) != values.size()) {
    throw_usage_error(
        "--on is given {} times for {} inputs; a key of several columns is written --on a,b, and a chain takes one "
        "--on, without N:, for each input after the first",
        values.size(), inputs.size());
  }
  inputs[0].keys.clear();
  for (std::size_t i = 1; i < inputs.size(); ++i) {
    const OptionValue& value = values[i - 1];
    const std::vector<Columns> sides = parse_column_lists(value);
    if (sides.size() > 2) throw_usage_error("in a chain each --on is LEFT=RIGHT, not {}", quote_value(value.text));
    inputs[i].chain_keys = sides.front();
    inputs[i].keys = sides.back();
  }
}

}  // namespace

void set_keys(Job& job, OptionValues values) {
  if (count_unscoped_values(values) > 1) return set_chain(job, values);
  const std::vector<Columns> columns = parse_columns_per_input(job, values);
  for (std::size_t i = 0; i < columns.size(); ++i) {
    if (!columns[i].empty()) job.inputs[i].keys = columns[i];
    if (count_unscoped_values(values) == 1) job.inputs[i].chain_keys.clear();
  }
}

void set_asof(Job& job, OptionValues values) {
  if (count_unscoped_values(values) > 1)
    throw_usage_error("--asof is given more than once; two names are written --asof LEFT=RIGHT");
  const std::vector<Columns> columns = parse_columns_per_input(job, values);
  for (std::size_t i = 0; i < columns.size(); ++i) {
    if (columns[i].size() > 1) throw_usage_error("--asof takes one column of each input; the other keys go in --on");
    if (!columns[i].empty()) job.inputs[i].asof = columns[i][0];
  }
}

}  // namespace tenon::cli
