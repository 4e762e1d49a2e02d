// Converts the canonical text of a value to the PLAIN encoding of a Parquet type.
#pragma once

#include <functional>
#include <span>

#include "host/io/formats/parquet/nested_layout.hpp"
#include "host/io/formats/parquet_type.hpp"
#include "kernels/common/buffer.hpp"

namespace tenon::io {

/// Reports that the type of `column` cannot hold the value `text`.
[[noreturn]] void throw_value_error(const std::string& column, std::string_view text);

struct LeafEncoder {
  /// Appends one value. A boolean takes one byte. Throws if the type cannot hold it.
  std::function<void(Writer&, std::string_view)> put_value;
  bool is_verbatim = false;  // the encoding is the text with a length prefix
  bool is_boolean = false;
  int max_definition_level = 0;
  int max_repetition_level = 0;
};

/// A top-level field and an encoder for each of its leaves.
struct ColumnEncoder {
  const parquet::schema::Node* node = nullptr;
  std::vector<LeafEncoder> leaves;

  bool supports_dictionary() const { return !is_nested(*node) && !leaves[0].is_boolean; }
};

/// `schema` was made from `fields`, and must outlive the result.
std::vector<ColumnEncoder> make_column_encoders(const parquet::SchemaDescriptor& schema,
                                                std::span<const ParquetType> fields, bool has_escaped_strings);

}  // namespace tenon::io
