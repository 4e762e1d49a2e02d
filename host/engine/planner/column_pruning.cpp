#include "host/engine/planner/column_pruning.hpp"

#include "host/engine/planner/binder.hpp"
#include "host/engine/planner/name_resolution.hpp"
#include "host/io/column_names.hpp"

namespace tenon {
namespace {

/// Returns true if columns of `input` can appear in the result directly, not only through aggregates.
bool projects_input_columns(const Job& job, std::size_t input) {
  return job.command != Command::Group && (input == 0 || has_right_columns(resolve_join_kind(job, input)));
}

std::vector<std::string> list_result_column_names(const Job& job) {
  std::vector<std::string> columns;
  for (const Selection& selection : get_selections(job)) columns.push_back(selection.column);
  for (const SortColumn& sort : job.sort) columns.push_back(sort.column);
  for (const Input& input : job.inputs) columns.insert(columns.end(), input.chain_keys.begin(), input.chain_keys.end());
  return columns;
}

/// Appends every input column name that `column` could derive from. A result column name can have an `INPUT.` qualifier
/// and a disambiguating `_` suffix.
void add_name_prefixes(std::string_view column, std::vector<std::string>& stems) {
  stems.emplace_back(column);
  for (std::size_t end = column.find('_'); end != column.npos; end = column.find('_', end + 1))
    stems.emplace_back(column.substr(0, end));
  if (const std::size_t dot = column.find('.'); dot != column.npos) add_name_prefixes(column.substr(dot + 1), stems);
}

}  // namespace

std::optional<std::vector<std::string>> get_referenced_columns(const Job& job, const std::vector<std::string>& names,
                                                               std::size_t input) {
  const Input& own = job.inputs[input];
  if (!own.unmatched_path.empty() || !job.rejects_path.empty() || own.read.header == false) return std::nullopt;
  std::vector<std::string> columns = own.keys;
  columns.push_back(own.asof);
  for (const std::vector<Condition>* conditions : {&own.where, &job.where}) {
    for (const Condition& condition : *conditions) columns.push_back(condition.column);
  }
  for (const Aggregate& aggregate : job.aggregates) {
    if (aggregate.input.value_or(input) == input) columns.push_back(aggregate.column);
  }
  if (projects_input_columns(job, input)) {
    // A diff compares every column, and a union may align its inputs by position.
    const bool stacks = job.command == Command::Union && job.inputs.size() > 1;
    if (get_selections(job).empty() || job.kind == JoinKind::Diff || stacks) return std::nullopt;
    for (const std::string& column : list_result_column_names(job)) {
      if (column.ends_with(".*")) {
        const auto named = std::ranges::find(names, column.substr(0, column.size() - 2));
        if (named == names.end() || *named == names[input]) return std::nullopt;
      }
      add_name_prefixes(column, columns);
    }
  }
  // A position does not identify a name: the files of a directory may order their columns differently.
  if (std::ranges::any_of(columns, io::is_position)) return std::nullopt;
  return columns;
}

}  // namespace tenon
