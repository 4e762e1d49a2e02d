#include "host/cli/value_parsers.hpp"

#include <charconv>
#include <cmath>

#include "kernels/core/types/string_utils.hpp"

namespace tenon::cli {
namespace {

constexpr std::size_t kNotFound = std::string_view::npos;

std::string_view trim_view(std::string_view text) { return to_string_view(trim_whitespace(make_span(text))); }

/// Returns the offset of the quote that closes the one at `open`, or kNotFound.
std::size_t find_closing_quote(std::string_view text, std::size_t open) {
  std::size_t offset = text.find('"', open + 1);
  while (offset != kNotFound && text.substr(offset, 2) == "\"\"") offset = text.find('"', offset + 2);
  return offset;
}

/// A quote opens a name at the start, after `,` or `=`, or after a dot, as in `orders."net, EUR"`.
bool is_opening_quote(std::string_view text, std::size_t offset) {
  if (text[offset] != '"') return false;
  const std::string_view before = trim_view(text.substr(0, offset));
  return before.empty() || before.back() == ',' || before.back() == '=' || text[offset - 1] == '.';
}

}  // namespace

std::size_t find_unquoted(std::string_view text, char separator) {
  for (std::size_t offset = 0; offset < text.size(); ++offset) {
    if (text[offset] == separator) return offset;
    if (is_opening_quote(text, offset)) offset = find_closing_quote(text, offset);
    if (offset == kNotFound) break;
  }
  return kNotFound;
}

std::vector<std::string_view> split_unquoted(std::string_view text, char separator) {
  std::vector<std::string_view> items;
  for (std::size_t offset = find_unquoted(text, separator); offset != kNotFound;
       offset = find_unquoted(text, separator)) {
    items.push_back(text.substr(0, offset));
    text.remove_prefix(offset + 1);
  }
  items.push_back(text);
  return items;
}

std::string parse_name(std::string_view item, std::string_view option) {
  item = trim_view(item);
  std::string name(item);
  const std::size_t open = item.find('"');
  if (open != kNotFound && is_opening_quote(item, open)) {
    const std::size_t close = find_closing_quote(item, open);
    if (close == kNotFound) throw_usage_error("{}: the quote in {} never closes", option, item);
    if (close + 1 == item.size()) {
      name.resize(open);
      for (std::size_t offset = open + 1; offset < close; offset += item[offset] == '"' ? 2 : 1) name += item[offset];
    }
  }
  if (name.empty()) throw_usage_error("{}: a name is missing; one that holds , or = goes in double quotes", option);
  return name;
}

std::vector<std::string> parse_name_list(std::string_view list, std::string_view option) {
  std::vector<std::string> names;
  for (const std::string_view item : split_unquoted(list, ',')) names.push_back(parse_name(item, option));
  return names;
}

std::string to_lower_case(std::string_view text) {
  std::string lower;
  for (const char c : text) lower += to_ascii_lower(c);
  return lower;
}

std::optional<std::uint64_t> parse_unsigned(std::string_view text) {
  std::uint64_t number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  return error == std::errc{} && end == text.data() + text.size() ? std::optional(number) : std::nullopt;
}

std::optional<std::uint64_t> parse_byte_size(std::string_view text) {
  if (const auto bytes = parse_unsigned(text)) return bytes;
  double amount = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), amount, std::chars_format::fixed);
  const std::string unit = to_lower_case(trim_view(text.substr(static_cast<std::size_t>(end - text.data()))));
  const std::size_t power = unit.empty() ? kNotFound : std::string_view("kmgt").find(unit[0]);
  if (error != std::errc{} || power == kNotFound) return std::nullopt;
  if (unit.size() > 1 && unit.substr(1) != "b" && unit.substr(1) != "ib") return std::nullopt;
  const double bytes = std::ldexp(amount, 10 * static_cast<int>(power + 1));
  return bytes >= 0 && bytes < 0x1p63 ? std::optional(static_cast<std::uint64_t>(bytes)) : std::nullopt;
}

}  // namespace tenon::cli
