// Evaluates the filters of a scan. An equality filter compares as keys are compared: it encodes the field as a
// normalized key into a sink that compares the bytes with the encoded constant, so it needs no buffer.
#pragma once

#include "kernels/core/scan/scan_spec.hpp"

namespace tenon {

/// A sink that compares what is written with a normalized key. No key is a prefix of another, so a whole key that
/// matches also has the same size.
struct KeyMatchingSink {
  ByteSpan remaining;
  bool is_equal = true;

  TENON_INLINE void put(char byte) { advance(1, is_equal && !remaining.empty() && remaining[0] == byte); }
  TENON_INLINE void append(ByteSpan text) { advance(text.size, is_equal && starts_with(remaining, text)); }
  TENON_INLINE void put_word(std::uint64_t word, std::uint32_t bytes) {
    advance(bytes, is_equal && bytes <= remaining.size &&
                       (load<std::uint64_t>(remaining.data) ^ word) << (64 - 8 * bytes) == 0);
  }

 private:
  TENON_INLINE void advance(std::size_t bytes, bool is_match) {
    is_equal = is_match;
    if (is_match) remaining = remaining.subspan(bytes);
  }
};

TENON_HOST_DEVICE inline bool contains_ignoring_case(const Dialect& dialect, const Field& field, ByteSpan expected) {
  for (std::size_t begin = 0; begin + expected.size <= field.text.size; ++begin) {
    std::size_t same = 0;
    for (std::size_t offset = begin; same < expected.size && offset < field.text.size; ++offset, ++same) {
      if (to_ascii_lower(field.text[offset]) != to_ascii_lower(expected[same])) break;
      if (field.has_escapes && dialect.is_quote(field.text[offset])) ++offset;
    }
    if (same == expected.size) return true;
  }
  return false;
}

/// Returns the issue of a row that a filter on `column` rejects: kFiltered, unless `field` was compared as text only
/// because it is not in the column's format.
TENON_INLINE RowIssue classify_filtered_field(const ScanSpec& spec, std::uint32_t column, Field field) {
  for (const TypeCheck& check : spec.checks) {
    if (!check.rules.is_filtered_by_value || check.column != column) continue;
    field.text = get_key_text(spec.dialect, field);
    Decimal value;
    const ParseStatus status = parse_value(spec.dialect, field, check.parse_options, spec.text, value);
    return status >= ParseStatus::Ambiguous ? kFormatMismatch : kFiltered;
  }
  return kFiltered;
}

/// Returns 0 if the row passes, kNeedsHost if `normalizer` cannot decide, and else as classify_filtered_field.
template <class FieldReader, class Normalizer>
TENON_INLINE RowIssueMask evaluate_filter(const ScanSpec& spec, const Filter& filter, FieldReader& fields,
                                          Normalizer& normalizer) {
  if (filter.test == Filter::Test::Contains) {
    for (std::uint32_t i = 0; i < filter.column_count; ++i) {
      const Field field = get_column_field(spec, fields, filter.key.column + i);
      if (contains_ignoring_case(spec.dialect, field, spec.text[filter.text])) return 0;
    }
    return to_issue_mask(kFiltered);
  }
  const Field field = get_column_field(spec, fields, filter.key.column);
  bool is_listed = false;
  for (ByteSpan list = spec.text[filter.text]; !list.empty() && !is_listed;) {
    const auto size = load<std::uint32_t>(list.data);
    KeyMatchingSink sink{list.subspan(sizeof size).first(size)};
    if (encode_key_column(filter.key, spec.dialect, spec.text, field, normalizer, sink) == KeyStatus::NeedsHost) {
      return to_issue_mask(kNeedsHost);
    }
    is_listed = sink.is_equal;
    list = list.subspan(sizeof size + size);
  }
  if (is_listed == (filter.test == Filter::Test::Equal)) return 0;
  return to_issue_mask(classify_filtered_field(spec, filter.key.column, field));
}

/// The same for all filters of `spec`.
template <class FieldReader, class Normalizer = NullNormalizer>
TENON_INLINE RowIssueMask evaluate_filters(const ScanSpec& spec, FieldReader& fields, Normalizer&& normalizer = {}) {
  RowIssueMask issues = 0;
  for (const Filter& filter : spec.filters) {
    issues |= evaluate_filter(spec, filter, fields, normalizer);
    if ((issues & to_issue_mask(kFiltered)) != 0) return to_issue_mask(kFiltered);
  }
  return (issues & to_issue_mask(kNeedsHost)) != 0 ? to_issue_mask(kNeedsHost) : issues;
}

}  // namespace tenon
