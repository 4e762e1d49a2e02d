#include <algorithm>

#include "tests/engine/oracle/relation.hpp"

namespace tenon::oracle {
namespace {

/// Keeps the first of the values whose keys are equal, and drops those whose key is null.
std::vector<std::string> remove_duplicates(const std::vector<std::string>& values, const KeyOptions& options) {
  std::set<KeyPart> seen{KeyPart{}};
  std::vector<std::string> kept;
  for (const std::string& value : values) {
    if (seen.insert(make_key_part(value, options)).second) kept.push_back(value);
  }
  return kept;
}

std::string join_values(const std::vector<std::string>& values) {
  std::string text;
  for (const std::string& value : values) text += (text.empty() ? "" : ";") + value;
  return text;
}

std::string compute_aggregate(const Aggregate& aggregate, const KeyOptions& options, const Relation& side,
                              const Rows& rows) {
  if (aggregate.kind == AggregateKind::RowCount) return std::to_string(rows.size());
  std::vector<std::string> values;
  for (const Row* row : rows) {
    const std::string& field = *side.get_field(*row, aggregate.column);
    if (!is_null(field, options.nulls) && !is_null_word(field)) values.push_back(field);
  }
  if (values.empty() && aggregate.kind != AggregateKind::CountDistinct) return "";
  switch (aggregate.kind) {
    case AggregateKind::Sum: return format_sum(values);
    case AggregateKind::Mean: return format_mean(values);
    case AggregateKind::Min: return *std::ranges::min_element(values, {}, parse_ordering_value);
    case AggregateKind::Max: return *std::ranges::max_element(values, {}, parse_ordering_value);
    case AggregateKind::First: return values.front();
    case AggregateKind::Last: return values.back();
    case AggregateKind::List: return join_values(values);
    case AggregateKind::ListDistinct: return join_values(remove_duplicates(values, options));
    default: return std::to_string(remove_duplicates(values, options).size());
  }
}

void group_key(const Job& job, const Sides& sides, const Key& key, Relation& result) {
  Row row{.key = key};
  std::vector<Field> aggregate_values;
  std::size_t input_count = 0;
  for (std::size_t i = 0; i < sides.size(); ++i) {
    const Rows rows = find_rows(sides[i], key);
    const bool is_null_padded = rows.empty() && !key.empty();
    if (is_null_padded && (job.kind == JoinKind::Inner || (i == 0 && job.kind == JoinKind::Left))) return;
    if (!rows.empty() && input_count++ == 0) {
      row.input_position = rows[0]->input_position;
      for (const std::string& column : sides[i].keys) row.fields.push_back(sides[i].get_field(*rows[0], column));
    }
    for (const Row* member : rows) row.origins.insert(*member->origins.begin());
    for (const Aggregate& aggregate : job.aggregates) {
      if (aggregate.input.value_or(i) != i) continue;
      const bool counts = aggregate.kind == AggregateKind::RowCount || aggregate.kind == AggregateKind::CountDistinct;
      aggregate_values.push_back(
          is_null_padded || (rows.empty() && !counts)
              ? Field{}
              : compute_aggregate(aggregate, make_key_options(job, job.inputs[i]), sides[i], rows));
    }
  }
  row.fields.insert(row.fields.end(), aggregate_values.begin(), aggregate_values.end());
  if (input_count > 1 || sides.size() == 1) result.matched.insert(row.origins.begin(), row.origins.end());
  result.rows.push_back(row);
}

}  // namespace

/// Each aggregate must have a name and, when there are several inputs, an input.
Relation group(const Job& job, const Sides& sides) {
  Relation result{.columns = sides[0].keys};
  for (std::size_t i = 0; i < sides.size(); ++i) {
    for (const Aggregate& aggregate : job.aggregates) {
      if (aggregate.input.value_or(i) == i) result.columns.push_back(aggregate.name);
    }
  }
  for (const Key& key : sides[0].keys.empty() ? std::set<Key>{{}} : collect_keys(sides))
    group_key(job, sides, key, result);
  return result;
}

Relation union_all(const Job& job, const Sides& sides) {
  Relation result;
  for (const Relation& side : sides)
    result.columns.insert(result.columns.end(), side.columns.begin(), side.columns.end());
  result.columns = remove_duplicates(result.columns, {});
  for (const Key& key : collect_keys(sides)) {
    const bool only_first = job.distinct && !key.empty() && (is_non_null_key(key) || job.match_nulls);
    std::size_t seen = 0;
    for (const Relation& side : sides) {
      for (const Row* row : find_rows(side, key)) {
        result.matched.insert(*row->origins.begin());
        if (seen++ > 0 && only_first) continue;
        Row& aligned = result.rows.emplace_back(Row{{}, row->origins, key, row->input_position});
        for (const std::string& column : result.columns) {
          aligned.fields.push_back(side.get_column_index(column) < side.columns.size() ? side.get_field(*row, column)
                                                                                       : Field{});
        }
      }
    }
  }
  return result;
}

}  // namespace tenon::oracle
