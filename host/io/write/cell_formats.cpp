#include "host/io/write/cell_formats.hpp"

#include "host/io/formats/value_decoding.hpp"

namespace tenon::io {
namespace {

/// LibreOffice's limit; Excel's is 30.
constexpr int kMaxFormatDecimals = 20;

constexpr auto kMonthNames =
    std::to_array<std::string_view>({"January", "February", "March", "April", "May", "June", "July", "August",
                                     "September", "October", "November", "December"});

bool is_ascii_letter(char c) { return to_byte(to_ascii_lower(c)) - 'a' < 26U; }

std::string_view strip_percent_sign(std::string_view text) {
  return text.substr(0, text.size() - (text.ends_with('%') ? 1 : 0));
}

void append_quoted_literal(std::string_view text, std::string& code) {
  if (!text.empty()) code.append("\"").append(text).append("\"");
}

/// Translates the spelling of one date, token by token.
class DateFormatMatcher {
 public:
  /// `roles` has a letter for each numeric token: y, m and d in some order, then h, n (minute), s and f (fraction).
  DateFormatMatcher(std::string_view text, const DateTime& time, std::string_view roles, std::string& code)
      : time_(time),
        roles_(roles),
        code_(code),
        rest_(text),
        has_day_period_(text.contains("AM") || text.contains("PM")) {}

  bool match() {
    code_.clear();
    while (!rest_.empty()) {
      const bool matches = is_digit(rest_[0])          ? match_digits(take_while(is_digit))
                           : is_ascii_letter(rest_[0]) ? match_word(take_while(is_ascii_letter))
                                                       : match_separator();
      if (!matches) return false;
    }
    return true;
  }

 private:
  std::string_view take_while(bool (*predicate)(char)) {
    const std::string_view token(rest_.begin(), std::ranges::find_if_not(rest_, predicate));
    rest_.remove_prefix(token.size());
    return token;
  }

  char take_role() { return role_index_ < roles_.size() ? roles_[role_index_++] : '\0'; }

  bool match_digits(std::string_view digits) {
    const char role = take_role();
    code_.append(digits.size(), role == 'f' ? '0' : role == 'n' ? 'm' : role);
    const int number = decode_number<int>(digits).value_or(-1);
    const int hour = time_.seconds / 3600;
    switch (role) {
      case 'y':
        return digits.size() == 4 ? number == time_.date.year : digits.size() == 2 && number == time_.date.year % 100;
      case 'm': return digits.size() <= 2 && number == time_.date.month;
      case 'd': return digits.size() <= 2 && number == time_.date.day;
      case 'h': return hour < 24 && number == (has_day_period_ ? (hour + 11) % 12 + 1 : hour);
      case 'n': return number == time_.seconds / 60 % 60;
      case 's': return number == time_.seconds % 60;
      default: return role == 'f' && digits.size() <= 3;
    }
  }

  bool match_word(std::string_view word) {
    if (word == "T" || word == "Z") return code_.append("\\").append(word), true;
    if (word == "AM" || word == "PM") return code_ += "AM/PM", true;
    const std::string_view month = kMonthNames.at(time_.date.month - 1);
    if (take_role() != 'm' || (word != month && word != month.substr(0, 3))) return false;
    code_.insert(0, "[$-409]");  // English names in any locale
    code_ += word.size() == 3 ? "mmm" : "mmmm";
    return true;
  }

  bool match_separator() {
    if (to_byte(rest_[0]) >= 0x80)
      return append_quoted_literal(take_while([](char c) { return to_byte(c) >= 0x80; }), code_), true;
    const char c = rest_[0];
    rest_.remove_prefix(1);
    if (roles_.substr(role_index_) == "f" && c != ' ') return code_ += '.', c == '.';
    if (c != '-' && c != ' ' && c != ':') code_ += '\\';
    code_ += c;
    return role_index_ > 0;  // not a text guard
  }

  const DateTime& time_;
  std::string_view roles_;
  std::string& code_;
  std::string_view rest_;
  bool has_day_period_;
  std::size_t role_index_ = 0;
};

}  // namespace

bool is_displayable(const NumberField& number) {
  const NumberText& parts = number.parts;
  const std::size_t integer_size = parts.integer_digits + (parts.separator == ',' ? (parts.integer_digits - 1) / 3 : 0);
  const bool has_standard_mantissa = parts.decimals == 0 ? parts.mantissa.size == integer_size
                                                         : parts.mantissa.size == integer_size + 1 + parts.decimals &&
                                                               parts.mantissa[integer_size] == '.';
  const int digit_count = number.count_significant_digits();
  const bool is_percent = number.suffix.ends_with('%');
  const auto is_literal = [](std::string_view text) {
    return std::ranges::none_of(text, [](char c) { return c == '"' || c == '%' || is_digit(c); });
  };
  return has_standard_mantissa && parts.integer_digits > 0 && !number.has_leading_zero() &&
         digit_count <= kExcelDigits && parts.decimals <= kMaxFormatDecimals &&
         parts.exponent == (is_percent ? -2 : 0) && (!parts.negative || digit_count > 0) && is_literal(number.prefix) &&
         is_literal(strip_percent_sign(number.suffix));
}

void derive_number_format(const NumberField& number, std::string& code) {
  const NumberText& parts = number.parts;
  code.clear();
  if (number.prefix != "-") append_quoted_literal(number.prefix, code);
  if (parts.separator == ',') code += "#,##";
  code += '0';
  for (int i = 0; parts.decimals > 0 && i <= parts.decimals; ++i) code += i == 0 ? '.' : '0';
  append_quoted_literal(strip_percent_sign(number.suffix), code);
  if (number.suffix.ends_with('%')) code += '%';
  // A second section is for negative numbers, and gets no automatic minus.
  if (parts.negative && number.prefix != "-") code += ';' + code;
}

std::optional<int> get_serial_day(const Date& date) {
  const int serial = date.get_day_number() - Date{1899, 12, 30}.get_day_number();
  return serial >= 61 ? std::optional(serial) : std::nullopt;
}

bool derive_date_format(std::string_view text, const DateTime& time, DateOrder order, std::string& code) {
  if (!get_serial_day(time.date) || (time.has_zone && !text.ends_with('Z'))) return false;
  if (text.size() == 10 && !time.has_time && text[4] == '-' && text[7] == '-' && is_digit(text[5]) &&
      is_digit(text[6]) && is_digit(text[8]) && is_digit(text[9]))
    return code = "yyyy-mm-dd", true;  // fast path
  const auto matches = [&](std::string_view roles) { return DateFormatMatcher(text, time, roles, code).match(); };
  return (order == DateOrder::Dmy && matches("dmyhnsf")) || matches("ymdhnsf") || matches("mdyhnsf") ||
         matches("dmyhnsf");
}

}  // namespace tenon::io
