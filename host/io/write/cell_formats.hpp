// Excel number formats that display a value exactly as its source text spells it.
#pragma once

#include "host/io/write/typed_column.hpp"

namespace tenon::io {

/// Excel keeps this many significant digits of a number.
inline constexpr int kExcelDigits = 15;

/// Returns whether some number format displays `number` unchanged.
bool is_displayable(const NumberField& number);

/// Sets `code` to that format, such as `0.00` or `"$"#,##0`. Requires is_displayable(number).
void derive_number_format(const NumberField& number, std::string& code);

/// Returns the serial number of the date in the 1900 date system, or nullopt before 1 March 1900, where spreadsheets
/// disagree.
std::optional<int> get_serial_day(const Date& date);

/// Sets `code` to a format such as `m\/d\/yyyy`. Returns false if none displays `time` as `text`.
bool derive_date_format(std::string_view text, const DateTime& time, DateOrder order, std::string& code);

}  // namespace tenon::io
