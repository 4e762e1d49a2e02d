// What an output is told about its columns. Workbook and Parquet outputs derive their column types from it.
#pragma once

#include <string>
#include <vector>

#include "host/io/column_type.hpp"
#include "kernels/common/format_inference.hpp"

namespace tenon {

struct OutputColumnSpec {
  std::string name;
  ColumnType type;                 // of its sources, or of the aggregate that computes it
  bool is_computed = false;        // an untyped one, such as a maximum, is still a number or a date
  FormatOptions format;            // how its source writes numbers and dates
  std::vector<std::string> nulls;  // its source's --null spellings

  /// Widens `type` for a constant, such as that of --fill, that may stand in the column.
  void add_constant(std::string_view value);

  bool operator==(const OutputColumnSpec&) const = default;
};

struct OutputSchema {
  std::vector<OutputColumnSpec> columns;

  /// Other processes write further parts of the same table, so a Parquet type must not depend on the values.
  bool is_distributed = false;

  bool has_escaped_strings() const {
    return std::ranges::any_of(columns, [](const OutputColumnSpec& column) { return column.type.has_escaped_strings; });
  }
};

}  // namespace tenon
