// Binary search in a table whose sample is sorted. Evenly spaced samples of two sorted tables can miss each other
// entirely, so their keys are looked up in the file instead. A lookup reads O(log size) ranges of a few hundred bytes.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "host/io/table.hpp"

namespace tenon::inspection {

using Rows = std::vector<std::vector<std::string>>;

struct SortedColumn {
  std::size_t index = 0;
  bool is_integer = false;  // else ordered by bytes
  bool is_descending = false;
};

/// Most significant column first.
using SortOrder = std::vector<SortedColumn>;

/// Returns the lexicographic order that `rows`, in file order, follow. Empty if they are not sorted.
SortOrder find_sort_order(const Rows& rows);

struct SeekResult {
  Rows rows;
  bool is_complete = false;  // false if the table may have more such rows
};

/// Returns the first rows of `table` whose leading sort columns equal `values`, which has at most one per column.
SeekResult seek_rows(const Table& table, const SortOrder& order, std::span<const std::string_view> values);

/// Appends to the sorted `rows` a few rows of `table` that repeat a sampled row's trailing sort columns under other
/// leading ones. Without them, `time` can look unique in a sample of a table that is sorted by (station, time).
void append_sibling_rows(const Table& table, const SortOrder& order, Rows& rows);

/// Returns the rows of `range`, each padded to the table's column count.
Rows parse_full_rows(const Table& table, const TextSample& range);

std::string_view trim_field(const std::string& field);

/// Parses a trimmed field that has only digits and an optional minus sign.
std::optional<std::int64_t> parse_plain_integer(std::string_view field);

}  // namespace tenon::inspection
