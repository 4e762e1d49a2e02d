// Detection of the preamble (title rows above a table) and of the header row.
#pragma once

#include "host/io/sniffer/sniff_sample.hpp"

namespace tenon::io {

/// The column names that a job references, which identify the header row.
class ReferencedColumnNames {
 public:
  ReferencedColumnNames() = default;
  explicit ReferencedColumnNames(const SniffHints& hints);

  /// Whether the input must have a header, because one of its columns is given by name.
  bool has_required_names() const { return !required_.empty(); }

  /// Returns whether `row` has a required name or, if there are none, an optional one.
  bool matches_row(const SampleRow& row) const { return score_row(row) != 0; }

  /// Scores 2 for each field that equals a referenced name, and 1 for each that equals one after normalization.
  std::size_t score_row(const SampleRow& row) const;

 private:
  std::vector<std::string> required_;  // normalized and sorted
  std::vector<std::string> optional_;
  std::vector<std::string> exact_;
};

/// Returns whether a blank line precedes the row, unless the following row has one too, as in a double-spaced file.
bool follows_blank_line(SampleRows rows, std::size_t index);

/// Returns the class of at least two thirds of a column's values: Number (including years), Date, or else Word.
ValueClass classify_column(SampleRows rows, std::size_t column);

/// Returns whether the first row is a header, or nullopt if the value classes do not decide it.
std::optional<bool> infer_has_header(SampleRows rows);

/// Returns whether the table has R's layout: quoted or tab-separated names, one fewer than the fields of each of two or
/// more rows, whose first fields are unique.
bool lacks_row_name_column(SampleRows table, const Dialect& dialect);

/// Returns the number of empty fields beyond `column_count` that every row of `body` but a footer has, or 0.
std::size_t count_trailing_empty_fields(SampleRows body, std::size_t column_count);

/// Returns the first of three or more preamble rows with the same used field count, which may be a table, or null.
const SampleRow* find_table_in_preamble(SampleRows titles);

/// Returns the number of rows above the table.
std::size_t count_preamble_rows(SampleRows rows, const Dialect& dialect, const ReferencedColumnNames& names,
                                std::optional<bool> header);

}  // namespace tenon::io
