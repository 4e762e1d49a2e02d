// Column name normalization and lookup.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "kernels/core/csv/field_tokenizer.hpp"

namespace tenon::io {

std::string decode_field(const Dialect& dialect, const Field& field);

/// Returns `name` trimmed, case-folded and Unicode-normalized. Names are compared in this form when none matches
/// exactly.
std::string normalize_column_name(std::string_view name);

/// Converts a 1-based position to a 0-based index, without a range check. Returns nullopt if `column` is a name.
std::optional<std::uint32_t> parse_column_position(std::string_view column);

inline bool is_position(std::string_view column) { return parse_column_position(column).has_value(); }

inline std::string make_positional_name(std::size_t index) { return 'c' + std::to_string(index + 1); }

/// Formats up to 60 `names` as a quoted, comma-separated list for a message.
std::string format_name_list(const std::vector<std::string>& names);

/// Resolves names as find_column does, each in logarithmic time after one sort. Not thread-safe.
class ColumnFinder {
 public:
  /// `columns` must outlive the finder.
  explicit ColumnFinder(const std::vector<std::string>& columns) : columns_(&columns) {}

  std::optional<std::uint32_t> find_index(bool has_header, const std::string& column, const std::string& path);

 private:
  const std::vector<std::string>* columns_;
  std::vector<std::string> normalized_names_;  // empty until a name has no exact match
  std::vector<std::uint32_t> by_name_;         // column indexes, sorted on first use
  std::vector<std::uint32_t> by_normalized_name_;
};

}  // namespace tenon::io
