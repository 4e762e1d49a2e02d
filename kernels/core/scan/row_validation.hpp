// Validates a row and evaluates the pushed-down filters on it. `FieldReader` has the interface of ScalarFieldReader.
#pragma once

#include "kernels/core/scan/row_filter.hpp"

namespace tenon {

struct Row {
  ByteSpan text;
  std::uint64_t line = 0;  // 1-based line number in its table
};

/// Returns the quoting issues of one field. `open` tracks a quote that opened inside an earlier field of the row.
TENON_HOST_DEVICE inline RowIssueMask validate_field_quotes(const Dialect& dialect, ByteSpan raw, bool& open) {
  if (raw.empty()) return 0;
  if (dialect.is_quote(raw[0])) {
    bool has_escapes = false;
    if (is_closed_at(raw, find_closing_quote(dialect, raw, has_escapes))) return 0;
    return to_issue_mask(count_lines(raw) > 0 ? kTextAfterMultilineQuote : kTextAfterQuote);
  }
  const bool was_open = open;
  std::uint32_t quotes = 0;
  for (std::size_t offset = 1; offset < raw.size; ++offset) {
    if (!dialect.is_quote(raw[offset]) || dialect.is_escape(raw[offset - 1])) continue;
    const bool precedes_text = offset + 1 < raw.size && raw[offset + 1] != ' ';
    const bool begins_word = precedes_text && (raw[offset - 1] == ' ' || raw[offset - 1] == '=');
    if (was_open && quotes == 0 && !begins_word) return to_issue_mask(kQuoteAcrossFields);
    // After a digit a quote is an inch mark, and before a Hebrew letter it marks an acronym.
    open =
        ++quotes % 2 == 1 && precedes_text && !is_digit(raw[offset - 1]) && (begins_word || raw[offset + 1] != '\xD7');
  }
  return 0;
}

/// Returns true if each line of a multi-line row, split without regard to quotes, has the table's column count.
TENON_HOST_DEVICE inline bool has_row_shaped_lines(const ScanSpec& spec, ByteSpan row) {
  std::uint32_t field_count = 1;
  std::uint32_t lines = 0;
  for (std::size_t offset = 0; offset < row.size;) {
    if (is_line_end(row, offset)) {
      if (field_count != spec.column_count + spec.trailing_field_count) return false;
      ++lines;
      field_count = 1;
    }
    const std::size_t delimiter = match_delimiter(spec.dialect, row.subspan(offset));
    field_count += delimiter != 0 ? 1 : 0;
    offset += max_value<std::size_t>(delimiter, 1);
  }
  return lines > 0 && spec.column_count > 1 && field_count == spec.column_count + spec.trailing_field_count;
}

template <class FieldReader>
TENON_HOST_DEVICE RowIssueMask validate_quotes(const ScanSpec& spec, FieldReader fields) {
  RowIssueMask issues = 0;
  bool open = false;
  for (std::uint32_t column = 0; column < fields.get_field_count(); ++column) {
    issues |= validate_field_quotes(spec.dialect, fields.get_raw_field(column), open);
  }
  return issues;
}

TENON_INLINE RowIssueMask validate_value(const ScanSpec& spec, const TypeCheck& check, Field field) {
  if (check.rules.on_malformed != MalformedPolicy::Invalid) field.text = get_key_text(spec.dialect, field);
  Decimal value;
  const ParseStatus status = parse_value(spec.dialect, field, check.parse_options, spec.text, value);
  if (check.rules.is_asof_value && status <= ParseStatus::OtherCurrency &&
      to_asof_value(value) == get_null_asof_value())
    return to_issue_mask(kValueTooLong);
  if (status == ParseStatus::Value || status == ParseStatus::Null) return 0;
  return find_value_issues(check, trim_whitespace(field.text), status, spec.skip_invalid);
}

/// In a one-column table, only a byte-order mark distinguishes a concatenated file's header from a value.
TENON_INLINE bool is_repeated_header(ByteSpan row, ByteSpan header, std::uint32_t column_count) {
  return is_equal_text(strip_byte_order_mark(row), header) && (column_count > 1 || row.size != header.size);
}

/// Returns the structural issues of a row: length, encoding, quoting and field count. The caller sets `valid_utf8` and
/// `one_line` when it already knows them, to skip those checks.
template <class FieldReader>
TENON_INLINE RowIssueMask validate_row_structure(const ScanSpec& spec, ByteSpan row, FieldReader& fields,
                                                 bool valid_utf8, bool one_line) {
  if (row.size > spec.max_row_bytes) return to_issue_mask(kRowTooLong);
  if (!valid_utf8 && get_valid_utf8_size(row) != row.size) return to_issue_mask(kNotUtf8);
  const bool may_be_blank =
      row.empty() || static_cast<signed char>(row[0]) <= ' ' || row[0] == spec.dialect.delimiter_bytes[0];
  if (may_be_blank && is_blank(spec.dialect, row)) return to_issue_mask(kBlank);
  if (spec.header.size != 0 && (row[0] == spec.text[spec.header.begin] || row[0] == '\xEF') &&
      is_equal_text(strip_byte_order_mark(row), spec.text[spec.header])) {
    return to_issue_mask(is_repeated_header(row, spec.text[spec.header], spec.column_count) ? kRepeatedHeader
                                                                                            : kEqualsHeader);
  }
  RowIssueMask issues = fields.may_have_irregular_quotes() ? validate_quotes(spec, fields) : 0;
  if ((issues & kFatalIssueMask) != 0) return issues & kFatalIssueMask;
  if (!one_line && has_row_shaped_lines(spec, row)) issues |= to_issue_mask(kRowsInField);
  if (fields.get_field_count() == spec.column_count) return issues;
  bool only_trailing = fields.get_field_count() > spec.column_count &&
                       fields.get_field_count() <= spec.column_count + spec.trailing_field_count;
  for (std::uint32_t i = spec.column_count; only_trailing && i < fields.get_field_count(); ++i)
    only_trailing = trim_whitespace(fields.get_field(i).text).empty();
  if (only_trailing) return issues;
  if (spec.skip_ragged) return to_issue_mask(kRagged);
  return issues |
         to_issue_mask(fields.get_field_count() < spec.column_count && spec.pad_short ? kPadded : kWrongFieldCount);
}

/// If the result has kNeedsHost, the row must be validated again with a normalizer.
template <class FieldReader, class Normalizer = NullNormalizer>
TENON_INLINE RowIssueMask validate_row(const ScanSpec& spec, const Row& row, FieldReader& fields, bool valid_utf8,
                                       bool one_line, Normalizer&& normalizer = {}) {
  RowIssueMask issues = spec.is_trusted ? 0 : validate_row_structure(spec, row.text, fields, valid_utf8, one_line);
  if ((issues & kDropIssueMask) != 0) return issues;
  if (row.line / 64 < spec.skip_lines.size && (spec.skip_lines[row.line / 64] >> (row.line % 64) & 1) != 0) {
    return to_issue_mask(kFiltered);
  }
  if (const RowIssueMask filter_issues = evaluate_filters(spec, fields, normalizer)) return issues | filter_issues;
  for (const TypeCheck& check : spec.checks)
    issues |= validate_value(spec, check, get_column_field(spec, fields, check.column));
  return (issues & kDropIssueMask) != 0 ? issues & kDropIssueMask : issues;
}

}  // namespace tenon
