// The syntax of numbers: separators, exponents, and the signs, currencies and guards around an amount.
#pragma once

#include "kernels/core/types/currency.hpp"

namespace tenon {

/// How one column writes its numbers.
struct NumberFormat {
  static constexpr std::uint32_t kNoThousands = 0x110000;
  /// A comma, a point, a space or an apostrophe, unless it is the decimal mark.
  static constexpr std::uint32_t kAnyThousands = 0x110001;

  char point = '.';                        // the decimal mark
  std::uint32_t thousands = kNoThousands;  // a character as ValueCursor returns it, or a constant above
  bool is_comma_ambiguous = false;         // `point` is a default, so `1,200` has two readings
  bool is_point_ambiguous = false;         // likewise `1.200`
  Currency currency = kNoCurrency;         // of the column's amounts, including those that name none

  TENON_INLINE bool is_thousands_separator(std::uint32_t c) const {
    if (thousands != kAnyThousands) return c == thousands;
    return (c == ',' || c == '.' || c == ' ' || c == '\'') && c != to_byte(point);
  }

  bool operator==(const NumberFormat&) const = default;
};

/// The parts of a number of any length.
struct NumberText {
  static constexpr int kMaxShortDigits = 19;

  ByteSpan mantissa;                  // its digits, with any decimal mark and separators
  std::uint64_t short_magnitude = 0;  // the value of those digits, if there are at most kMaxShortDigits
  int integer_digits = 0;
  int decimals = 0;
  int exponent = 0;  // a percent sign subtracts 2
  Currency currency = kNoCurrency;
  char separator = 0;       // the thousands separator that it uses, if that is ASCII after folding
  char ambiguous_mark = 0;  // its only mark, if that can be a decimal mark or a thousands separator: `1,200`, `1.200`
  bool negative = false;
  bool valid = false;

  TENON_INLINE bool is_ambiguous_in(const NumberFormat& format) const {
    return ambiguous_mark == ',' ? format.is_comma_ambiguous : ambiguous_mark == '.' && format.is_point_ambiguous;
  }
};

/// Returns the digit that ends at `byte` of a mantissa, or -1. A full-width digit is EF BC 90 to EF BC 99.
TENON_INLINE int get_mantissa_digit(const char* byte) {
  return is_digit(*byte) || (to_byte(*byte) - 0x90 < 10 && byte[-1] == '\xBC') ? *byte & 15 : -1;
}

/// Takes the groups of digits after a number's first one, and returns how many there are, or -1 if one has a wrong
/// length. The last has three digits, so `1,5` is not 15. Earlier ones may have two, as in India.
TENON_INLINE int scan_digit_groups(ValueCursor& cursor, const NumberFormat& format, NumberText& number) {
  const std::uint32_t separator = cursor.peek();
  int group_count = 0;
  int digit_count = 3;
  for (ValueCursor next = cursor; next.take(separator) && next.is_at_digit(); cursor = next, ++group_count) {
    digit_count = next.take_digits(number.short_magnitude);
    if (digit_count != 3 && (digit_count != 2 || (separator != ',' && separator != format.thousands))) return -1;
    number.integer_digits += digit_count;
    number.separator = static_cast<char>(separator < 0x80 ? separator : 0);
  }
  return digit_count == 3 ? group_count : -1;
}

/// Takes an exponent such as `e-5` if one follows, and returns whether it did. The `E` of `5EUR` is none.
TENON_INLINE bool scan_exponent(ValueCursor& cursor, int& exponent) {
  ValueCursor next = cursor;
  if (!next.take('e') && !next.take('E')) return false;
  const bool negative = !next.take('+') && next.take('-');
  std::uint64_t magnitude = 0;
  if (const int digit_count = next.take_digits(magnitude); digit_count == 0 || digit_count > 6) return false;
  exponent = static_cast<int>(magnitude) * (negative ? -1 : 1);
  cursor = next;
  return true;
}

/// Takes an unsigned number, and returns whether it is well-formed.
TENON_INLINE bool scan_magnitude(ValueCursor& cursor, const NumberFormat& format, NumberText& number) {
  const char* begin = cursor.get_position();
  const bool starts_with_zero = cursor.peek() == '0';
  number.integer_digits = cursor.take_digits(number.short_magnitude);
  const bool may_have_groups = !starts_with_zero && number.integer_digits >= 1 && number.integer_digits <= 3;
  const int group_count =
      may_have_groups && format.is_thousands_separator(cursor.peek()) ? scan_digit_groups(cursor, format, number) : 0;
  const bool has_point = cursor.take(to_byte(format.point));
  if (has_point) number.decimals = cursor.take_digits(number.short_magnitude);
  // `5,-` is five on a German price tag, and must not be read as a trailing minus.
  if (has_point && number.decimals == 0 && cursor.peek() == '-') return false;
  number.mantissa = {begin, static_cast<std::size_t>(cursor.get_position() - begin)};

  if (group_count == 0) {
    if (!scan_exponent(cursor, number.exponent) && may_have_groups && number.decimals == 3)
      number.ambiguous_mark = format.point;
  } else if (group_count == 1 && !has_point && (number.separator == ',' || number.separator == '.')) {
    number.ambiguous_mark = number.separator;
  }
  return group_count >= 0 && number.integer_digits + number.decimals > 0;
}

/// Scans a plain number: an optional ASCII sign, digits with the separators of `format`, and an optional exponent.
TENON_OUTLINED inline NumberText scan_number(ByteSpan text, const NumberFormat& format) {
  NumberText number;
  number.negative = !text.empty() && text[0] == '-';
  ValueCursor cursor(text.subspan(number.negative || (!text.empty() && text[0] == '+') ? 1 : 0));
  number.valid = scan_magnitude(cursor, format, number) && cursor.is_at_end();
  return number;
}

/// Removes what an export puts around a value so that a spreadsheet keeps it as text: `="5"`, `'5` or `` `5 ``. The
/// quotes may still be doubled.
TENON_INLINE ByteSpan strip_text_guard(ByteSpan text) {
  if (text.size < 2) return text;
  if (text[0] == '\'' || text[0] == '`') return text.subspan(1);
  if (text[0] != '=' || text[1] != '"' || text.size < 3 || text.end()[-1] != '"') return text;
  text = text.subspan(1);
  while (!text.empty() && text[0] == '"') text = text.subspan(1);
  while (!text.empty() && text.end()[-1] == '"') --text.size;
  return text;
}

/// Takes the currency before or after an amount. Returns kNoCurrency for `PEN001` and `CUP-10`, which are ids.
TENON_INLINE Currency scan_currency(ValueCursor& cursor) {
  const std::uint64_t word = cursor.take_word();
  if (ValueCursor next = cursor; (word & 0x1FFFFF) - 'A' < 26) {
    if (next.take('-') || (next.take('0') && next.is_at_digit())) return kNoCurrency;
  }
  return find_currency(word);
}

/// Scans a number with any of: a text guard, a currency on either side, a percent sign, and one sign, which is a
/// leading plus, a leading or trailing minus, or parentheses.
TENON_OUTLINED inline NumberText scan_amount(ByteSpan text, const NumberFormat& format) {
  NumberText number;
  bool has_sign = false;
  bool has_open_parenthesis = false;
  bool has_percent = false;
  bool allows_currency = true;
  for (ValueCursor cursor(strip_text_guard(text)); !cursor.is_at_end();) {
    const std::uint32_t c = cursor.peek();
    const bool is_prefix = !number.valid;
    if (is_prefix && (cursor.is_at_digit() || c == to_byte(format.point))) {
      if (!scan_magnitude(cursor, format, number)) return {};
      number.valid = allows_currency = true;
      continue;
    }
    if (!has_sign && (c == '-' || (is_prefix && (c == '+' || c == '(')))) {
      has_sign = true;
      has_open_parenthesis = c == '(';
      number.negative = c != '+';
    } else if (c == ')' && has_open_parenthesis && !is_prefix) {
      has_open_parenthesis = false;
    } else if (c == '%' && !has_percent && !is_prefix) {
      has_percent = true;
      number.exponent -= 2;
    } else if (c != ' ') {
      const Currency currency = allows_currency ? scan_currency(cursor) : Currency{kNoCurrency};
      if (currency == kNoCurrency) return {};
      number.currency = merge_currencies(number.currency, currency);
      allows_currency = false;
      continue;
    }
    cursor.advance();
  }
  number.valid = number.valid && !has_open_parenthesis && number.currency != kMixedCurrencies &&
                 !(has_percent && number.currency != kNoCurrency);
  return number;
}

}  // namespace tenon
