// The inverse of value_formatting.hpp: reads back the canonical text of a typed value. Unlike the engine's value
// parser, it covers the whole range of Parquet's types, such as years past 9999, and accepts no other spelling.
#pragma once

#include <charconv>
#include <chrono>
#include <optional>
#include <string_view>

#include "host/io/formats/value_formatting.hpp"

namespace tenon::io {

/// A count of 10^-scale units that cannot overflow for any input below.
using WideTicks = __int128_t;

/// Returns nullopt unless all of `text` is a number of type T.
template <class T>
std::optional<T> decode_number(std::string_view text) {
  T number{};
  const auto [end, error_code] = std::from_chars(text.begin(), text.end(), number);
  return error_code == std::errc{} && end == text.end() ? std::optional(number) : std::nullopt;
}

/// Parquet and JSON spell booleans in lower case, and workbooks in upper case.
inline std::optional<bool> decode_boolean(std::string_view text) {
  if (text == "true" || text == "TRUE") return true;
  return text == "false" || text == "FALSE" ? std::optional(false) : std::nullopt;
}

/// Returns the text before the first `separator`, and removes both from `text`.
inline std::string_view take_until(std::string_view& text, char separator) {
  const std::string_view token(text.begin(), std::ranges::find(text, separator));
  text.remove_prefix(std::min(token.size() + 1, text.size()));
  return token;
}

/// Removes a leading minus from `text`, and returns -1 if there was one, else 1.
inline std::int64_t take_sign(std::string_view& text) {
  return text.starts_with('-') ? (text.remove_prefix(1), -1) : 1;
}

/// Decodes `-12.5` in units of 10^-`scale`. Returns nullopt beyond 19 integer digits or a `scale` of 18.
inline std::optional<WideTicks> decode_fixed_point(std::string_view text, int scale) {
  const std::int64_t sign = take_sign(text);
  const auto integer = decode_number<std::uint64_t>(take_until(text, '.'));
  const auto fraction = text.empty() ? 0 : decode_number<std::uint64_t>(text);
  const int missing_decimals = scale - static_cast<int>(text.size());
  if (!integer || !fraction || missing_decimals < 0 || scale > 18) return std::nullopt;
  return sign *
         (WideTicks{*integer} * get_power_of_ten(scale) + WideTicks{*fraction} * get_power_of_ten(missing_decimals));
}

/// Decodes `2024-02-29` as days from 1970-01-01.
inline std::optional<std::int64_t> decode_date(std::string_view text) {
  const std::int64_t sign = take_sign(text);
  const auto year = decode_number<std::uint32_t>(take_until(text, '-'));
  const auto month = decode_number<std::uint8_t>(take_until(text, '-'));
  const auto day = decode_number<std::uint8_t>(text);
  if (!year || !month || !day) return std::nullopt;
  const auto date = std::chrono::year(static_cast<int>(sign * (*year % 400))) / *month / *day;
  if (!date.ok()) return std::nullopt;
  return std::chrono::sys_days(date).time_since_epoch().count() + sign * (*year / 400) * kDaysPer400Years;
}

/// Decodes `36:00:00.25`, a time of day or a duration, in units of 10^-`scale` seconds.
inline std::optional<WideTicks> decode_time(std::string_view text, int scale) {
  const std::int64_t sign = take_sign(text);
  const auto hours = decode_number<std::uint64_t>(take_until(text, ':'));
  const auto minutes = decode_number<std::uint8_t>(take_until(text, ':'));
  const std::optional<WideTicks> ticks = decode_fixed_point(text, scale);
  if (!hours || !minutes || !ticks) return std::nullopt;
  return sign * ((WideTicks{*hours} * 60 + *minutes) * 60 * get_power_of_ten(scale) + *ticks);
}

/// Decodes a date, or `2024-02-29T09:30:00` with an optional `Z`, in units of 10^-`scale` seconds from 1970-01-01.
inline std::optional<WideTicks> decode_timestamp(std::string_view text, int scale) {
  if (text.ends_with('Z')) text.remove_suffix(1);
  const std::optional<std::int64_t> days = decode_date(take_until(text, 'T'));
  const std::optional<WideTicks> ticks = text.empty() ? 0 : decode_time(text, scale);
  if (!days || !ticks) return std::nullopt;
  return WideTicks{*days} * 86'400 * get_power_of_ten(scale) + *ticks;
}

}  // namespace tenon::io
