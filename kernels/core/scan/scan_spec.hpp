// The scan of one file: its projection, key, pushed-down filters and type checks.
#pragma once

#include "kernels/core/row/normalized_key.hpp"
#include "kernels/core/scan/type_check.hpp"

namespace tenon {

/// Column indexes below ScanSpec::column_count are the file's fields, higher ones are constants, and this one is the
/// row id.
inline constexpr std::uint32_t kRowIdColumn = 0xFFFFFFFF;

/// Column kFirstNormalizedColumn + i is the normalized key that ScanSpec::normalized_columns[i] gives. It can only be
/// copied, as a field group of its own, so that a reducer can compare values without a normalizer.
inline constexpr std::uint32_t kFirstNormalizedColumn = 0x80000000;

/// A row id is the row's line number in its table, counted across all files, with the stage's input index above these
/// bits.
inline constexpr unsigned kRowIdLineBits = 40;

/// Adjacent columns that are copied into the encoded row.
struct ColumnCopyRange {
  std::uint32_t first = 0;
  std::uint32_t count = 1;
  bool starts_field_group = false;
  bool is_key_field = false;         // as in FieldGroupRange
  bool is_group_per_column = false;  // each column after the first starts a field group
};

struct Filter {
  enum class Test : std::uint8_t { Equal, Unequal, Contains };

  KeyColumnSpec key;               // the column, and for Equal and Unequal how it is normalized
  std::uint32_t column_count = 1;  // Contains passes if any of this many columns matches
  OffsetRange text;  // for Contains, the substring; else normalized keys, each after its 32-bit size. Equal means any
  Test test = Test::Equal;
};

enum class AsofRole : std::uint8_t {
  None,
  Left,   // the key ends in a zero AsofValue, which keeps file order; the first field group is the row's AsofValue
  Right,  // the key ends in the row's AsofValue
};

struct ScanSpec {
  Dialect dialect;
  std::uint32_t column_count = 0;
  std::uint32_t input = 0;
  std::uint32_t row_id_input =
      0;  // input index in row ids; 0, which shortens them, unless they must identify the input
  std::uint32_t field_group_count = 0;
  std::uint32_t max_row_bytes = 0;
  char stored_delimiter = ',';
  std::uint32_t trailing_field_count = 0;  // empty fields allowed beyond `column_count`
  bool pad_short = true;
  bool skip_ragged = false;
  bool skip_invalid = false;  // a row with an invalid value is rejected, and does not fail the job
  bool is_trusted = false;    // written by an earlier stage: has no blank, header or malformed row
  AsofRole asof = AsofRole::None;
  OffsetRange header;

  ByteSpan text;
  Span<const OffsetRange> constants;
  Span<const KeyColumnSpec> key;
  Span<const KeyColumnSpec> normalized_columns;
  Span<const ColumnCopyRange> copies;
  Span<const Filter> filters;
  Span<const TypeCheck> checks;          // with an as-of role, the first is the as-of column
  Span<const std::uint64_t> skip_lines;  // one bit per line of the table, or empty

  template <class Visitor>
  void visit_spans(Visitor&& visit) {
    visit(text), visit(constants), visit(key), visit(copies), visit(filters), visit(checks), visit(skip_lines);
    visit(normalized_columns);
  }
};

/// Returns true if `column` is a field of the row, and not a constant. A reader that declares kHasAllColumns is never
/// asked for a constant.
template <class FieldReader>
TENON_INLINE bool is_field_column(const ScanSpec& spec, std::uint32_t column) {
  return requires { FieldReader::kHasAllColumns; } || column < spec.column_count;
}

template <class FieldReader>
TENON_INLINE Field get_column_field(const ScanSpec& spec, FieldReader& fields, std::uint32_t column) {
  return is_field_column<FieldReader>(spec, column) ? fields.get_field(column)
                                                    : Field{spec.text[spec.constants[column - spec.column_count]]};
}

}  // namespace tenon
