// The resolved type of a workbook or Parquet column, and the reading of its fields with the engine's value parser.
#pragma once

#include <memory>

#include "host/io/output_schema.hpp"
#include "kernels/common/buffer.hpp"

namespace tenon::io {

/// A field that was parsed as a number.
struct NumberField {
  ParseStatus status = ParseStatus::Malformed;
  Decimal value;  // if `status` is Value or OtherCurrency
  NumberText parts;
  std::string_view prefix;  // the text before the mantissa
  std::string_view suffix;  // the text after it, including any exponent

  /// Returns whether the field is a well-formed number, even one that Decimal cannot hold.
  bool is_number() const { return status < ParseStatus::Null; }

  /// Returns whether the text is already in the form that value_decoding.hpp reads, such as `-12.5` or `4.4E+17`.
  bool is_canonical() const;

  bool has_leading_zero() const { return parts.integer_digits > 1 && parts.mantissa[0] == '0'; }
  bool is_integer_text() const { return parts.decimals == 0 && parts.exponent == 0; }

  /// Returns the number of digits from the first that is not zero to the last that is written.
  int count_significant_digits() const;

  /// Requires is_canonical(), or a `value`.
  void put_canonical(Writer& out, ByteSpan text) const;
};

/// Each `text` is trimmed, and followed by kPadding readable bytes.
struct TypedColumn {
  std::string name;
  ColumnKind kind = ColumnKind::String;  // Mixed only in a workbook, where each cell then has its own type
  ParseOptions parse_options;
  std::vector<std::string> nulls;

  /// Any spelling of a value is converted. Otherwise only one that cannot be a code, and that a workbook can display.
  bool is_lenient = false;
  bool is_computed = false;

  std::string parquet_schema;        // a serialized ParquetType
  bool needs_normalization = false;  // some field is not in canonical form
  std::size_t display_width = 0;     // of the widest field, in character cells

  bool is_null(ByteSpan text) const;
  NumberField parse_number(ByteSpan text) const;

  /// Appends `text` in the canonical form of `kind`, or nothing for a null. Requires a value of that kind.
  void put_canonical(Writer& out, ByteSpan text) const;
};

/// Counts a character of three or more bytes as two cells, which is right for East Asian scripts.
inline std::size_t estimate_display_width(ByteSpan text) {
  std::size_t width = 0;
  for (const char c : text) width += (to_byte(c) & 0xC0) == 0x80 ? 0 : to_byte(c) >= 0xE0 ? 2 : 1;
  return width;
}

/// Complete only when the first block reaches a format's writer.
using TypedColumns = std::shared_ptr<const std::vector<TypedColumn>>;

}  // namespace tenon::io
