#include "host/engine/inspect/sorted_search.hpp"

#include <algorithm>
#include <charconv>
#include <numeric>
#include <set>

#include "kernels/core/types/string_utils.hpp"

namespace tenon::inspection {
namespace {

constexpr std::size_t kMaxSortColumns = 5;
constexpr std::size_t kMaxTestedColumns = 64;
constexpr std::uint64_t kProbeBytes = 256;
constexpr std::uint64_t kSeekWindowBytes = 1024;
constexpr std::size_t kSiblingProbeCount = 16;

/// Unordered if a field of an integer column is not an integer.
std::partial_ordering compare_fields(const SortedColumn& column, std::string_view a, std::string_view b) {
  if (column.is_descending) std::swap(a, b);
  if (!column.is_integer) return a <=> b;
  const auto left = parse_plain_integer(a);
  const auto right = parse_plain_integer(b);
  return left && right ? *left <=> *right : std::partial_ordering::unordered;
}

std::partial_ordering compare_row(const SortOrder& order, const std::vector<std::string>& row,
                                  std::span<const std::string_view> values) {
  for (std::size_t level = 0; level < values.size(); ++level) {
    const auto result = compare_fields(order[level], trim_field(row[order[level].index]), values[level]);
    if (std::is_neq(result)) return result;
  }
  return std::partial_ordering::equivalent;
}

/// `ties` holds the rows that equal their predecessor in the sort columns so far. Returns those that also equal it in
/// `column`, or nothing if one of them is out of order.
std::optional<std::vector<std::size_t>> refine_ties(const Rows& rows, const std::vector<std::size_t>& ties,
                                                    const SortedColumn& column) {
  std::vector<std::size_t> remaining;
  for (const std::size_t row : ties) {
    const auto result =
        compare_fields(column, trim_field(rows[row - 1][column.index]), trim_field(rows[row][column.index]));
    if (!std::is_lteq(result)) return std::nullopt;
    if (std::is_eq(result)) remaining.push_back(row);
  }
  return remaining;
}

}  // namespace

Rows parse_full_rows(const Table& table, const TextSample& range) {
  Rows rows = parse_sample_rows(table, range);
  for (std::vector<std::string>& row : rows) row.resize(table.columns.size());
  return rows;
}

std::string_view trim_field(const std::string& field) { return to_string_view(trim_whitespace(make_span(field))); }

std::optional<std::int64_t> parse_plain_integer(std::string_view field) {
  std::int64_t value = 0;
  const auto [end, error] = std::from_chars(field.data(), field.data() + field.size(), value);
  return error == std::errc{} && end == field.data() + field.size() ? std::optional(value) : std::nullopt;
}

SortOrder find_sort_order(const Rows& rows) {
  constexpr std::size_t kMinTieCount = 16;  // fewer pairs can be in order by chance
  SortOrder order;
  std::vector<std::size_t> ties(std::max<std::size_t>(rows.size(), 1) - 1);
  std::ranges::iota(ties, 1);
  while (order.size() < kMaxSortColumns && ties.size() >= kMinTieCount) {
    std::optional<SortedColumn> best;
    std::vector<std::size_t> best_ties = ties;
    for (std::size_t index = 0; index < std::min(rows[0].size(), kMaxTestedColumns); ++index) {
      for (const SortedColumn column : {SortedColumn{index, true, false}, SortedColumn{index, true, true},
                                        SortedColumn{index, false, false}, SortedColumn{index, false, true}}) {
        auto remaining = refine_ties(rows, ties, column);
        if (!remaining) continue;
        if (remaining->size() < best_ties.size()) {
          best = column;
          best_ties = std::move(*remaining);
        }
        break;
      }
    }
    if (!best) break;
    order.push_back(*best);
    ties = std::move(best_ties);
  }
  return order;
}

SeekResult seek_rows(const Table& table, const SortOrder& order, std::span<const std::string_view> values) {
  const std::uint64_t size = table.get_data_size();
  std::uint64_t begin = 0;
  for (std::uint64_t end = size; end - begin > kSeekWindowBytes;) {
    const std::uint64_t middle = std::midpoint(begin, end);
    const Rows rows = parse_full_rows(table, sample_text_at(table, middle, kProbeBytes));
    (!rows.empty() && std::is_lt(compare_row(order, rows[0], values)) ? begin : end) = middle;
  }
  SeekResult result;
  for (const std::uint64_t bytes : {2 * kSeekWindowBytes, 16 * kSeekWindowBytes}) {
    result.rows.clear();
    for (std::vector<std::string>& row : parse_full_rows(table, sample_text_at(table, begin, bytes))) {
      const auto position = compare_row(order, row, values);
      if (std::is_eq(position)) result.rows.push_back(std::move(row));
      result.is_complete |= !std::is_lteq(position);
    }
    result.is_complete |= begin + bytes >= size && !table.is_truncated;
    if (result.is_complete) break;
  }
  return result;
}

void append_sibling_rows(const Table& table, const SortOrder& order, Rows& rows) {
  std::set<std::vector<std::string>> siblings;
  for (std::size_t prefix_size = 1; prefix_size < order.size(); ++prefix_size) {
    for (std::size_t probe = 0; probe < kSiblingProbeCount; ++probe) {
      const std::size_t suffix_row = rows.size() * probe / kSiblingProbeCount;
      // The distances vary from half the sample down to a few rows, since a group can have any size.
      const std::size_t prefix_row = (suffix_row + (rows.size() >> (1 + probe % 8))) % rows.size();
      std::vector<std::string_view> values;
      values.reserve(order.size());
      for (const SortedColumn& column : order) {
        values.push_back(trim_field(rows[values.size() < prefix_size ? prefix_row : suffix_row][column.index]));
      }
      const auto next = std::ranges::partition_point(
          rows, [&](const std::vector<std::string>& row) { return std::is_lt(compare_row(order, row, values)); });
      if (next != rows.end() && std::is_eq(compare_row(order, *next, values))) continue;
      SeekResult found = seek_rows(table, order, values);
      if (!found.rows.empty()) siblings.insert(std::move(found.rows[0]));
    }
  }
  rows.append_range(siblings);
}

}  // namespace tenon::inspection
