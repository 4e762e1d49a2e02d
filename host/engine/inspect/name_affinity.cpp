#include "host/engine/inspect/name_affinity.hpp"

#include <algorithm>
#include <array>
#include <vector>

namespace tenon::inspection {
namespace {

constexpr auto kKeySuffixes = std::to_array<std::string_view>(
    {"uuid", "id", "key", "code", "number", "num", "no", "ref", "sku", "fk", "编号", "编码", "代码", "号", "码"});

constexpr auto kMeasureWords = std::to_array<std::string_view>(
    {"age",    "amount", "balance", "cost",  "count", "day",    "days",     "duration", "height", "hour",
     "length", "minute", "month",   "price", "qty",   "rank",   "quantity", "rating",   "salary", "score",
     "size",   "stock",  "total",   "units", "value", "weight", "year",     "数量",     "金额",   "年龄"});

/// Splits at punctuation and at camelCase boundaries, and converts to lower case.
std::vector<std::string> split_name_words(std::string_view name) {
  std::vector<std::string> words;
  bool is_in_word = false;
  bool is_after_lower = false;
  for (const char c : name) {
    const bool is_upper = c >= 'A' && c <= 'Z';
    const bool is_lower = c >= 'a' && c <= 'z';
    const bool is_word_byte = is_upper || is_lower || (c >= '0' && c <= '9') || static_cast<unsigned char>(c) >= 0x80;
    if (is_word_byte && (!is_in_word || (is_upper && is_after_lower))) words.emplace_back();
    if (is_word_byte) words.back() += is_upper ? static_cast<char>(c - 'A' + 'a') : c;
    is_in_word = is_word_byte;
    is_after_lower = is_lower;
  }
  return words;
}

std::string concatenate_words(std::span<const std::string> words) {
  std::string text;
  for (const std::string& word : words) text += word;
  return text;
}

/// True for `cityCode` and `cities`, or `o_custkey` and `customer`.
bool is_named_after(const ColumnName& column, const std::string& table_stem) {
  if (column.is_measure || table_stem.size() < 3 || column.stem.size() < 3) return false;
  return column.stem.contains(table_stem) || (column.is_key_like && table_stem.contains(column.stem));
}

bool is_reference_to(const ColumnName& column, const ColumnName& target) {
  return column.table_stem != target.table_stem && !target.is_measure && is_named_after(column, target.table_stem);
}

bool have_common_stem(const ColumnName& a, const ColumnName& b) {
  const auto& [shorter, longer] = std::ranges::minmax(a.stem, b.stem, {}, &std::string::size);
  return shorter.size() >= 4 && (longer.starts_with(shorter) || longer.ends_with(shorter));
}

}  // namespace

std::string get_table_stem(std::string_view table_name) {
  std::vector<std::string> words = split_name_words(table_name);
  // A number tells copies of one table apart: `airports_2`, `sales_2024`.
  if (words.size() > 1 && words.back().find_first_not_of("0123456789") == std::string::npos) words.pop_back();
  std::string stem = concatenate_words(words);
  stem.resize(stem.size() - (stem.ends_with("ies") ? 3 : stem.ends_with("es") ? 2 : stem.ends_with('s') ? 1 : 0));
  return stem;
}

ColumnName parse_column_name(std::string_view name, const std::string& table_stem,
                             std::span<const std::string> table_stems) {
  const std::vector<std::string> words = split_name_words(name);
  ColumnName result{.text = concatenate_words(words), .table_stem = table_stem};
  if (words.empty()) return result;
  const bool has_prefix = words.size() > 1 && words[0].size() <= 2 && !std::ranges::contains(kKeySuffixes, words[1]);
  result.stem = concatenate_words(std::span(words).subspan(has_prefix ? 1 : 0));
  const auto suffix = std::ranges::find_if(kKeySuffixes, [&](std::string_view s) { return result.stem.ends_with(s); });
  if (suffix != kKeySuffixes.end()) result.stem.resize(result.stem.size() - suffix->size());
  result.is_key_like = suffix != kKeySuffixes.end() || words[0] == "id";
  result.is_measure = std::ranges::contains(kMeasureWords, words.back());
  const auto table = std::ranges::find_if(table_stems, [&](const auto& stem) { return is_named_after(result, stem); });
  if (table != table_stems.end()) result.referenced_table_stem = *table;
  return result;
}

NameAffinity compare_names(const ColumnName& child, bool is_child_key, const ColumnName& parent, bool is_parent_key) {
  if (parent.text.empty() || child.text.empty()) return {.chance_prior = child.is_measure ? 0.2 : 1};
  if ((is_parent_key && is_reference_to(child, parent)) || (is_child_key && is_reference_to(parent, child))) {
    return {.weight = 2.5, .is_related = true};
  }
  if (child.text == parent.text) {
    if (child.is_generic()) return {.weight = 1.3};
    return {.weight = child.is_key_like ? 2 : 1.6, .is_related = true};
  }
  if (!child.stem.empty() && child.stem == parent.stem) {
    return {.weight = child.is_key_like ? 1.9 : 1.5, .is_related = true};
  }
  if (child.is_measure == parent.is_measure && have_common_stem(child, parent)) {
    return {.weight = 1.4, .is_related = true};
  }
  if (child.table_stem == parent.table_stem && child.is_key_like && parent.is_key_like && is_parent_key &&
      !is_child_key && child.referenced_table_stem.empty()) {
    return {.is_related = true};  // a hierarchy within one table, whose parents may be a narrow range of its rows
  }
  const bool is_for_other_table =
      !child.referenced_table_stem.empty() && child.referenced_table_stem != parent.table_stem;
  if (child.is_measure || parent.is_measure || is_for_other_table) return {.chance_prior = 0.2};
  return {.chance_prior = child.is_key_like && parent.is_key_like ? 0.9 : 0.6};
}

}  // namespace tenon::inspection
