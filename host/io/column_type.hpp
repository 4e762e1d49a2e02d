// The data type that a source format records for a column. Field values are always text; the type describes that text.
#pragma once

#include <algorithm>
#include <cstdint>
#include <string>

namespace tenon {

enum class ColumnKind : std::uint8_t {
  Untyped,  // delimited text or JSON strings, whose type can only be inferred from the values
  Null,     // no values
  String,   // includes nested Parquet values, as JSON text
  Boolean,
  Integer,
  Decimal,  // fixed-point
  Number,   // floating-point, or of a format with one numeric type
  Date,     // dates and timestamps
  Time,     // times of day and durations
  Mixed,    // values of several kinds
};

inline bool is_numeric_kind(ColumnKind kind) { return kind >= ColumnKind::Integer && kind <= ColumnKind::Number; }

/// Returns the kind of a column that has the values of both `a` and `b`.
inline ColumnKind merge_column_kinds(ColumnKind a, ColumnKind b) {
  using enum ColumnKind;
  if (a == b || b == Null) return a;
  if (a == Null) return b;
  if (a == Untyped || b == Untyped) return Untyped;
  return is_numeric_kind(a) && is_numeric_kind(b) ? std::max(a, b) : Mixed;
}

struct ColumnType {
  ColumnKind kind = ColumnKind::Untyped;
  std::string parquet_schema;        // the exact type, as a serialized io::ParquetType; empty if it is unknown
  bool has_escaped_strings = false;  // see host/io/formats/string_escape.hpp

  /// Returns whether numbers and dates are in canonical form (`-1234.5`, `4.4E+17`, ISO 8601), and so never ambiguous.
  bool is_typed() const { return kind > ColumnKind::String; }

  /// Widens the type so that it also describes the values of `other`.
  void merge(const ColumnType& other) {
    if (kind == ColumnKind::Null) {
      parquet_schema = other.parquet_schema;
    } else if (other.kind != ColumnKind::Null && other.parquet_schema != parquet_schema) {
      parquet_schema.clear();
    }
    kind = merge_column_kinds(kind, other.kind);
    has_escaped_strings |= other.has_escaped_strings;
  }

  bool operator==(const ColumnType&) const = default;
};

}  // namespace tenon
