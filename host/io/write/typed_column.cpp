#include "host/io/write/typed_column.hpp"

#include <format>

#include "host/io/formats/value_formatting.hpp"

namespace tenon::io {
namespace {

void put_canonical_date_time(Writer& out, const DateTime& time) {
  const std::int64_t days = time.date.get_day_number() - Date{1970, 1, 1}.get_day_number();
  if (!time.has_time) return put_date(out, days);
  put_instant<0>(out, days, time.seconds - time.zone_offset);
  put_fraction(out, time.fraction, time.scale);
}

/// Fast path that sets `number.parts` from its value, if `text` has only a minus, digits and one decimal point.
bool try_describe_plain_number(ByteSpan text, NumberField& number) {
  const ByteSpan mantissa = text.subspan(text[0] == '-' ? 1 : 0);
  const int decimals = number.value.scale;
  const int integer_digits = static_cast<int>(mantissa.size) - (decimals > 0 ? decimals + 1 : 0);
  int digit_count = 0;
  for (const char c : mantissa) digit_count += is_digit(c) ? 1 : 0;
  if (integer_digits <= 0 || digit_count != integer_digits + decimals ||
      (decimals > 0 && mantissa[integer_digits] != '.'))
    return false;
  number.parts = {.mantissa = mantissa,
                  .integer_digits = integer_digits,
                  .decimals = decimals,
                  .negative = text[0] == '-',
                  .valid = true};
  return true;
}

}  // namespace

bool NumberField::is_canonical() const {
  const std::size_t point_size = parts.decimals > 0 ? 1 : 0;
  const bool has_plain_mantissa = parts.integer_digits > 0 &&
                                  parts.mantissa.size == parts.integer_digits + point_size + parts.decimals &&
                                  (point_size == 0 || parts.mantissa[parts.integer_digits] == '.');
  return has_plain_mantissa && (prefix.empty() || prefix == "-") &&
         (suffix.empty() ||
          (to_ascii_lower(suffix[0]) == 'e' && suffix.find_first_not_of("+-0123456789", 1) == suffix.npos));
}

int NumberField::count_significant_digits() const {
  int count = parts.integer_digits + parts.decimals;
  for (std::size_t i = 0; i < parts.mantissa.size && (parts.mantissa[i] == '0' || parts.mantissa[i] == '.'); ++i)
    count -= parts.mantissa[i] == '0' ? 1 : 0;
  return count;
}

void NumberField::put_canonical(Writer& out, ByteSpan text) const {
  if (is_canonical() && (suffix.empty() || status != ParseStatus::Value)) return out.append(text);
  std::string digits = std::format("{:0{}}", value.magnitude, value.scale + 1);
  if (value.scale > 0) digits.insert(digits.size() - value.scale, ".");
  if (value.negative) out.put('-');
  digits.copy(out.take(digits.size()), digits.size());
}

bool TypedColumn::is_null(ByteSpan text) const {
  return is_null_field({}, {text}, {}) || is_null_word(text) || std::ranges::contains(nulls, to_string_view(text));
}

NumberField TypedColumn::parse_number(ByteSpan text) const {
  NumberField number;
  number.status = parse_decimal(text, parse_options.number, number.value);
  const bool is_plain = number.status == ParseStatus::Value && try_describe_plain_number(text, number);
  if (!is_plain) number.parts = scan_amount(text, parse_options.number);
  if (number.parts.valid) {
    number.prefix = {text.data, number.parts.mantissa.data};
    number.suffix = {number.parts.mantissa.end(), text.end()};
  }
  return number;
}

void TypedColumn::put_canonical(Writer& out, ByteSpan text) const {
  if (is_null(text)) return;
  if (kind == ColumnKind::Date) {
    DateTime time;
    parse_date_time(text, parse_options.date_order, time);
    return put_canonical_date_time(out, time);
  }
  const NumberField number = kind == ColumnKind::Number ? parse_number(text) : NumberField();
  number.is_number() ? number.put_canonical(out, text) : out.append(text);
}

}  // namespace tenon::io
