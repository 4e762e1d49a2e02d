// An input as the engine sees it: files of delimited UTF-8 text with a known dialect and columns.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "host/io/column_type.hpp"
#include "host/io/filesystem/random_access_source.hpp"
#include "host/io/options.hpp"
#include "kernels/core/csv/state_machine.hpp"

namespace tenon {

inline constexpr std::uint32_t kMaxColumns = 100'000;

/// The field index of a column that was pruned because SniffHints::used_columns does not name it.
inline constexpr std::uint32_t kUnreadField = 0xFFFFFFFF;

/// Lines of a file that belong to no header or row.
struct SkippedLines {
  std::uint64_t title = 0;
  std::uint64_t comment = 0;
  std::uint64_t rule = 0;
  std::uint64_t footer = 0;
  std::uint64_t blank = 0;
  std::uint64_t blanked = 0;  // how many of these lines the scanner sees, and counts, as blank

  SkippedLines& operator+=(const SkippedLines& other);
};

/// The options that an error about a file's rows may suggest, as verified on a sample.
struct OptionSuggestions {
  bool skip_ragged_works = true;  // --ragged skip keeps most rows
  bool escape_works = true;       // --escape '\'
  bool no_quote_works = true;     // --quote none
  std::string option;             // command-line text; it fixes all field counts up to `last_line`
  std::uint64_t last_line = 0;
};

/// A row that holds the total of other rows, and is rejected.
struct TotalRow {
  std::uint64_t offset = 0;
  std::uint64_t line = 0;
  std::string text;  // one line, without its line end
};

/// The number of rows with one kind of warning, and the message for the first.
struct RowWarning {
  std::uint64_t row_count = 0;
  Message first;

  RowWarning& operator+=(const RowWarning& later);
};

struct TableFile {
  std::string path;                                  // for messages
  std::shared_ptr<const RandomAccessSource> source;  // decompressed and in UTF-8
  Dialect dialect;
  std::uint64_t data_begin = 0;               // the offset of the first row, after any BOM, preamble and header
  std::uint64_t lines_before = 0;             // the line ends before data_begin
  std::uint32_t column_count = 0;             // the fields per row, without trailing empty ones
  std::uint32_t trailing_field_count = 0;     // extra fields that a row may have if they are empty
  std::string header;                         // as it stands in the file, without a line end; empty when there is none
  std::vector<std::string> partition_values;  // values from `column=value` directories and --file-column
  /// Per table column: a field index, or `column_count` plus an index into `partition_values`.
  std::vector<std::uint32_t> field_index_by_column;
  /// A lower bound of the table-wide line number before this file, for a reader that lacks the earlier files.
  std::uint64_t line_base = 0;
  std::uint64_t footer_bytes = 0;  // at the end of the source, and no part of any row
  SkippedLines lines_above;        // before data_begin
  SkippedLines lines_below;        // from there on
  OptionSuggestions suggestions;
  bool may_have_totals = true;
  std::vector<TotalRow> total_rows;  // in file order
  RowWarning rejected_totals;
  RowWarning kept_totals;                 // rows that are labelled as totals and read as data
  std::vector<std::string> read_columns;  // if Parquet columns were pruned: the names that selected the others
  bool has_escaped_strings = false;

  /// Returns the offset after the last row.
  std::uint64_t get_data_end() const { return source->size() - footer_bytes; }

  /// Returns the byte size of the rows.
  std::uint64_t get_data_size() const { return get_data_end() - data_begin; }

  /// The total rows that overlap the bytes [begin, end).
  std::span<const TotalRow> get_total_rows(std::uint64_t begin, std::uint64_t end) const;

  /// Reads from the source with total rows replaced by spaces, so that the kernels skip them as blank lines.
  void read_rows(std::uint64_t offset, std::span<char> out) const;

  /// Requires a column that was not pruned.
  std::uint32_t get_field_index(std::uint32_t column) const;
};

/// Returns whether the text was decompressed, converted or rewritten, and so cannot be produced from an arbitrary
/// offset.
bool is_converted(const TableFile& file);

struct Table {
  std::string path;
  std::vector<std::string> columns;  // `cN` where there is no name
  std::vector<TableFile> files;
  bool has_header = false;
  bool is_header_assumed = false;  // the content did not decide
  bool is_truncated = false;       // ReadScope::Preview left rows unread
  ReadOptions detected_options;    // explicit options that reproduce the detection
  std::string description;         // for the summary: "comma, header, gzip, 3 files"
  std::vector<Message> warnings;
  std::vector<ColumnType> column_types;  // parallel to `columns` in a table from open_table

  /// Returns the byte size of the rows.
  std::uint64_t get_data_size() const;
};

/// The job's references to an input's columns, which help to locate the header and to split on `spaces`.
struct SniffHints {
  std::vector<std::string> keys;            // the key's columns, each a name or a position from 1
  std::vector<std::string> names;           // other columns that this input must have, each a name or a position
  std::vector<std::string> optional_names;  // columns that this or another input has
  bool is_authoritative = false;            // some `optional_names` can only be of this input, and override the content
  bool keys_by_position = false;            // an undecided header is then a usage error
  bool is_filtered = false;                 // --where applies, which suppresses warnings on totals and second headers
  std::optional<std::vector<std::string>> used_columns;  // if set, other columns of a Parquet file are pruned
  std::vector<std::string> aggregated_columns;  // columns in which merged cells count once and total rows are detected
  bool escapes_strings = false;                 // for a Parquet output: see host/io/formats/string_escape.hpp
};

enum class ReadScope {
  All,
  Projected,  // all rows, but possibly only the columns that the job references
  Preview,    // only the first few megabytes of a file that must be decompressed or converted
};

/// Opens a file, `-`, a pipe, a directory or a glob, and sniffs its format. Keeps no descriptor open per file.
Table open_table(const std::string& path, const ReadOptions& options, const SniffHints& hints,
                 const std::shared_ptr<SpillContext>& spill_context, CancellationToken cancellation,
                 ReadScope read_scope = ReadScope::All);

/// Decodes all of a converted `file` whose table another process opened. `location` is its path in this process.
/// The same Parquet columns are pruned.
TableFile reopen_file(TableFile file, const std::string& location, const ReadOptions& options,
                      const std::shared_ptr<SpillContext>& spill_context, CancellationToken cancellation);

/// Lists a workbook's sheets without reading them. Returns none if `path` is not a readable workbook.
std::vector<std::string> list_sheet_names(const std::string& path);

/// Consecutive whole rows of one of a table's files. `text` has kPadding bytes of capacity after its end.
struct TextSample {
  std::size_t file = 0;
  std::uint64_t offset = 0;  // in its source
  std::string text;
};

/// Samples about `bytes` of rows in `range_count` evenly spaced ranges, starting at the first row, or all of a smaller
/// table. Long rows reduce the number of ranges, which bounds the total size. The sample is deterministic. A range may
/// start inside a quoted field, so its rows may be malformed.
std::vector<TextSample> sample_text(const Table& table, std::uint64_t bytes, std::uint64_t range_count);

/// About `bytes` of whole rows of one file, from the first row that starts after byte `position` of the table's data,
/// or at it if that is the start of a file.
TextSample sample_text_at(const Table& table, std::uint64_t position, std::uint64_t bytes);

/// Returns the sample's rows as values in table column order, without blank rows and rows with too many fields.
std::vector<std::vector<std::string>> parse_sample_rows(const Table& table, const TextSample& sample);

/// Returns the index of `column`, a name (exact, else normalized) or a 1-based position, or nullopt. With `has_header`,
/// a name takes precedence over a position. An ambiguous name is a usage error about `path`.
std::optional<std::uint32_t> find_column(const std::vector<std::string>& columns, bool has_header,
                                         const std::string& column, const std::string& path);

}  // namespace tenon
