// Formats numbers, dates and times as text without loss.
#pragma once

#include <array>
#include <bit>
#include <charconv>
#include <chrono>
#include <cmath>

#include "kernels/common/buffer.hpp"

namespace tenon::io {

/// Returns the eight digits of `number` < 10^8, one per byte, most significant in the lowest byte. The lookup table
/// stays in cache while many numbers are formatted.
inline std::uint64_t get_decimal_digits(std::uint32_t number) {
  static constexpr auto kFours = [] {
    std::array<std::uint32_t, 10'000> fours{};
    for (std::uint32_t i = 0; i < fours.size(); ++i)
      fours[i] = i / 1000 | i / 100 % 10 << 8 | i / 10 % 10 << 16 | i % 10 << 24;
    return fours;
  }();
  return kFours[number / 10'000] | std::uint64_t{kFours[number % 10'000]} << 32;
}

/// Requires `number` < 10^8. Pads with leading zeros to `min_digits`.
inline __attribute__((always_inline)) void put_short_unsigned(Writer& out, std::uint64_t number, int min_digits) {
  const std::uint64_t digits = get_decimal_digits(number);
  const int zeros = min_value(std::countr_zero(digits) / 8, 8 - max_value(min_digits, 1));
  out.put_word((digits | 0x3030303030303030) >> (8 * zeros), 8 - zeros);
}

inline __attribute__((always_inline)) void put_unsigned(Writer& out, std::uint64_t number, int min_digits = 1) {
  constexpr std::uint64_t kWord = 100'000'000;
  if (number < kWord && min_digits <= 8) return put_short_unsigned(out, number, min_digits);
  for (; min_digits > 24; --min_digits) out.put('0');
  const bool three_words = number >= kWord * kWord || min_digits > 16;
  if (three_words) put_short_unsigned(out, number / kWord / kWord, min_digits - 16);
  put_short_unsigned(out, number / kWord % kWord, three_words ? 8 : min_digits - 8);
  put_short_unsigned(out, number % kWord, 8);
}

/// Writes a minus sign if `number` is negative, and returns its magnitude.
inline std::uint64_t put_sign(Writer& out, std::int64_t number) {
  if (number < 0) out.put('-');
  return number < 0 ? 0 - static_cast<std::uint64_t>(number) : number;
}

inline void put_signed(Writer& out, std::int64_t number, int min_digits = 1) {
  put_unsigned(out, put_sign(out, number), min_digits);
}

/// Writes the point and the decimals of `part` / 10^`decimals` without trailing zeros, or nothing if `part` is 0.
inline void put_fraction(Writer& out, std::uint64_t part, int decimals) {
  if (part == 0) return;
  out.put('.');
  put_unsigned(out, part, decimals);
  const char* end = out.take(0);
  std::uint64_t zeros = 0;
  while (*--end == '0') ++zeros;
  out.rewind(out.position() - zeros);
}

/// Writes the shortest text that round-trips. Uses an exponent only outside [1e-9, 1e16).
template <class Real>
void put_real(Writer& out, Real number) {
  const double size = std::fabs(number);
  // Fast path for up to six decimals. Distinct 15-digit decimals map to distinct doubles, so one that round-trips is
  // the shortest.
  const auto millionths = size < 1e9 ? static_cast<std::uint64_t>(std::llrint(size * 1e6)) : 0;
  if (sizeof number == sizeof size && millionths != 0 && static_cast<double>(millionths) / 1e6 == size) {
    if (number < 0) out.put('-');
    put_unsigned(out, millionths / 1'000'000);
    return put_fraction(out, millionths % 1'000'000, 6);
  }
  const bool plain = size == 0 || (size >= 1e-9 && size < 1e16);
  char text[64 + kPadding];
  char* end =
      std::to_chars(text, text + 64, number, plain ? std::chars_format::fixed : std::chars_format::scientific).ptr;
  std::replace(text, end, 'e', 'E');
  const std::string_view digits(text, end);
  out.append(make_span(digits == "-nan" ? digits.substr(1) : digits));
}

inline constexpr std::int64_t kDaysPer400Years = 146'097;

/// `days` counts from 1970-01-01. Whole 400-year cycles are handled apart, since std::chrono::year has 16 bits.
inline void put_any_date(Writer& out, std::int64_t days) {
  const std::chrono::year_month_day date{std::chrono::sys_days{std::chrono::days{days % kDaysPer400Years}}};
  put_signed(out, static_cast<int>(date.year()) + days / kDaysPer400Years * 400, 4);
  out.put('-');
  put_unsigned(out, static_cast<unsigned>(date.month()), 2);
  out.put('-');
  put_unsigned(out, static_cast<unsigned>(date.day()), 2);
}

/// Caches the text of each day from 1970 to 2059, since a table has few distinct dates.
inline void put_date(Writer& out, std::int64_t days) {
  constexpr std::size_t kSize = 10;
  static thread_local char cache[1 << 15][kSize];
  if (static_cast<std::uint64_t>(days) >= std::size(cache)) return put_any_date(out, days);
  if (cache[days][0] != '\0') {
    memcpy(out.take(kSize), cache[days], kSize);
  } else {
    put_any_date(out, days);
    memcpy(cache[days], out.take(0) - kSize, kSize);
  }
}

inline constexpr std::int64_t get_power_of_ten(int decimals) {
  return decimals == 0 ? 1 : 10 * get_power_of_ten(decimals - 1);
}

/// Writes hours, minutes and seconds from ticks of 10^-kDecimals seconds.
template <int kDecimals>
void put_time(Writer& out, std::int64_t signed_ticks) {
  constexpr std::uint64_t kSecond = get_power_of_ten(kDecimals);
  const std::uint64_t ticks = put_sign(out, signed_ticks);
  const std::uint64_t seconds = ticks / kSecond;
  put_unsigned(out, seconds / 3600, 2);
  out.put(':');
  put_unsigned(out, seconds / 60 % 60, 2);
  out.put(':');
  put_unsigned(out, seconds % 60, 2);
  put_fraction(out, ticks % kSecond, kDecimals);
}

/// `ticks` counts from the start of the day `days`, and may be negative or more than a day.
template <int kDecimals>
void put_instant(Writer& out, std::int64_t days, std::int64_t ticks) {
  constexpr std::int64_t kDay = 86'400 * get_power_of_ten(kDecimals);
  const std::int64_t rest = ticks % kDay;
  put_date(out, days + ticks / kDay - (rest < 0 ? 1 : 0));
  out.put('T');
  put_time<kDecimals>(out, rest < 0 ? rest + kDay : rest);
}

}  // namespace tenon::io
