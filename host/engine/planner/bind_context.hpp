// What the binders of the job's core operation share.
#pragma once

#include <deque>

#include "host/engine/planner/input_binder.hpp"
#include "host/engine/planner/value_binder.hpp"

namespace tenon {

struct BindContext {
  BindContext(const Job& bound_job, const Tables& tables)
      : job(bound_job), input_names(get_input_names(job)), values(job, tables) {
    for (std::size_t input = 0; input < tables.size(); ++input) inputs.emplace_back(job, input, *tables[input]);
  }

  std::uint32_t get_input_count() const { return static_cast<std::uint32_t>(inputs.size()); }

  /// The --indicator column: the names of those inputs in a row that have qualified columns in `schema`.
  OutputColumn make_source_indicator(const Schema& schema) const {
    OutputColumn indicator{OutputOpcode::SourceIndicator};
    for (std::uint32_t input = 0; input < schema.qualified_columns.size(); ++input) {
      if (schema.qualified_columns[input].empty()) continue;
      indicator.refs.push_back({input});
      indicator.details.edit().names.push_back(input_names[input]);
    }
    return indicator;
  }

  const Job& job;
  std::vector<std::string> input_names;
  std::deque<InputBinder> inputs;
  ValueBinder values;
  std::vector<Message> warnings;
};

/// A core operation with the columns that it offers.
struct BoundRelation {
  LogicalNode node;
  Schema schema;
};

BoundRelation bind_join(BindContext& context);
BoundRelation bind_chain(BindContext& context);
BoundRelation bind_aggregate(BindContext& context);
BoundRelation bind_union(BindContext& context);

/// The column of its input that a bound key reads.
inline std::uint32_t get_key_column(const KeyExpression& key) { return key.source.refs[0].column; }

/// Per column of `table`, whether it is in `key`.
inline std::vector<bool> flag_key_columns(const Table& table, const KeyExpressions& key) {
  std::vector<bool> is_key(table.columns.size());
  for (const KeyExpression& column : key) is_key[get_key_column(column)] = true;
  return is_key;
}

}  // namespace tenon
