#include <algorithm>
#include <map>

#include "tests/engine/oracle/relation.hpp"

namespace tenon::oracle {
namespace {

/// A row passes if it equals none of the != values, and for each column with = values, one of those.
bool passes_conditions(const Job& job, const Input& input, const Relation& side, const Row& row) {
  const KeyOptions options = make_key_options(job, input);
  std::map<std::string, bool> has_equal_value;
  for (const std::vector<Condition>& conditions : {job.where, input.where}) {
    for (const Condition& condition : conditions) {
      const bool is_equal =
          make_key_part(*side.get_field(row, condition.column), options) == make_key_part(condition.text, options);
      if (condition.negated && is_equal) return false;
      if (!condition.negated) has_equal_value[condition.column] |= is_equal;
    }
  }
  return std::ranges::all_of(has_equal_value, [](const auto& entry) { return entry.second; });
}

Relation scan_input(const Job& job, const Table& table, std::size_t index) {
  const Input& input = job.inputs[index];
  Relation side{.name = input.name, .columns = table.columns};
  for (std::size_t row_index = 0; row_index < table.rows.size(); ++row_index) {
    const Row row{{table.rows[row_index].begin(), table.rows[row_index].end()}, {{index, row_index}}};
    if (passes_conditions(job, input, side, row)) side.rows.push_back(row);
  }
  side.compute_keys(input.keys, make_key_options(job, input), index);
  return side;
}

void sort_by_input_order(Relation& relation) { std::ranges::stable_sort(relation.rows, {}, &Row::input_position); }

/// A row of the first input is matched if every step finds a match; a later input's row, if it is joined to any earlier
/// row.
Relation join_chain(const Job& job, const Sides& sides) {
  Relation result = sides[0];
  std::vector<StepCounts> steps;
  for (std::size_t i = 1; i < sides.size(); ++i) {
    Sides step{result, sides[i]};
    step[0].compute_keys(job.inputs[i].chain_keys, make_key_options(job, job.inputs[0]), 0);
    Job step_job = job;
    step_job.kind = JoinKind::Anti;
    const JoinKind kind = job.inputs[i].kind.value_or(job.kind.value_or(JoinKind::Inner));
    steps.push_back({kind, step[0].rows.size(), join(step_job, step).rows.size()});
    step_job.kind = kind;
    result = join(step_job, step);
    sort_by_input_order(result);
  }
  result.steps = steps;
  result.matched.clear();
  for (const Row& row : result.rows) {
    result.matched.insert(std::next(row.origins.begin(), row.origins.size() == sides.size() ? 0 : 1),
                          row.origins.end());
  }
  return result;
}

Relation evaluate_operation(const Job& job, const Sides& sides) {
  if (job.command == Command::Group) return group(job, sides);
  if (job.command == Command::Union) return union_all(job, sides);
  if (job.is_chain()) return join_chain(job, sides);
  if (job.kind == JoinKind::Diff) return diff(job, sides);
  return job.inputs[0].asof.empty() ? join(job, sides) : asof_join(job, sides);
}

bool fails_validation(const Job& job, const Sides& sides) {
  return job.validate && ((job.validate != Cardinality::ManyToOne && has_repeated_key(job, sides[0])) ||
                          (job.validate != Cardinality::OneToMany && has_repeated_key(job, sides[1])));
}

void add_indicator(const Job& job, Relation& result) {
  result.columns.emplace_back("_source");
  for (Row& row : result.rows) {
    std::string names;
    for (const Origin& origin : row.origins) names += (names.empty() ? "" : "+") + job.inputs[origin.first].name;
    row.fields.emplace_back(names);
  }
}

Field get_selected_field(const Job& job, const std::vector<Table>& tables, const Relation& result, const Row& row,
                         const std::string& column) {
  if (result.get_column_index(column) < result.columns.size()) return result.get_field(row, column);
  for (const auto& [input, row_index] : row.origins) {
    for (std::size_t i = 0; i < tables[input].columns.size(); ++i) {
      if (job.inputs[input].name + "." + tables[input].columns[i] == column) return tables[input].rows[row_index][i];
    }
  }
  return std::nullopt;
}

/// Each selection must have a name.
void project_columns(const Job& job, const std::vector<Table>& tables, Relation& result) {
  for (Row& row : result.rows) {
    std::vector<Field> fields;
    fields.reserve(job.select.size());
    for (const Selection& selection : job.select) {
      fields.push_back(get_selected_field(job, tables, result, row, selection.column));
    }
    row.fields = fields;
  }
  result.columns.clear();
  for (const Selection& selection : job.select) result.columns.push_back(selection.name);
}

void remove_duplicate_rows(Relation& result) {
  std::set<std::vector<Field>> seen;
  std::vector<Row> kept;
  for (const Row& row : result.rows) {
    std::vector<Field> fields;
    fields.reserve(row.fields.size());
    for (const Field& field : row.fields) fields.emplace_back(field.value_or(""));
    if (seen.insert(fields).second) kept.push_back(row);
  }
  result.rows = kept;
}

void sort_by(const SortColumn& by, const Job& job, Relation& result) {
  const KeyOptions rules{.nulls = job.inputs[0].read.nulls, .numeric = true, .dates = true, .is_sort_key = true};
  for (Row& row : result.rows) row.key = {make_key_part(result.get_field(row, by.column).value_or(job.fill), rules)};
  std::ranges::stable_sort(result.rows, [&](const Row& a, const Row& b) {
    return by.descending && a.key[0].kind == b.key[0].kind ? b.key < a.key : a.key < b.key;
  });
}

void apply_output_options(const Job& job, const std::vector<Table>& tables, Relation& result) {
  if (job.order == Order::Input) sort_by_input_order(result);
  if (job.indicator) add_indicator(job, result);
  if (!job.select.empty()) project_columns(job, tables, result);
  if (job.distinct && job.inputs[0].keys.empty()) remove_duplicate_rows(result);
  for (auto by = job.sort.rbegin(); by != job.sort.rend(); ++by) sort_by(*by, job, result);
  if (job.limit && *job.limit < result.rows.size()) result.rows.resize(*job.limit);
}

std::string format_csv(const Relation& relation, const std::string& delimiter, const std::string& fill, bool header) {
  std::string text = header ? format_csv_row(relation.columns, delimiter) + "\n" : "";
  for (const Row& row : relation.rows) {
    std::vector<std::string> fields;
    fields.reserve(row.fields.size());
    for (const Field& field : row.fields) fields.push_back(field.value_or(fill));
    text += format_csv_row(fields, delimiter) + "\n";
  }
  return text;
}

void record_input_counts(const Input& input, const Table& table, Relation side, const Relation& result,
                         ExpectedResult& expected) {
  const std::size_t used = side.rows.size();
  const std::size_t keys = side.keys.empty() ? 0 : std::ranges::count_if(collect_keys({side}), is_non_null_key);
  const std::size_t matched =
      std::erase_if(side.rows, [&](const Row& row) { return result.matched.contains(*row.origins.begin()); });
  expected.counts.push_back(
      {table.rows.size() + table.rejected, matched, table.rows.size() - used, table.rejected, keys});
  if (!input.unmatched_path.empty()) expected.files[input.unmatched_path] = format_csv(side, ",", "", true);
}

}  // namespace

KeyOptions make_key_options(const Job& job, const Input& input) {
  return {.nulls = input.read.nulls,
          .integers = job.order != Order::Bytes,
          .numeric = job.numeric,
          .ignore_case = job.ignore_case,
          .ignore_width = job.ignore_width,
          .ignore_accents = job.ignore_accents,
          .ignore_punctuation = job.ignore_punctuation,
          .dates = input.dates != DateOrder::None,
          .month_first = input.dates == DateOrder::Mdy};
}

std::size_t Relation::get_column_index(const std::string& column) const {
  return std::ranges::find(columns, column) - columns.begin();
}

void Relation::compute_keys(const std::vector<std::string>& key_columns, const KeyOptions& rules, std::size_t side) {
  keys = key_columns;
  std::size_t row_index = 0;
  for (Row& row : rows) {
    row.input_position = {side, row_index++};
    row.key.clear();
    for (const std::string& column : keys) row.key.push_back(make_key_part(get_field(row, column).value_or(""), rules));
  }
}

std::set<Key> collect_keys(const Sides& sides) {
  std::set<Key> keys;
  for (const Relation& side : sides) {
    for (const Row& row : side.rows) keys.insert(row.key);
  }
  return keys;
}

Rows find_rows(const Relation& side, const Key& key) {
  Rows rows;
  for (const Row& row : side.rows) {
    if (row.key == key) rows.push_back(&row);
  }
  return rows;
}

bool has_repeated_key(const Job& job, const Relation& side) {
  return std::ranges::any_of(side.rows, [&](const Row& row) {
    return (is_non_null_key(row.key) || job.match_nulls || job.kind == JoinKind::Diff) &&
           find_rows(side, row.key).size() > 1;
  });
}

std::string format_csv_row(const std::vector<std::string>& fields, const std::string& delimiter, bool quote_all) {
  const bool is_blank = std::ranges::all_of(
      fields, [&](const std::string& field) { return trim(field).empty() && !field.contains(delimiter); });
  std::string text;
  for (const std::string& field : fields) {
    if (&field != fields.data()) text += delimiter;
    if (!quote_all && field.find_first_of("\"\r\n") == std::string::npos &&
        field.find(delimiter) == std::string::npos && !(is_blank && &field == fields.data())) {
      text += field;
      continue;
    }
    text += '"';
    for (const char c : field) text.append(c == '"' ? 2 : 1, c);
    text += '"';
  }
  return text;
}

ExpectedResult evaluate_job(const Job& job, const std::vector<Table>& tables) {
  Sides sides;
  for (const Table& table : tables) sides.push_back(scan_input(job, table, sides.size()));
  Relation result = evaluate_operation(job, sides);
  apply_output_options(job, tables, result);
  if (result.failed_check || fails_validation(job, sides) || result.rows.size() > job.fail_above_rows.value_or(-1)) {
    return {.status = 3};
  }
  ExpectedResult expected;
  expected.steps = result.steps;
  for (const Row& row : result.rows) expected.rows.push_back(row.fields);
  expected.files[job.output.path] =
      format_csv(result, job.output.delimiter.value_or(","), job.fill, job.output.header.value_or(true));
  for (std::size_t i = 0; i < sides.size(); ++i)
    record_input_counts(job.inputs[i], tables[i], sides[i], result, expected);
  return expected;
}

}  // namespace tenon::oracle
