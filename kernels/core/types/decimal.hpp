// Exact decimal numbers of up to 38 digits.
#pragma once

#include "kernels/core/types/number_scanner.hpp"

namespace tenon {

inline constexpr int kMaxDecimalDigits = 38;

TENON_INLINE UInt128 get_decimal_limit() { return UInt128{10'000'000'000'000'000'000U} * 10'000'000'000'000'000'000U; }

/// Returns magnitude * 10^places, or get_decimal_limit() if that has too many digits.
TENON_INLINE UInt128 scale_up(UInt128 magnitude, int places) {
  if (places > 0 && places <= 18 && magnitude >> 64 == 0) {
    std::uint64_t power = 1;
    for (std::uint64_t square = 10; places != 0; places /= 2, square *= square) power *= places % 2 == 1 ? square : 1;
    return UInt128{static_cast<std::uint64_t>(magnitude)} * power;
  }
  for (; places > 0 && magnitude != 0; --places) {
    if (magnitude >= get_decimal_limit() / 10) return get_decimal_limit();
    magnitude *= 10;
  }
  return magnitude;
}

enum class ParseStatus : std::uint8_t {
  Value,
  OtherCurrency,  // a value, in a currency other than NumberFormat::currency
  OutOfRange,     // a value whose scale is below 0 or above kMaxDecimalDigits
  TooLong,        // a number with more than kMaxDecimalDigits significant digits
  Null,
  NullWord,  // see is_null_word
  Malformed,
  Ambiguous,      // it has two readings, and the format does not decide
  Contradictory,  // only another decimal mark, thousands separator or date order reads it
};

/// magnitude / 10^scale.
struct Decimal {
  UInt128 magnitude = 0;
  int scale = 0;
  bool negative = false;
};

/// Returns true if some decimal mark and thousands separator make `text` a number.
TENON_OUTLINED inline bool is_amount_in_any_format(ByteSpan text) {
  return scan_amount(text, {'.', NumberFormat::kAnyThousands}).valid ||
         scan_amount(text, {',', NumberFormat::kAnyThousands}).valid;
}

/// Parses any spelling that scan_amount accepts.
TENON_OUTLINED inline ParseStatus parse_decimal_generic(ByteSpan text, const NumberFormat& format, Decimal& value) {
  const NumberText number = scan_amount(text, format);
  if (!number.valid) return is_amount_in_any_format(text) ? ParseStatus::Contradictory : ParseStatus::Malformed;
  if (number.is_ambiguous_in(format)) return ParseStatus::Ambiguous;

  value = {number.short_magnitude, number.decimals - number.exponent, number.negative};
  if (number.integer_digits + number.decimals > NumberText::kMaxShortDigits) {
    value.magnitude = 0;
    for (const char& byte : number.mantissa) {
      const int digit = get_mantissa_digit(&byte);
      if (digit < 0) continue;
      if (value.magnitude >= get_decimal_limit() / 10) return ParseStatus::TooLong;
      value.magnitude = value.magnitude * 10 + static_cast<unsigned>(digit);
    }
  }
  if (value.scale > kMaxDecimalDigits) return ParseStatus::OutOfRange;
  if (value.scale < 0) {
    const UInt128 integer = scale_up(value.magnitude, -value.scale);
    if (integer >= get_decimal_limit()) return ParseStatus::OutOfRange;
    value = {integer, 0, number.negative};
  }
  const bool has_column_currency = merge_currencies(format.currency, number.currency) == format.currency;
  return has_column_currency ? ParseStatus::Value : ParseStatus::OtherCurrency;
}

/// Fast path for up to eight bytes of digits and at most one decimal mark (SWAR, with no branch on the length).
TENON_INLINE bool parse_short_decimal(ByteSpan text, char point, std::uint64_t& magnitude, int& scale) {
  if (text.size - 1 >= 8) return false;
  const std::uint64_t word = load_filled(text.data, text.size, '0');
  const std::uint64_t others = word ^ (to_byte(point) * kByteBroadcast);
  const std::uint64_t points = (others - kByteBroadcast) & ~others & (0x80 * kByteBroadcast);
  if (points == 0) return scale = 0, parse_digits(word, text.size, magnitude);
  const std::uint64_t first = points & -points;
  const std::uint64_t before = (first >> 7) - 1;
  scale = static_cast<int>(text.size + count_leading_zeros(first) / 8) - 8;
  return text.size > 1 && parse_digits((word & before) | (word >> 8 & ~before), text.size - 1, magnitude);
}

/// Requires a trimmed, non-empty `text`.
TENON_INLINE ParseStatus parse_decimal(ByteSpan text, const NumberFormat& format, Decimal& value) {
  const bool negative = text[0] == '-';
  std::uint64_t magnitude = 0;
  if (int scale = 0; parse_short_decimal(text.subspan(negative ? 1 : 0), format.point, magnitude, scale) &&
                     scale != (format.is_point_ambiguous ? 3 : -1)) {
    value = {magnitude, scale, negative};
    return ParseStatus::Value;
  }
  Decimal generic;  // separate from `value`, which can then stay in registers
  const ParseStatus status = parse_decimal_generic(text, format, generic);
  value = generic;
  return status;
}

/// Accepts any scales: a magnitude that saturates in scale_up is above every parsed one, so the order is kept.
TENON_INLINE bool is_less(const Decimal& a, const Decimal& b) {
  const UInt128 left = scale_up(a.magnitude, b.scale - a.scale);
  const UInt128 right = scale_up(b.magnitude, a.scale - b.scale);
  if (a.negative != b.negative) return a.negative && (left != 0 || right != 0);
  return a.negative ? right < left : left < right;
}

}  // namespace tenon
