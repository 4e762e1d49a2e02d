#include "host/engine/planner/name_resolution.hpp"
#include "host/io/error.hpp"
#include "host/io/table.hpp"

namespace tenon {
namespace {

[[noreturn]] void throw_template_error(std::string_view sentence) {
  throw Error(Status::Usage, Message(sentence).with_suggested_option("--template"));
}

}  // namespace

const Column* ColumnResolver::find_in(const std::vector<Column>& columns, const std::string& column) {
  const std::optional<std::uint32_t> found =
      indexes_.try_emplace(&columns, columns).first->second.finder.find_index(true, column, "");
  return found ? &columns[*found] : nullptr;
}

std::vector<Column> ColumnResolver::resolve(const std::string& column) {
  if (const Column* found = find_in(schema_.columns, column)) return {*found};
  std::optional<std::uint32_t> named;
  for (std::size_t dot = column.find('.'); dot != std::string::npos; dot = column.find('.', dot + 1)) {
    const std::optional<std::uint32_t> input = find_column(inputs_, false, column.substr(0, dot), "");
    if (!input) continue;
    named = input;
    if (*input >= schema_.qualified_columns.size() || schema_.qualified_columns[*input].empty()) continue;
    if (const Column* found = find_in(schema_.qualified_columns[*input], column.substr(dot + 1))) return {*found};
    if (column.substr(dot + 1) == "*") return schema_.qualified_columns[*input];
  }
  if (!named && !io::is_position(column)) {
    // The result omits the key of a later input, which can still be named.
    std::vector<Column> keys;
    for (const std::vector<Column>& columns : schema_.qualified_columns) {
      if (const Column* found = find_in(columns, column)) keys.push_back(*found);
    }
    if (keys.size() == 1) return keys;
    if (!keys.empty() && keys[0].input) {
      throw Error(Status::Usage, Message("several inputs have the column {}; name one, as in {}", quote_value(column),
                                         quote_value(inputs_[keys[0].input.value_or(0)] + "." + column)));
    }
  }
  if (!named) {
    throw Error(Status::Usage, Message("there is no column {}; the result's columns are {}", quote_value(column),
                                       io::format_name_list(get_column_names(schema_.columns))));
  }
  if (*named >= schema_.qualified_columns.size() || schema_.qualified_columns[*named].empty()) {
    throw Error(Status::Usage, Message("{} cannot be used here: no column of {} is in these rows", quote_value(column),
                                       quote_value(inputs_[*named])));
  }
  throw Error(Status::Usage,
              Message("there is no column {}; those of {} are {}", quote_value(column), quote_value(inputs_[*named]),
                      io::format_name_list(get_column_names(schema_.qualified_columns[*named]))));
}

Column ColumnResolver::resolve_one(const std::string& column) {
  std::vector<Column> found = resolve(column);
  if (found.size() != 1)
    throw Error(Status::Usage, Message("{} stands for several columns, where one is needed", quote_value(column)));
  return std::move(found[0]);
}

std::vector<Column> select_columns(const Schema& schema, const std::vector<std::string>& inputs,
                                   const std::vector<Selection>& selections) {
  std::vector<Column> columns;
  UniqueNameGenerator names;
  ColumnResolver resolver(schema, inputs);
  for (const Selection& selection : selections) {
    if (!selection.name.empty()) names.reserve(selection.name);
  }
  for (const Selection& selection : selections) {
    if (!selection.name.empty()) {
      columns.emplace_back(resolver.resolve_one(selection.column)).name = selection.name;
      continue;
    }
    for (Column& column : resolver.resolve(selection.column)) {
      column.name = names.make_unique_name(column.name, column.input ? inputs[*column.input] : "");
      columns.push_back(std::move(column));
    }
  }
  return columns;
}

RowTemplate parse_template(std::string_view text) {
  RowTemplate parsed{{""}};
  while (!text.empty()) {
    const std::string_view pair = text.substr(0, 2);
    std::size_t size = 1;
    if (pair == "{{" || pair == "}}" || pair == "\\t" || pair == "\\n") {
      parsed.literals.back() += pair == "\\t" ? '\t' : pair == "\\n" ? '\n' : pair[0];
      size = 2;
    } else if (text[0] == '{') {
      size = text.find('}') + 1;
      if (size == 0)
        throw_template_error("--template has a brace that never closes; write it twice for the character itself");
      if (size == 2) throw_template_error("--template has empty braces; put a column's name or position between them");
      std::string_view column = text.substr(1, size - 2);
      if (column.size() > 2 && column.starts_with('"') && column.ends_with('"'))
        column = column.substr(1, column.size() - 2);
      parsed.columns.push_back({std::string(column)});
      parsed.literals.emplace_back();
    } else if (text[0] == '}') {
      throw_template_error(
          "--template has a closing brace that was never opened; write it twice for the character itself");
    } else {
      parsed.literals.back() += text[0];
    }
    text.remove_prefix(size);
  }
  return parsed;
}

std::vector<Selection> get_selections(const Job& job) {
  return job.output.row_template ? parse_template(*job.output.row_template).columns : job.select;
}

std::string UniqueNameGenerator::make_unique_name(const std::string& name, const std::string& input) {
  if (taken_.insert(name).second) return name;
  const std::string stem = input.empty() ? name : name + "_" + input;
  std::string candidate = stem;
  while (!taken_.insert(candidate).second) candidate = stem + "_" + std::to_string(2 + numbers_[stem]++);
  return candidate;
}

void SchemaAligner::add(const std::string& name) {
  indexes_by_name_[0][name].push_back(size_);
  indexes_by_name_[1][io::normalize_column_name(name)].push_back(size_++);
}

void SchemaAligner::align(const std::vector<std::string>& names,
                          std::vector<std::optional<std::uint32_t>>& column_indexes) const {
  column_indexes.resize(names.size());
  std::unordered_set<std::uint32_t> taken;
  for (const std::optional<std::uint32_t> index : column_indexes) {
    if (index) taken.insert(*index);
  }
  for (const bool fold : {false, true}) {
    std::unordered_map<std::string, std::size_t> next;
    for (std::size_t i = 0; i < names.size(); ++i) {
      const auto found = column_indexes[i]
                             ? indexes_by_name_[fold].end()
                             : indexes_by_name_[fold].find(fold ? io::normalize_column_name(names[i]) : names[i]);
      if (found == indexes_by_name_[fold].end()) continue;
      for (std::size_t& at = next[found->first]; !column_indexes[i] && at < found->second.size(); ++at) {
        if (taken.insert(found->second[at]).second) column_indexes[i] = found->second[at];
      }
    }
  }
}

}  // namespace tenon
