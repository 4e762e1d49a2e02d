#include "host/io/formats/xlsx/number_format.hpp"

#include "host/io/formats/csv_utils.hpp"
#include "host/io/formats/value_formatting.hpp"

namespace tenon::io {
namespace {

constexpr std::int64_t kDayMilliseconds = 86'400'000;
constexpr double kAfterYear9999 = 2'958'466;

/// The first section of a format code. Without conditions, it is the one for positive numbers.
struct Section {
  std::string symbols;  // in lower case, without literal text
  std::string mask;     // literal text, and a zero byte for each digit from the first `0` on, up to any point
  bool elapsed = false;
  std::string_view condition;  // such as `<=999`
  std::size_t size = 0;        // in the code

  explicit Section(std::string_view code) {
    for (std::size_t& position = size; position < code.size() && code[position] != ';'; ++position) {
      const char c = to_ascii_lower(code[position]);
      if (c == '"' || c == '[') {
        const std::size_t end = min_value(code.find(c == '"' ? '"' : ']', position + 1), code.size());
        const std::string_view inside = code.substr(position + 1, end - position - 1);
        if (c == '"') add_to_mask(inside);
        elapsed |= c == '[' && !inside.empty() && inside.find_first_not_of("hmsHMS") == inside.npos;
        if (c == '[' && inside.find_first_of("<>=") == 0) condition = inside;
        position = end;
      } else if (c == '\\' || c == '_' || c == '*') {
        if (c == '\\') add_to_mask(code.substr(position + 1, 1));
        ++position;
      } else {
        symbols += c;
        const bool is_fixed_digit = c == '0' || (c == '#' && has_any_symbol("0"));
        if (is_fixed_digit || c != '#')
          add_to_mask(is_fixed_digit ? std::string_view("\0", 1) : code.substr(position, 1));
      }
    }
  }

  void add_to_mask(std::string_view text) {
    if (!has_any_symbol(".")) mask += text;
  }

  bool has_any_symbol(const char* any) const { return symbols.find_first_of(any) != std::string::npos; }
};

/// Stored integers are copied verbatim, since a double would lose the last digits of a long id.
bool is_integer_text(std::string_view stored) {
  if (stored.starts_with('-')) stored.remove_prefix(1);
  return !stored.empty() && std::ranges::all_of(stored, is_digit);
}

}  // namespace

NumberFormat::NumberFormat() = default;

NumberFormat::NumberFormat(std::string_view code) {
  if (Section(code).condition.empty()) {
    parse_section(code);
    return;
  }
  constexpr std::size_t kMaxNumberSections = 3;
  while (!code.empty() && branches_.size() < kMaxNumberSections) {
    const Section section(code);
    const std::size_t bound_offset = min_value(section.condition.find_first_not_of("<>= "), section.condition.size());
    Branch& branch = branches_.emplace_back(std::string(section.condition.substr(0, bound_offset)));
    const std::string_view bound = section.condition.substr(bound_offset);
    std::from_chars(bound.begin(), bound.end(), branch.bound);
    branch.format.parse_section(code);
    code.remove_prefix(min_value(section.size + 1, code.size()));
  }
  // Of three sections, a second one without a condition is for negative numbers.
  if (branches_.size() == kMaxNumberSections && branches_[1].comparison.empty()) branches_[1].comparison = "<";
}

void NumberFormat::parse_section(std::string_view code) {
  const Section section(code);
  if (section.symbols.find("general") != std::string::npos) return;
  const bool time = section.has_any_symbol("hs");
  if (section.elapsed) {
    kind_ = Kind::Duration;
  } else if (section.has_any_symbol("yd") || section.symbols.find("mmm") != std::string::npos ||
             (!time && section.has_any_symbol("m"))) {
    kind_ = time ? Kind::DateTime : Kind::Date;
  } else if (time) {
    kind_ = Kind::Time;
  } else if (!section.has_any_symbol(",%e/?@") && std::ranges::count(section.mask, '\0') > 1) {
    kind_ = Kind::Padded;
    mask_ = section.mask;
  }
}

NumberFormat NumberFormat::get_built_in(unsigned id) {
  const auto is_in_range = [id](unsigned first, unsigned last) { return id >= first && id <= last; };
  if (id == 22) return NumberFormat("d h");
  if (id == 46) return NumberFormat("[h]");
  if (is_in_range(18, 21) || is_in_range(32, 35) || id == 45 || id == 47) return NumberFormat("h");
  // From 27 on these are the dates of East Asian and Thai versions of Excel.
  return is_in_range(14, 17) || is_in_range(27, 36) || is_in_range(50, 58) || is_in_range(71, 74) || id == 81
             ? NumberFormat("d")
             : NumberFormat();
}

ColumnKind NumberFormat::write_number(Writer& out, std::string_view stored, bool uses_1904_epoch) const {
  const auto copy_stored = [&](ColumnKind kind) { return write_csv_field(out, stored), kind; };
  if (kind_ == Kind::Plain && branches_.empty() && is_integer_text(stored)) return copy_stored(ColumnKind::Number);
  double number = 0;
  const auto [end, error_code] = std::from_chars(stored.begin(), stored.end(), number);
  if (error_code != std::errc{} || end != stored.end()) return copy_stored(ColumnKind::String);
  for (const Branch& branch : branches_) {
    if (branch.matches_value(number)) return branch.format.write_number(out, stored, uses_1904_epoch);
  }
  if (kind_ == Kind::Padded && std::fabs(number) < 1e15) return put_padded(out, number), ColumnKind::String;
  if (kind_ >= Kind::Date && std::fabs(number) < kAfterYear9999) return put_date_time(out, number, uses_1904_epoch);
  if (is_integer_text(stored)) return copy_stored(ColumnKind::Number);
  put_real(out, number);
  return ColumnKind::Number;
}

void NumberFormat::put_padded(Writer& out, double number) const {
  Buffer<char> buffer;
  Writer plain(buffer);
  put_real(plain, std::fabs(number));
  const std::string_view text(buffer.data(), plain.position());
  std::string_view digits = text.substr(0, text.find_first_of(".E"));
  const std::string_view decimals = text.substr(digits.size());
  std::string formatted = mask_;
  formatted.insert(formatted.rfind('\0') + 1, decimals);
  const std::size_t first = formatted.find('\0');
  for (std::size_t position = formatted.size(); position-- > first;) {
    if (formatted[position] != '\0') continue;
    formatted[position] = digits.empty() ? '0' : digits.back();
    digits.remove_suffix(digits.empty() ? 0 : 1);
  }
  write_csv_field(out, (number < 0 ? "-" : "") + formatted.insert(first, digits));
}

/// A date or time component is written even if the format hides it.
ColumnKind NumberFormat::put_date_time(Writer& out, double serial, bool uses_1904_epoch) const {
  const std::int64_t ticks = std::llrint(serial * kDayMilliseconds);
  if (kind_ == Kind::Duration || (kind_ == Kind::Time && ticks < kDayMilliseconds))
    return put_time<3>(out, ticks), ColumnKind::Time;
  // Excel treats 1900 as a leap year, so serial numbers before 1 March 1900 are offset by one day.
  const bool early = !uses_1904_epoch && serial >= 1 && serial < 60;
  const std::int64_t day_zero = uses_1904_epoch ? -24'107 : early ? -25'568 : -25'569;
  if (kind_ == Kind::Date && ticks % kDayMilliseconds == 0)
    return put_date(out, day_zero + ticks / kDayMilliseconds), ColumnKind::Date;
  put_instant<3>(out, day_zero, ticks);
  return ColumnKind::Date;
}

}  // namespace tenon::io
