#include <algorithm>

#include "tests/engine/oracle/relation.hpp"

namespace tenon::oracle {
namespace {

/// One row per side; null for a null-padded side.
using RowTuple = Rows;

bool is_key(const Relation& side, const std::string& column) { return std::ranges::count(side.keys, column) != 0; }

Relation make_join_schema(const Sides& sides) {
  Relation result{.columns = sides[0].columns};
  for (std::size_t i = 1; i < sides.size(); ++i) {
    for (const std::string& column : sides[i].columns) {
      const bool is_name_used = result.get_column_index(column) < result.columns.size();
      if (!is_key(sides[i], column)) result.columns.push_back(is_name_used ? column + "_" + sides[i].name : column);
    }
  }
  return result;
}

Row combine_rows(const Sides& sides, const RowTuple& tuple) {
  const std::size_t first = std::ranges::find_if(tuple, [](const Row* row) { return row != nullptr; }) - tuple.begin();
  Row row{.key = tuple[first]->key, .input_position = tuple[first]->input_position};
  for (std::size_t i = 0; i < sides.size(); ++i) {
    if (tuple[i] != nullptr) row.origins.insert(tuple[i]->origins.begin(), tuple[i]->origins.end());
    for (const std::string& column : sides[i].columns) {
      if (i == 0 || !is_key(sides[i], column))
        row.fields.push_back(tuple[i] ? sides[i].get_field(*tuple[i], column) : Field{});
    }
  }
  for (std::size_t part = 0; part < sides[0].keys.size(); ++part) {
    row.fields[sides[0].get_column_index(sides[0].keys[part])] =
        sides[first].get_field(*tuple[first], sides[first].keys[part]);
  }
  return row;
}

/// Returns true if the rows of `tuple` count as matched for the join type `kind`.
bool is_match(JoinKind kind, const RowTuple& tuple) {
  const auto null_count = std::ranges::count(tuple, nullptr);
  if (null_count + 2 > std::ssize(tuple)) return false;
  if (kind == JoinKind::Left || kind == JoinKind::Anti) return tuple.front() != nullptr;
  if (kind == JoinKind::Right) return tuple.back() != nullptr;
  return kind == JoinKind::Full || null_count == 0;
}

std::vector<RowTuple> pair_by_position(const std::vector<Rows>& runs) {
  std::vector<RowTuple> all;
  for (std::size_t side = 0; side < runs.size(); ++side) {
    all.resize(std::max(all.size(), runs[side].size()), RowTuple(runs.size()));
    for (std::size_t nth = 0; nth < runs[side].size(); ++nth) all[nth][side] = runs[side][nth];
  }
  return all;
}

std::vector<RowTuple> enumerate_tuples(std::vector<Rows> runs, DuplicateMatchPolicy multiple) {
  if (multiple == DuplicateMatchPolicy::Pair) return pair_by_position(runs);
  std::vector<RowTuple> all(1);
  for (Rows& run : runs) {
    if (run.empty()) run = {nullptr};
    if (&run != runs.data() && multiple != DuplicateMatchPolicy::All)
      run = {multiple == DuplicateMatchPolicy::First ? run.front() : run.back()};
    std::vector<RowTuple> longer;
    for (const RowTuple& tuple : all) {
      for (const Row* row : run) longer.emplace_back(tuple).push_back(row);
    }
    all = longer;
  }
  return all;
}

bool is_preserved_side(JoinKind kind, std::size_t side, std::size_t sides) {
  return kind == JoinKind::Full || (side == 0 && (kind == JoinKind::Left || kind == JoinKind::Anti)) ||
         (side + 1 == sides && kind == JoinKind::Right);
}

void join_key(const Job& job, const Sides& sides, const Key& key, Relation& result) {
  const JoinKind kind = job.kind.value_or(JoinKind::Inner);
  std::vector<Rows> runs;
  for (const Relation& side : sides) runs.push_back(find_rows(side, key));
  std::set<const Row*> matched_rows;
  for (const RowTuple& tuple : enumerate_tuples(runs, job.multiple)) {
    if (!(is_non_null_key(key) || job.match_nulls) || !is_match(kind, tuple)) continue;
    const Row row = combine_rows(sides, tuple);
    result.matched.insert(row.origins.begin(), row.origins.end());
    if (kind == JoinKind::Semi && !matched_rows.contains(tuple[0])) result.rows.push_back(*tuple[0]);
    if (kind != JoinKind::Semi && kind != JoinKind::Anti) result.rows.push_back(row);
    matched_rows.insert(tuple.begin(), tuple.end());
  }
  for (std::size_t side = 0; side < sides.size(); ++side) {
    for (const Row* row : runs[side]) {
      if (matched_rows.contains(row) || !is_preserved_side(kind, side, sides.size())) continue;
      RowTuple padded_tuple(sides.size());
      padded_tuple[side] = row;
      result.rows.push_back(kind == JoinKind::Anti ? *row : combine_rows(sides, padded_tuple));
    }
  }
}

std::optional<Int128> get_asof_value(const Job& job, const Sides& sides, std::size_t side, const Row& row) {
  const std::string& cell = *sides[side].get_field(row, job.inputs[side].asof);
  return is_null(cell, job.inputs[side].read.nulls) ? std::optional<Int128>() : parse_ordering_value(cell);
}

const Row* find_asof_match(const Job& job, const Sides& sides, const Row& left) {
  const std::optional<Int128> left_value = get_asof_value(job, sides, 0, left);
  if (!left_value || !(is_non_null_key(left.key) || job.match_nulls)) return nullptr;
  const Row* best = nullptr;
  for (const Row* right : find_rows(sides[1], left.key)) {
    const std::optional<Int128> right_value = get_asof_value(job, sides, 1, *right);
    if (!right_value || *right_value > *left_value ||
        (job.tolerance && *left_value - *right_value > parse_ordering_value(*job.tolerance)))
      continue;
    if (best == nullptr || *right_value >= *get_asof_value(job, sides, 1, *best)) best = right;
  }
  return best;
}

/// Compares as keys if the job has an option that --diff applies, and else exactly.
bool is_same_value(const Job& job, const std::string& before, const std::string& after) {
  const auto make_value = [&](const std::string& field, const Input& input) {
    KeyOptions options = make_key_options(job, input);
    options.ignore_width = options.ignore_accents = options.ignore_punctuation = false;
    return make_key_part(field, options);
  };
  const auto has_option = [](const Input& in) { return in.dates != DateOrder::None || !in.read.nulls.empty(); };
  if (!job.ignore_case && !job.numeric && std::ranges::none_of(job.inputs, has_option)) return before == after;
  return make_value(before, job.inputs[0]) == make_value(after, job.inputs[1]);
}

}  // namespace

Relation join(const Job& job, const Sides& sides) {
  Relation result = make_join_schema(sides);
  if (job.kind == JoinKind::Semi || job.kind == JoinKind::Anti) result.columns = sides[0].columns;
  for (const Key& key : collect_keys(sides)) join_key(job, sides, key, result);
  return result;
}

Relation asof_join(const Job& job, const Sides& sides) {
  Relation result = make_join_schema(sides);
  for (const Key& key : collect_keys(sides)) {
    for (const Row* left : find_rows(sides[0], key)) {
      const Row* right = find_asof_match(job, sides, *left);
      const Row row = combine_rows(sides, {left, right});
      if (right != nullptr) result.matched.insert(row.origins.begin(), row.origins.end());
      if (right != nullptr || job.kind != JoinKind::Inner) result.rows.push_back(row);
    }
  }
  return result;
}

Relation diff(const Job& job, const Sides& sides) {
  Relation result{.columns = sides[0].columns};
  result.columns.insert(result.columns.end(), {"_change", "_columns"});
  result.failed_check = has_repeated_key(job, sides[0]) || has_repeated_key(job, sides[1]);
  const auto add = [&](const Row* before, const Row* after) {
    Row row = combine_rows(sides, {before, after});
    if (before && after) result.matched.insert(row.origins.begin(), row.origins.end());
    std::string changed;
    row.fields.clear();
    for (const std::string& column : sides[0].columns) {
      row.fields.push_back(after ? sides[1].get_field(*after, column) : sides[0].get_field(*before, column));
      if (!before || is_key(sides[0], column) || std::ranges::contains(job.ignore_columns, column)) continue;
      if (!after || is_same_value(job, *sides[0].get_field(*before, column), *row.fields.back())) continue;
      changed += (changed.empty() ? "" : ";") + column;
    }
    row.fields.insert(row.fields.end(), {!before ? "added" : !after ? "removed" : "changed", changed});
    if (!before || !after || !changed.empty()) result.rows.push_back(row);
  };
  for (const Key& key : collect_keys(sides)) {
    const Rows before = find_rows(sides[0], key);
    const Rows after = find_rows(sides[1], key);
    if (!before.empty() && !after.empty()) {
      add(before[0], after[0]);
      continue;
    }
    for (const Row* row : before) add(row, nullptr);
    for (const Row* row : after) add(nullptr, row);
  }
  return result;
}

}  // namespace tenon::oracle
