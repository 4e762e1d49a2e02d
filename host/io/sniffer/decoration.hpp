// The lines that SQL clients and Markdown put around a table.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

namespace tenon::io {

std::string_view trim_view(std::string_view text);

/// A line of dashes, such as `--,----`, `-- ----`, `+----+---+` or `|:--|--:|`.
struct RuleLine {
  char separator = 0;  // between its segments: `,`, `;`, a tab, a space, `|` for any junction, or 0 for one segment
  std::size_t segment_count = 0;
  std::size_t longest_segment = 0;         // in dashes
  std::vector<std::size_t> column_starts;  // the display column after each separator between two segments
  bool has_border = false;                 // it starts with a junction
  bool is_markdown = false;                // its junctions are `|`
};

std::optional<RuleLine> parse_rule_line(std::string_view line);

/// Returns whether `fields` underline the header `names`. Shorter dashes, as in `-,-`, are nulls.
bool underlines_names(std::span<const std::string_view> fields, std::span<const std::string_view> names);

/// The number in a line such as `(2 rows affected)`, `2 rows in set (0.01 sec)` or `(2 行记录)`.
std::optional<std::uint64_t> parse_row_count_line(std::string_view line);

/// `Time: 0.4 ms` and the like, which follows a row count.
bool is_timing_line(std::string_view line);

/// Three or more backticks or tildes, and then at most the name of a language.
bool is_fence_line(std::string_view line);

}  // namespace tenon::io
