// The oracle's intermediate relations.
#pragma once

#include <set>

#include "tests/engine/oracle/oracle.hpp"
#include "tests/engine/oracle/values.hpp"

namespace tenon::oracle {

using Field = std::optional<std::string>;
using Origin = std::pair<std::size_t, std::size_t>;  // input index and row index

struct Row {
  std::vector<Field> fields;
  std::set<Origin> origins;
  Key key;
  Origin input_position;  // for --order input: the first side that contributes a row, and that row's index
};

struct Relation {
  std::string name;
  std::vector<std::string> columns;
  std::vector<std::string> keys;
  std::vector<Row> rows;
  std::set<Origin> matched;
  bool failed_check = false;
  std::vector<StepCounts> steps;

  /// Returns columns.size() if there is no such column.
  std::size_t get_column_index(const std::string& column) const;
  const Field& get_field(const Row& row, const std::string& column) const {
    return row.fields.at(get_column_index(column));
  }

  /// Sets each row's `key` and `input_position`.
  void compute_keys(const std::vector<std::string>& key_columns, const KeyOptions& rules, std::size_t side);
};

using Sides = std::vector<Relation>;
using Rows = std::vector<const Row*>;

KeyOptions make_key_options(const Job& job, const Input& input);

/// Returns the distinct keys of all sides, sorted.
std::set<Key> collect_keys(const Sides& sides);
Rows find_rows(const Relation& side, const Key& key);
bool has_repeated_key(const Job& job, const Relation& side);

// Each operator returns its rows in key order.
Relation join(const Job& job, const Sides& sides);
Relation asof_join(const Job& job, const Sides& sides);
Relation diff(const Job& job, const Sides& sides);
Relation group(const Job& job, const Sides& sides);
Relation union_all(const Job& job, const Sides& sides);

}  // namespace tenon::oracle
