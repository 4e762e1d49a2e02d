#include "host/engine/inspect/dialect_heuristics.hpp"

#include <algorithm>
#include <set>

#include "host/io/column_names.hpp"

namespace tenon::inspection {
namespace {

constexpr std::size_t kMaxComparedCount = 8;

template <class Test>
double get_matching_fraction(const Rows& rows, Test test) {
  return rows.empty() ? 0 : static_cast<double>(std::ranges::count_if(rows, test)) / static_cast<double>(rows.size());
}

/// Maps digits to 9 and letters to A: `A9999` for `P2204`.
std::string get_character_pattern(std::string_view field) {
  std::string pattern(field);
  for (char& c : pattern) c = is_digit(c) ? '9' : to_byte(to_ascii_lower(c)) - 'a' < 26U ? 'A' : c;
  return pattern;
}

std::set<std::string> get_normalized_names(const InputSample& sample) {
  std::set<std::string> names;
  for (const ColumnProfile& column : sample.preview.columns) names.insert(io::normalize_column_name(column.name));
  return names;
}

}  // namespace

std::optional<std::string> find_unusual_delimiter(const InputSample& sample) {
  if (sample.preview.columns.size() != 1) return std::nullopt;
  for (const std::string_view delimiter : {"::", "\"", "^", "~", "\x1f"}) {
    const auto is_split = [&](const auto& row) { return row[0].find(delimiter, 1) < row[0].size() - delimiter.size(); };
    if (get_matching_fraction(sample.rows, is_split) >= 0.75) return std::string(delimiter);
  }
  return std::nullopt;
}

bool is_header_likely_data(const std::vector<InputSample>& samples, std::size_t input) {
  const InputSample& sample = samples[input];
  if (!sample.preview.header_assumed) return false;
  const std::vector<ColumnProfile>& columns = sample.preview.columns;
  for (std::size_t column = 0; column < std::min(columns.size(), kMaxComparedCount); ++column) {
    const std::string& name = columns[column].name;
    // An unnamed first column is common in real headers, where it holds row labels.
    if (column > 0 && name == io::make_positional_name(column)) return true;
    const std::string pattern = get_character_pattern(name);
    const auto is_alike = [&](const auto& row) { return get_character_pattern(trim_field(row[column])) == pattern; };
    if (std::ranges::count(pattern, '9') >= 2 && get_matching_fraction(sample.rows, is_alike) >= 0.25) return true;
    for (std::size_t other = 0; other < std::min(samples.size(), kMaxComparedCount); ++other) {
      const auto holds_name = [&](const auto& row) { return std::ranges::count(row, name) != 0; };
      if (other != input && std::ranges::any_of(samples[other].rows, holds_name)) return true;
    }
  }
  return false;
}

bool are_headers_unrelated(const std::vector<InputSample>& samples) {
  const std::set<std::string> first = get_normalized_names(samples[0]);
  const auto is_unrelated = [&](const InputSample& sample) {
    return sample.preview.header_assumed && sample.preview.columns.size() == samples[0].preview.columns.size() &&
           std::ranges::none_of(get_normalized_names(sample),
                                [&](const std::string& name) { return first.contains(name); });
  };
  return samples.size() > 1 && samples[0].preview.header_assumed &&
         std::all_of(samples.begin() + 1, samples.end(), is_unrelated);
}

bool have_same_columns(const std::vector<InputSample>& samples) {
  const std::set<std::string> first = get_normalized_names(samples[0]);
  return std::ranges::all_of(samples, [&](const InputSample& sample) { return get_normalized_names(sample) == first; });
}

}  // namespace tenon::inspection
