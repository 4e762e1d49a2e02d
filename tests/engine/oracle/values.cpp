#include "tests/engine/oracle/values.hpp"

#include <algorithm>
#include <cstdio>
#include <ctime>

namespace tenon::oracle {
namespace {

using Replacements = std::initializer_list<std::pair<std::string_view, std::string_view>>;

std::string replace_all(std::string text, Replacements replacements) {
  for (const auto& [from, to] : replacements) {
    for (auto offset = text.find(from); offset != std::string::npos; offset = text.find(from))
      text.replace(offset, from.size(), to);
  }
  return text;
}

bool is_all_digits(const std::string& text) {
  return !text.empty() && text.find_first_not_of("0123456789") == std::string::npos;
}

Int128 get_power_of_ten(int exponent) { return exponent <= 0 ? 1 : 10 * get_power_of_ten(exponent - 1); }

std::string format_fixed_point(Int128 units, int decimals) {
  std::string text;
  for (Int128 rest = units < 0 ? -units : units; rest != 0 || std::ssize(text) <= decimals; rest /= 10) {
    text.insert(text.begin(), static_cast<char>('0' + rest % 10));
  }
  if (decimals > 0) text.insert(text.size() - decimals, ".");
  return units < 0 ? "-" + text : text;
}

Number compute_sum(const std::vector<std::string>& fields) {
  Number total;
  for (const std::string& field : fields) {
    total.units += parse_number(field)->units;
    total.decimals = std::max(total.decimals, parse_number(field)->decimals);
  }
  return total;
}

bool is_canonical_integer(const std::string& text) {
  const std::string digits = text.substr(text[0] == '-' ? 1 : 0);
  return text == "0" || (is_all_digits(digits) && digits[0] != '0' && digits.size() <= 18);
}

/// Rewrites an amount with a currency, separators, another kind of sign or a percent sign as a plain number.
std::string to_plain_number(std::string text) {
  text = trim(replace_all(text, {{"$", ""}, {"€", ""}, {"EUR", ""}, {"−", "-"}, {"７", "7"}, {"%", "e-2"}}));
  if (text.starts_with('(') && text.ends_with(')')) text = "-" + trim(text.substr(1, text.size() - 2));
  if (text.size() > 1 && text.ends_with('-')) text = "-" + text.substr(0, text.size() - 1);
  const std::size_t last_mark = text.find_last_of(".,");
  const bool has_decimal_comma = last_mark != std::string::npos && text[last_mark] == ',';
  return has_decimal_comma ? replace_all(text, {{".", ""}, {",", "."}}) : replace_all(text, {{",", ""}, {"'", ""}});
}

/// Returns the seconds since 1970. Slashes are month first; `month_first` is the order of a dotted date.
std::optional<std::time_t> parse_time(const std::string& text, bool month_first) {
  for (const std::string date :
       {"%F", "%Y/%m/%d", "%m/%d/%Y", "%d %b %Y", "%b %d, %Y", month_first ? "%m.%d.%Y" : "%d.%m.%Y"}) {
    for (const char* clock : {"", "T%T", " %T", "T%T%z", " %I:%M %p"}) {
      std::tm time{};
      const char* end = strptime(text.c_str(), (date + clock).c_str(), &time);
      const long utc_offset = time.tm_gmtoff;
      if (end != nullptr && *end == 0) return timegm(&time) - utc_offset;
    }
  }
  return std::nullopt;
}

std::string format_iso_time(std::time_t seconds) {
  std::tm time{};
  char text[32];
  return {text, std::strftime(text, sizeof text, seconds % 86400 == 0 ? "%F" : "%FT%T", gmtime_r(&seconds, &time))};
}

/// Removes the invisible characters, line ends and constant formula around a key.
std::string unwrap_key(const std::string& field) {
  const std::string text = trim(field);
  for (const std::string_view padding : {"\n", "\r", "\u200B", "\u202D", "\u202C", "\uFEFF"}) {
    if (text.starts_with(padding)) return unwrap_key(text.substr(padding.size()));
    if (text.ends_with(padding)) return unwrap_key(text.substr(0, text.size() - padding.size()));
  }
  return text.starts_with("=\"") && text.size() > 2 && text.ends_with('"') ? text.substr(2, text.size() - 3) : text;
}

std::string strip_punctuation(const std::string& text) {
  if (parse_number(text) && !text.starts_with('\'')) return text.starts_with('+') ? text.substr(1) : text;
  std::string kept = replace_all(text, {{"\u00A0", ""}, {"，", ""}});
  std::erase_if(kept, [](unsigned char c) { return c < 0x80 && std::isalnum(c) == 0; });
  return kept.empty() ? text : kept;
}

}  // namespace

std::string trim(std::string text) {
  for (const std::string_view space : {" ", "\t", "\u00A0", "\u3000"}) {
    if (text.starts_with(space)) return trim(text.substr(space.size()));
    if (text.ends_with(space)) return trim(text.substr(0, text.size() - space.size()));
  }
  return text;
}

bool is_null(const std::string& field, const std::vector<std::string>& nulls) {
  const std::string text = trim(field);
  return text.empty() || text == "\\N" || std::ranges::count(nulls, text) != 0;
}

bool is_null_word(const std::string& field) { return field == "NA" || field == "N/A" || field == "nan"; }

std::optional<Number> parse_number(const std::string& field) {
  std::string text = to_plain_number(field);
  int exponent = 0;
  if (const auto offset = text.find('e'); offset != std::string::npos) {
    const std::string tail = text.substr(offset + 1);
    if (!is_all_digits(tail.substr(tail.starts_with('-') ? 1 : 0))) return std::nullopt;
    exponent = std::stoi(tail);
    text.resize(offset);
  }
  const bool negative = text.starts_with('-');
  if (negative || text.starts_with('+')) text.erase(0, 1);
  if (const auto offset = text.find('.'); offset != std::string::npos) {
    text.erase(offset, 1);
    exponent -= static_cast<int>(text.size() - offset);
  }
  if (!is_all_digits(text)) return std::nullopt;
  Int128 value = 0;
  for (const char digit : text) value = value * 10 + (digit - '0');
  return Number{(negative ? -value : value) * get_power_of_ten(kScale + exponent), std::max(-exponent, 0)};
}

Int128 parse_ordering_value(const std::string& field) {
  if (const auto number = parse_number(field)) return number->units;
  return Int128{*parse_time(trim(field), false)} * get_power_of_ten(kScale);
}

std::string format_sum(const std::vector<std::string>& fields) {
  const Number total = compute_sum(fields);
  return format_fixed_point(total.units / get_power_of_ten(kScale - total.decimals), total.decimals);
}

std::string format_mean(const std::vector<std::string>& fields) {
  const Number total = compute_sum(fields);
  const Int128 units = (total.units < 0 ? -total.units : total.units) / get_power_of_ten(kScale - 6 - total.decimals);
  const Int128 count = std::ssize(fields);
  Int128 mean = units / count;
  if (2 * (units % count) + mean % 2 > count) ++mean;
  std::string text = format_fixed_point(total.units < 0 ? -mean : mean, total.decimals + 6);
  text.resize(text.find_last_not_of('0') + 1);
  if (text.back() == '.') text.pop_back();
  return text;
}

KeyPart make_key_part(const std::string& field, const KeyOptions& options) {
  if (is_null(unwrap_key(field), options.nulls) || unwrap_key(field) == "#N/A" ||
      (options.is_sort_key && is_null_word(field)))
    return {};
  std::string text = replace_all(unwrap_key(field), {{"e\u0301", "é"}, {"E\u0301", "É"}});
  if (options.ignore_width) text = replace_all(text, {{"Ａ", "A"}, {"７", "7"}});
  if (options.ignore_case) {
    text = replace_all(text, {{"É", "é"}, {"ß", "ss"}, {"Ａ", "ａ"}});
    for (char& c : text) c = c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
  }
  if (options.ignore_accents) text = replace_all(text, {{"é", "e"}, {"É", "E"}, {"ë", "e"}, {"ø", "o"}});
  if (options.ignore_punctuation) text = strip_punctuation(text);
  if (options.numeric ? parse_number(text).has_value() : options.integers && is_canonical_integer(text)) {
    return {KeyPart::Kind::Number, parse_number(text)->units};
  }
  const auto time = options.dates ? parse_time(unwrap_key(field), options.month_first) : std::nullopt;
  if (time && options.is_sort_key) return {KeyPart::Kind::Time, *time};
  return {KeyPart::Kind::Text, 0, time ? format_iso_time(*time) : text};
}

bool is_non_null_key(const Key& key) {
  return std::ranges::none_of(key, [](const KeyPart& part) { return part.kind == KeyPart::Kind::Null; });
}

}  // namespace tenon::oracle
