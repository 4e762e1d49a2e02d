#include "host/io/sniffer/decoration.hpp"

#include <algorithm>
#include <array>
#include <charconv>

#include "host/io/column_names.hpp"

namespace tenon::io {
namespace {

constexpr auto kRowNouns = std::to_array<std::string_view>(
    {"row", "record", "zeile", "datens", "ligne", "enregistrement", "fila", "registr", "linha", "riga", "righe", "rij",
     "rad", "wiersz", "řád",   "satır",  "строк", "рядк",           "行",   "列",      "件",    "筆",   "条",    "행"});

/// Outside parentheses, `3 rows` needs one of these to be told from a field such as `3 rows of seats`.
constexpr auto kCountVerbs = std::to_array<std::string_view>(
    {"select", "affected", "in set", "returned", "fetched", "retrieved", "column", "ausgewählt", "betroffen",
     "sélectionn", "selecci", "seleci", "selezion", "выбран", "选择", "選択", "선택"});

constexpr auto kNoRowsLines = std::to_array<std::string_view>({"no rows selected", "empty set ("});
constexpr auto kCountPrefixes = std::to_array<std::string_view>({"time taken: ", "only showing top "});
constexpr auto kTimingPrefixes = std::to_array<std::string_view>(
    {"time: ", "elapsed: ", "completion time: ", "run time: ", "abschlusszeit: ", "完成时间", "时间：", "完了時刻"});

bool is_dash(std::uint32_t code) { return code == '-' || code == '=' || code == U'─' || code == U'━' || code == U'═'; }
bool is_junction(std::uint32_t code) { return code == '+' || code == '|' || (code >= 0x2500 && code < 0x2580); }

bool contains_any(std::string_view text, std::span<const std::string_view> words) {
  return std::ranges::any_of(words, [&](std::string_view word) { return text.contains(word); });
}

bool starts_with_any(std::string_view text, std::span<const std::string_view> prefixes) {
  return std::ranges::any_of(prefixes, [&](std::string_view prefix) { return text.starts_with(prefix); });
}

/// Empty for a line that is too long to be a message of a client, or is not UTF-8.
std::string fold_short_line(std::string_view line) {
  line = trim_view(line);
  return line.size() <= 100 && get_valid_utf8_size(make_span(line)) == line.size() ? normalize_column_name(line) : "";
}

}  // namespace

std::string_view trim_view(std::string_view text) { return to_string_view(trim_whitespace(make_span(text))); }

std::optional<RuleLine> parse_rule_line(std::string_view line) {
  RuleLine rule{.is_markdown = true};
  std::size_t dash_count = 0;
  std::size_t after_junction = 0;
  bool has_spaces = false;
  while (line.ends_with(' ')) line.remove_suffix(1);
  for (std::size_t column = 0; !line.empty(); ++column) {
    const auto [code, size] = decode_code_point(make_span(line));
    if (size == 0) return std::nullopt;
    line.remove_prefix(size);
    if (is_dash(code)) {
      if (dash_count == 0 && rule.segment_count++ > 0)
        rule.column_starts.push_back(rule.separator == '|' ? after_junction : column);
      rule.longest_segment = max_value(rule.longest_segment, ++dash_count);
      continue;
    }
    dash_count = 0;
    has_spaces |= code == ' ';
    if (code == ' ' || (code == ':' && (rule.separator == '|' || line.contains('|')))) continue;
    const char separator = is_junction(code) ? '|' : static_cast<char>(code);
    if (!is_junction(code) && code != ',' && code != ';' && code != '\t') return std::nullopt;
    if (rule.separator != 0 && rule.separator != separator) return std::nullopt;
    rule.separator = separator;
    rule.has_border |= separator == '|' && rule.segment_count == 0;
    rule.is_markdown &= code == '|';
    after_junction = column + 1;
  }
  if (rule.separator == 0 && has_spaces && rule.segment_count > 1) rule.separator = ' ';
  rule.is_markdown &= rule.separator == '|';
  if (rule.longest_segment < (rule.has_border ? 1 : 2)) return std::nullopt;
  return rule;
}

bool underlines_names(std::span<const std::string_view> fields, std::span<const std::string_view> names) {
  const auto underlines = [](std::string_view field, std::string_view name) {
    const auto length = std::ranges::count_if(name, [](char c) { return (to_byte(c) & 0xC0) != 0x80; });
    return field.find_first_not_of("-=") == field.npos && std::ssize(field) >= min_value<std::ptrdiff_t>(length, 3);
  };
  return std::ranges::equal(fields, names, underlines) &&
         std::ranges::any_of(fields, [](std::string_view field) { return field.size() > 1; }) &&
         static_cast<std::size_t>(std::ranges::count(names, "")) * 2 <= names.size();
}

std::optional<std::uint64_t> parse_row_count_line(std::string_view line) {
  const std::string text = fold_short_line(line);
  if (text.find_first_of("\"\t;|\x01") != text.npos) return std::nullopt;
  if (starts_with_any(text, kNoRowsLines)) return 0;
  const std::size_t digit_index = text.find_first_of("0123456789");
  if (digit_index == text.npos || !contains_any(text, kRowNouns)) return std::nullopt;
  std::uint64_t count = 0;
  const char* after_number = std::from_chars(&text[digit_index], text.data() + text.size(), count).ptr;
  if (starts_with_any(text, kCountPrefixes)) return count;
  if (text.contains(',') && !text.contains(" in set, ")) return std::nullopt;
  const bool is_parenthesized =
      (text.starts_with('(') || text.starts_with("（")) && (text.ends_with(')') || text.ends_with("）"));
  // Chinese and Russian put a word before the number, and Japanese no space after it.
  const std::size_t number_index = text.starts_with('(') ? 1 : 0;
  const bool starts_with_number = digit_index == number_index || to_byte(text[number_index]) >= 0x80;
  const bool is_word = *after_number == ' ' || *after_number == ')' || to_byte(text[number_index]) >= 0x80 ||
                       to_byte(*after_number) >= 0x80;
  if (!starts_with_number || !is_word || (!is_parenthesized && !contains_any(text, kCountVerbs))) return std::nullopt;
  return count;
}

bool is_timing_line(std::string_view line) { return starts_with_any(fold_short_line(line), kTimingPrefixes); }

bool is_fence_line(std::string_view line) {
  line = trim_view(line);
  if (!line.starts_with("```") && !line.starts_with("~~~")) return false;
  const std::string_view language = trim_view(line.substr(min_value(line.find_first_not_of(line[0]), line.size())));
  // A long line of tildes underlines a title.
  if (line[0] == '~' && line.starts_with("~~~~~")) return false;
  return std::ranges::all_of(language, [](char c) { return to_byte(to_ascii_lower(c)) - 'a' < 26U; });
}

}  // namespace tenon::io
