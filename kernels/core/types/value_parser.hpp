// The value parser: casts a field to null, a number or a time. Plain short numbers and ISO 8601 times take inline fast
// paths, and every other spelling goes to functions that are kept out of line.
#pragma once

#include "kernels/core/csv/field_tokenizer.hpp"
#include "kernels/core/types/date_time.hpp"

namespace tenon {

/// Between stages, the field of an input that had no match in an outer join. It is not valid UTF-8.
inline constexpr char kNullPaddingByte = '\xFF';

enum class ValueKind : std::uint8_t {
  Number,
  Time,
  NumberOrTime,
  Address,     // only as a sort key
  PartialSum,  // the output of write_partial_sum
};

/// How one column writes its values.
struct ParseOptions {
  OffsetRange nulls;  // in the spec's text: for each null spelling, its size as 32 bits and then its bytes
  NumberFormat number;
  ValueKind kind = ValueKind::Number;
  DateOrder date_order = DateOrder::None;
  bool has_null_words = false;  // is_null_word applies even where the field is not parsed, as in a sort key

  bool operator==(const ParseOptions&) const = default;
};

TENON_HOST_DEVICE inline bool is_in_list(const Dialect& dialect, const Field& field, ByteSpan list) {
  while (!list.empty()) {
    const auto size = load<std::uint32_t>(list.data);
    if (is_field_equal(dialect, field, list.subspan(sizeof size).first(size))) return true;
    list = list.subspan(sizeof size + size);
  }
  return false;
}

/// Requires a trimmed `field`.
TENON_INLINE bool is_null_field(const Dialect& dialect, const Field& field, ByteSpan nulls) {
  const ByteSpan text = field.text;
  if (text.empty() || (text[0] == kNullPaddingByte && text.size == 1) ||
      (text[0] == '\\' && text.size == 2 && text[1] == 'N')) {
    return true;
  }
  return !nulls.empty() && is_in_list(dialect, Field{field}, nulls);
}

/// Returns true for NA, N/A, #N/A, NaN, NULL and None, in any case. Among numbers or dates they are nulls.
/// Requires that text[0] is readable.
TENON_INLINE bool is_null_word(ByteSpan text) {
  // Every text key is tested, so one rarely taken branch covers both the size and the first byte.
  if ((int{text.size - 2 <= 2} & (int{(text[0] | 0x20) == 'n'} | int{text[0] == '#'})) == 0) return false;
  const auto is = [text](const char* lower) {
    std::size_t matched = 0;
    while (matched < text.size && to_ascii_lower(text[matched]) == lower[matched]) ++matched;
    return matched == text.size;
  };
  return text.size == 2 ? is("na") : text.size == 3 ? is("n/a") || is("nan") : is("null") || is("none") || is("#n/a");
}

/// Parses a field as a number, or as a time in seconds, according to `options.kind`. `pool` holds `options.nulls`.
TENON_INLINE ParseStatus parse_value(const Dialect& dialect, Field field, const ParseOptions& options, ByteSpan pool,
                                     Decimal& value) {
  field.text = trim_whitespace(field.text);
  if (is_null_field(dialect, field, pool[options.nulls])) return ParseStatus::Null;
  ParseStatus status = ParseStatus::Malformed;
  if (options.kind != ValueKind::Time) status = parse_decimal(field.text, options.number, value);
  if (status != ParseStatus::Malformed) return status;
  if (options.kind != ValueKind::Number) {
    Decimal seconds;  // separate from `value`, which can then stay in registers
    status = parse_time(field.text, options.date_order, seconds);
    value = seconds;
  }
  return status == ParseStatus::Malformed && is_null_word(field.text) ? ParseStatus::NullWord : status;
}

/// A value in units of 10^-18, biased so that unsigned order is numeric order. Never 0 or all ones.
using AsofValue = UInt128;
inline constexpr int kAsofScale = 18;

TENON_INLINE AsofValue get_null_asof_value() { return ~AsofValue{0}; }

/// Returns get_null_asof_value() if `value` has more than 20 digits before its point or 18 after.
TENON_INLINE AsofValue to_asof_value(const Decimal& value) {
  const UInt128 units = scale_up(value.magnitude, kAsofScale - value.scale);
  if (value.scale > kAsofScale || units >= get_decimal_limit()) return get_null_asof_value();
  const AsofValue zero = AsofValue{1} << 127;
  return value.negative ? zero - units : zero + units;
}

}  // namespace tenon
