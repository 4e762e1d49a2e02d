// Dates in numeric and English spellings, with an optional time of day and zone.
#pragma once

#include "kernels/core/job_enums.hpp"
#include "kernels/core/types/decimal.hpp"

namespace tenon {

inline constexpr int kSecondsPerDay = 86400;

struct Date {
  int year = 0;
  int month = 0;
  int day = 0;

  TENON_INLINE int get_month_length() const {
    const bool leap = year % 4 == 0 && (year % 100 != 0 || year % 400 == 0);
    return month == 2 ? (leap ? 29 : 28) : 30 + (month + month / 8) % 2;
  }

  TENON_INLINE bool is_valid() const {
    return year >= 1 && month >= 1 && month <= 12 && day >= 1 && day <= get_month_length();
  }

  /// Returns the days since 1 March of year 0, an epoch that makes a leap day the last of its year.
  TENON_INLINE int get_day_number() const {
    const int years = year - (month <= 2 ? 1 : 0);
    return years * 365 + years / 4 - years / 100 + years / 400 + (153 * ((month + 9) % 12) + 2) / 5 + day - 1;
  }

  TENON_INLINE Date get_next_day() const {
    return day < get_month_length() ? Date{year, month, day + 1}
           : month < 12             ? Date{year, month + 1, 1}
                                    : Date{year + 1, 1, 1};
  }

  TENON_INLINE Date get_previous_day() const {
    if (day > 1) return {year, month, day - 1};
    return month > 1 ? Date{year, month - 1, Date{year, month - 1, 1}.get_month_length()} : Date{year - 1, 12, 31};
  }
};

struct DateTime {
  Date date;
  int seconds = 0;             // since midnight, in its own zone
  int zone_offset = 0;         // in seconds east of UTC
  int scale = 0;               // the number of digits in `fraction`, at most 18
  std::uint64_t fraction = 0;  // of a second
  bool has_time = false;
  bool has_zone = false;

  /// Returns the whole seconds since the epoch of get_day_number. A time without a zone is taken as UTC.
  TENON_INLINE std::uint64_t get_utc_seconds() const {
    return static_cast<std::uint64_t>(std::int64_t{date.get_day_number()} * kSecondsPerDay + seconds - zone_offset);
  }
};

TENON_INLINE Decimal to_seconds(const DateTime& time) {
  return {scale_up(time.get_utc_seconds(), time.scale) + time.fraction, time.scale, false};
}

/// The three fields of a date, in the order in which they are written.
struct DateFields {
  int values[3] = {};
  int digit_counts[3] = {};  // 0 for a month name
  bool is_year_first = false;

  /// Returns true if the same text is another date under another DateOrder.
  TENON_INLINE bool is_order_dependent() const { return !is_year_first && digit_counts[0] * digit_counts[1] != 0; }

  /// Returns the date under `order`, which may not be valid. A four-digit year and a month name override the order.
  TENON_INLINE Date resolve(DateOrder order) const {
    if (is_year_first || (order == DateOrder::Ymd && digit_counts[0] == 2 && digit_counts[2] != 4))
      return {get_year(0), values[1], values[2]};
    if (is_order_dependent() && order != DateOrder::Dmy && order != DateOrder::Mdy) return {};
    const bool is_month_first = is_order_dependent() ? order == DateOrder::Mdy : digit_counts[0] == 0;
    return {get_year(2), values[is_month_first ? 0 : 1], values[is_month_first ? 1 : 0]};
  }

 private:
  /// Two-digit years are 1969 to 2068, as in POSIX.
  TENON_INLINE int get_year(int index) const {
    if (digit_counts[index] != 2) return digit_counts[index] == 4 ? values[index] : 0;
    return values[index] + (values[index] < 69 ? 2000 : 1900);
  }
};

/// Takes a word, and returns 1 to 12 if it is an English month name or its first three or more letters, else 0.
TENON_INLINE int scan_month_name(ValueCursor& cursor) {
  char word[9] = {};
  std::size_t size = 0;
  for (; cursor.is_at_letter() && size < sizeof word; cursor.advance())
    word[size++] = static_cast<char>(cursor.peek() | 0x20);
  const char* name = "january february march april may june july august september october november december ";
  for (int month = 1; month <= 12 && size >= 3; ++month) {
    std::size_t matched = 0;
    while (matched < size && name[matched] == word[matched]) ++matched;
    if (matched == size) return month;
    while (*name++ != ' ') {
    }
  }
  return 0;
}

/// Takes three fields and the separators after each. Returns false if they cannot be a date, or if what follows is
/// not set off as a time of day is: the `05:00` of `2024-03-04-05:00` is a zone.
TENON_INLINE bool scan_date_fields(ValueCursor& cursor, DateFields& fields) {
  std::uint32_t separator = 0;
  for (int i = 0; i < 3; ++i) {
    std::uint64_t value = 0;
    const int digit_count = fields.digit_counts[i] = cursor.take_digits(value);
    if (digit_count == 0) {
      value = scan_month_name(cursor);
      if (value == 0 || i == 2 || (i == 1 && fields.digit_counts[0] == 0)) return false;
    } else if (digit_count > 2 && (digit_count != 4 || i == 1 || fields.is_year_first)) {
      return false;
    }
    fields.values[i] = static_cast<int>(value);
    if (i == 0) fields.is_year_first = digit_count == 4 || cursor.peek() == U'年';
    separator = 0;
    for (std::uint32_t c = cursor.peek(); c - ',' < 4 || c == ' ' || c == U'年' || c == U'月' || c == U'日';
         cursor.advance(), c = cursor.peek()) {
      separator = c;  // ',' to '/' are the four punctuation marks
    }
  }
  if (cursor.is_at_end() || separator == ' ' || separator == U'日') return true;
  // Web server logs have a colon after the year. After two digits, as in `Mar 4 10:04:05`, it follows an hour.
  return separator == 0 && (cursor.take('T') || (fields.digit_counts[2] == 4 && cursor.take(':'))) &&
         !cursor.is_at_end();
}

/// Takes `:` and two digits up to `max`, and returns their value, or -1.
TENON_INLINE int scan_clock_field(ValueCursor& cursor, std::uint64_t max) {
  std::uint64_t value = 0;
  return cursor.take(':') && cursor.take_digits(value) == 2 && value <= max ? static_cast<int>(value) : -1;
}

/// Takes a zone: `Z`, `UTC`, `GMT` or an unambiguous US abbreviation, an offset such as `+05:30`, or `GMT+8`.
TENON_INLINE bool scan_zone(ValueCursor& cursor, int& offset) {
  const std::uint64_t name = cursor.take_word();
  switch (name) {
    case 0:
    case pack_word(U"UTC"):
    case pack_word(U"GMT"): break;
    case pack_word(U"Z"): return true;
    case pack_word(U"EDT"): return offset = -4 * 3600, true;
    case pack_word(U"EST"): return offset = -5 * 3600, true;
    case pack_word(U"MDT"): return offset = -6 * 3600, true;
    case pack_word(U"MST"):
    case pack_word(U"PDT"): return offset = -7 * 3600, true;
    case pack_word(U"PST"): return offset = -8 * 3600, true;
    default: return false;
  }
  const bool is_west = cursor.take('-');
  if (!is_west && !cursor.take('+')) return name != 0;
  std::uint64_t digits = 0;
  const int digit_count = cursor.take_digits(digits);
  if (digit_count == 0 || digit_count == 3 || digit_count > 4) return false;
  const int hours = static_cast<int>(digit_count == 4 ? digits / 100 : digits);
  const int minutes = digit_count == 4       ? static_cast<int>(digits % 100)
                      : cursor.peek() == ':' ? scan_clock_field(cursor, 59)
                                             : 0;
  offset = (hours * 3600 + minutes * 60) * (is_west ? -1 : 1);
  return hours <= 23 && minutes >= 0 && minutes <= 59;
}

/// Takes `AM` or `PM` in either case, or its Chinese word. Returns the hours that it adds, or -1 if there is none.
TENON_INLINE int scan_day_period(ValueCursor& cursor) {
  ValueCursor next = cursor;
  const std::uint64_t word = next.take_word();
  const bool is_am = word == pack_word(U"AM") || word == pack_word(U"am") || word == pack_word(U"上午");
  if (!is_am && word != pack_word(U"PM") && word != pack_word(U"pm") && word != pack_word(U"下午")) return -1;
  next.take(' ');
  cursor = next;
  return is_am ? 0 : 12;
}

/// Parses `15:04` or `3 PM`, with optional seconds, fraction and zone. Returns false unless that is all of `text`.
TENON_OUTLINED inline bool parse_time_of_day(ByteSpan text, DateTime& time) {
  ValueCursor cursor(text);
  int period = cursor.is_at_digit() ? -1 : scan_day_period(cursor);
  std::uint64_t hours = 0;
  if (const int digit_count = cursor.take_digits(hours); digit_count == 0 || digit_count > 2) return false;
  const bool has_minutes = cursor.peek() == ':';
  const int minutes = has_minutes ? scan_clock_field(cursor, 59) : 0;
  int seconds = 0;
  if (cursor.peek() == ':') {
    seconds = scan_clock_field(cursor, 60);
    if (cursor.take('.') || cursor.take(',')) {
      time.scale = cursor.take_digits(time.fraction);
      if (time.scale == 0 || time.scale > 18) return false;
    }
  }
  cursor.take(' ');
  if (period < 0 && cursor.is_at_letter()) period = scan_day_period(cursor);
  if (minutes < 0 || seconds < 0 || hours > (period < 0 ? 24 : 12) || (period < 0 && !has_minutes)) return false;
  time.seconds = static_cast<int>(period < 0 ? hours : hours % 12 + period) * 3600 + minutes * 60 + seconds;
  time.has_time = true;
  time.has_zone = !cursor.is_at_end();
  return !time.has_zone || (scan_zone(cursor, time.zone_offset) && cursor.is_at_end());
}

/// Finds the reading of order-dependent `fields` that `order` does not read directly. Without an order, both readings
/// of a date that ends in a four-digit year must agree. Under DateOrder::Ymd it is enough that only one is valid.
TENON_INLINE ParseStatus resolve_unordered_date(const DateFields& fields, DateOrder order, Date& date) {
  const bool is_dmy = fields.resolve(DateOrder::Dmy).is_valid();
  const bool is_mdy = fields.resolve(DateOrder::Mdy).is_valid();
  const int reading_count = (is_dmy ? 1 : 0) + (is_mdy ? 1 : 0) + (fields.resolve(DateOrder::Ymd).is_valid() ? 1 : 0);
  if (reading_count == 0) return ParseStatus::Malformed;
  if (fields.digit_counts[2] == 4) {
    date = fields.resolve(is_dmy ? DateOrder::Dmy : DateOrder::Mdy);
    if (date.day == date.month || (order == DateOrder::Ymd && reading_count == 1)) return ParseStatus::Value;
  }
  return reading_count > 1 && order == DateOrder::None ? ParseStatus::Ambiguous : ParseStatus::Contradictory;
}

/// Parses any spelling of a date and time. `order` is DateOrder::None if it is unknown.
TENON_OUTLINED inline ParseStatus parse_date_time_generic(ByteSpan text, DateOrder order, DateTime& time) {
  text = strip_text_guard(text);
  ValueCursor cursor(text);
  DateFields fields;
  time = {};
  if (!scan_date_fields(cursor, fields)) return ParseStatus::Malformed;
  if (!cursor.is_at_end() && !parse_time_of_day(text.subspan(cursor.get_position() - text.data), time))
    return ParseStatus::Malformed;
  time.date = fields.resolve(order);
  if (time.date.is_valid()) return ParseStatus::Value;
  return fields.is_order_dependent() ? resolve_unordered_date(fields, order, time.date) : ParseStatus::Malformed;
}

/// Fast path for `2024-03-14`, alone or followed by `T` or a space and a time of day.
TENON_INLINE bool parse_iso_date_time(ByteSpan text, DateTime& time) {
  if (text.size < 10 || text[4] != '-' || text[7] != '-') return false;
  // Packs the three digit pairs of `yy-mm-dd` or `hh:mm:ss`.
  const auto pack_pairs = [](std::uint64_t word) {
    return (word & 0xFFFF) | (word >> 8 & 0xFFFF0000) | (word >> 16 & 0xFFFF00000000);
  };
  std::uint64_t digits = 0;
  if (!parse_digits(load<std::uint16_t>(text.data) | pack_pairs(load<std::uint64_t>(text.data + 2)) << 16, 8, digits))
    return false;
  const auto date = static_cast<int>(digits);
  time = {{date / 10000, date / 100 % 100, date % 100}};
  if (!time.date.is_valid()) return false;
  if (text.size == 10) return true;
  if (text[10] != 'T' && text[10] != ' ') return false;

  time.has_zone = text.size == 20 && text[19] == 'Z';
  if ((text.size != 19 && !time.has_zone) || text[13] != ':' || text[16] != ':' ||
      !parse_digits(pack_pairs(load<std::uint64_t>(text.data + 11)), 6, digits)) {
    return parse_time_of_day(text.subspan(11), time);
  }
  const auto clock = static_cast<int>(digits);
  time.seconds = clock / 10000 * 3600 + clock / 100 % 100 * 60 + clock % 100;
  time.has_time = true;
  return clock / 10000 <= 24 && clock / 100 % 100 <= 59 && clock % 100 <= 60;
}

/// Requires a trimmed `text`. Returns Value, Malformed, Ambiguous or Contradictory.
TENON_HOST_DEVICE inline ParseStatus parse_date_time(ByteSpan text, DateOrder order, DateTime& time) {
  return parse_iso_date_time(text, time) ? ParseStatus::Value : parse_date_time_generic(text, order, time);
}

/// As parse_date_time, but gives the result of to_seconds.
TENON_OUTLINED inline ParseStatus parse_time(ByteSpan text, DateOrder order, Decimal& value) {
  DateTime time;
  const ParseStatus status = parse_date_time(text, order, time);
  if (status == ParseStatus::Value) value = to_seconds(time);
  return status;
}

}  // namespace tenon
