// Reads one top-level field of a row group as CSV fields. A list, map or struct becomes JSON text.
#pragma once

#include <parquet/file_reader.h>

#include "host/io/formats/parquet/nested_layout.hpp"
#include "host/io/formats/parquet/parquet.hpp"

namespace tenon::io {

/// A top-level field and a reader for each of its leaf columns, which are adjacent in the file.
struct FieldPlan {
  const parquet::schema::Node* node = nullptr;
  int first_column = 0;
  std::vector<ReadValuesFunction> read_leaves;
};

/// Overwrites the TextColumn with the field's next `row_count` values.
using ReadFieldFunction = std::function<void(std::size_t row_count, TextColumn&)>;

/// `plan` must outlive the result.
ReadFieldFunction open_field(const FieldPlan& plan, parquet::RowGroupReader& group);

}  // namespace tenon::io
