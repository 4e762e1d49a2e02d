// Splits nested values into the levels and values of their leaf columns (Dremel's record shredding). The input is the
// JSON text that field_reader makes for a field of the same type, so the schema directs the parse and no tree is built.
#pragma once

#include "host/io/formats/csv_splitter.hpp"
#include "host/io/formats/parquet/value_encoder.hpp"

namespace tenon::io {

struct LeafValues {
  Buffer<std::uint16_t> definition_levels;
  Buffer<std::uint16_t> repetition_levels;
  Buffer<char> bytes;  // the non-null values, PLAIN-encoded
};

/// Overwrites `leaves` with one element per leaf of `column`. An empty element of `values` is a null.
void shred_values(const ColumnEncoder& column, const StridedColumn& values, std::vector<LeafValues>& leaves);

}  // namespace tenon::io
