// What a cell's number format says about its value: that it is a date or a time, or has leading zeros.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "host/io/column_type.hpp"
#include "kernels/common/buffer.hpp"

namespace tenon::io {

/// Other formats, such as a currency or a decimal count, affect only display, and the full stored number is written.
class NumberFormat {
 public:
  NumberFormat();
  explicit NumberFormat(std::string_view code);

  /// Returns the predefined format that a workbook references by `id` alone.
  static NumberFormat get_built_in(unsigned id);

  /// Writes the `stored` number as a CSV field, and returns the kind of that value.
  ColumnKind write_number(Writer& out, std::string_view stored, bool uses_1904_epoch) const;

 private:
  enum class Kind : std::uint8_t { Plain, Padded, Date, DateTime, Time, Duration };

  struct Branch;

  void parse_section(std::string_view code);
  void put_padded(Writer& out, double number) const;
  ColumnKind put_date_time(Writer& out, double serial, bool uses_1904_epoch) const;

  Kind kind_ = Kind::Plain;
  std::string mask_;              // for Padded: the literal text of the integer part, with a NUL byte per digit
  std::vector<Branch> branches_;  // of a format with conditions; the first that holds applies
};

/// A section such as `[<=999]000`. One without a condition has an empty `comparison`.
struct NumberFormat::Branch {
  std::string comparison;
  double bound = 0;
  NumberFormat format;

  bool matches_value(double number) const {
    return comparison.empty() || comparison.contains(number < bound ? '<' : number > bound ? '>' : '=');
  }
};

}  // namespace tenon::io
