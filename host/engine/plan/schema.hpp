// The named columns of a relation.
#pragma once

#include <optional>
#include <ranges>

#include "host/engine/plan/output_column.hpp"
#include "host/io/output_schema.hpp"

namespace tenon {

struct Column {
  std::string name;
  OutputColumn output;
  std::optional<std::size_t> input;  // the job input that supplies it; unset if several or none do
  bool is_key = false;
  CopyOnWrite<ValueFormat> value_format;      // how its fields are parsed when it is used as a key
  CopyOnWrite<OutputColumnSpec> output_spec;  // its type in a typed output; the name is left empty
};

/// Identifies the input row that a result row was made from.
struct RowIdColumn {
  OutputColumn output;
  std::optional<std::size_t> input;  // unset if the row id itself encodes the input
};

struct Schema {
  std::vector<Column> columns;
  std::vector<std::vector<Column>> qualified_columns;  // per input: the columns that INPUT.COLUMN can name
  std::vector<RowIdColumn> row_ids;

  /// Calls `callback` with the expression of each column, qualified column and row id, in that order.
  template <class Callback>
  void for_each_output(this auto& self, Callback&& callback) {
    for (auto& column : self.columns) callback(column.output);
    for (auto& input : self.qualified_columns) {
      for (auto& column : input) callback(column.output);
    }
    for (auto& row_id : self.row_ids) callback(row_id.output);
  }
};

inline std::vector<std::string> get_column_names(const std::vector<Column>& columns) {
  return {std::from_range, columns | std::views::transform(&Column::name)};
}

inline std::vector<OutputColumn> get_column_outputs(const std::vector<Column>& columns) {
  return {std::from_range, columns | std::views::transform(&Column::output)};
}

/// The row id of `input`. It is empty, whatever the job's fill text, in a row where that input has no match.
inline OutputColumn make_row_id_output(std::uint32_t input) {
  return {.refs = {{input, kRowIdColumn}}, .details = OutputColumn::Details{.fill = ""}};
}

/// The row id of the first of `input_count` inputs that is in the row. `opcode` is Coalesce or UnionColumn.
inline OutputColumn make_first_row_id_output(OutputOpcode opcode, std::uint32_t input_count) {
  OutputColumn output{.kind = opcode, .details = OutputColumn::Details{.fill = ""}};
  for (std::uint32_t input = 0; input < input_count; ++input) output.refs.push_back({input, kRowIdColumn});
  return output;
}

}  // namespace tenon
