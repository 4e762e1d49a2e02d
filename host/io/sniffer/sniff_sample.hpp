// The sample of a file's first rows that the sniffer inspects.
#pragma once

#include <mutex>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "host/io/sniffer/line_reader.hpp"

namespace tenon::io {

/// The number of table rows that the sniffer samples, and the maximum number of preamble rows above them.
inline constexpr std::size_t kSampleRowCount = 200;
inline constexpr std::size_t kMaxPreambleRows = 50;

struct SampleRow;

struct SniffSample {
  std::unique_lock<std::mutex> lock;  // serializes large samples, since each may reach the row size limit
  std::string text;                   // from the start of the file's region
  std::uint64_t offset = 0;
  std::uint64_t lines_before = 0;
  bool is_complete = false;        // `text` reaches the end of the region
  std::string declared_delimiter;  // by a `sep=` line
  std::string comment;             // the prefix of comment lines; empty for none

  /// Whether no row of the region comes after `row`.
  bool is_last_row(const SampleRow& row, const Dialect& dialect) const;

  /// Returns the text from `row`, which must point into it, to its end.
  std::string_view get_text_from(std::string_view row) const { return {row.data(), text.data() + text.size()}; }
};

/// Throws if `start`, the first bytes of a file, has the signature of a binary format or of UTF-16.
void require_text(std::string_view start, const std::string& path);

/// Throws if the first row of `range` is too long.
SniffSample read_sniff_sample(const TextSource& file, LineRange range, const std::string& comment,
                              const OpenContext& context);

/// Throws if the first `size` bytes of `sample` are not UTF-8.
void require_utf8(const SniffSample& sample, std::size_t size, const std::string& path);

struct SampleRow {
  std::string_view text;
  std::size_t next_offset = 0;  // the offset of the following row
  std::uint64_t line = 0;
  std::uint64_t last_line = 0;           // the number of line ends before `next_offset`
  std::vector<std::string_view> fields;  // trimmed, and without their quotes
  std::size_t used_field_count = 0;      // the fields up to the last non-empty one
  std::size_t non_empty_count = 0;
  std::uint64_t blank_lines_before = 0;  // within the sample
  std::uint64_t comment_lines_before = 0;
  bool is_after_blank = false;
  bool has_stray_quote = false;

  std::string_view get_field(std::size_t column) const { return column < fields.size() ? fields[column] : ""; }
};

using SampleRows = std::span<const SampleRow>;

SampleRow split_row(const Dialect& dialect, ByteSpan text);

/// Returns the first complete rows that are neither blank nor comments.
std::vector<SampleRow> split_rows(const SniffSample& sample, const Dialect& dialect,
                                  std::size_t max_count = kSampleRowCount + kMaxPreambleRows);

/// Keeps the first `kept` rows and splits the text below them again with `dialect`.
void resplit_rows(const SniffSample& sample, const Dialect& dialect, std::size_t kept, std::vector<SampleRow>& rows);

/// Returns the most frequent field count among rows with several fields, or 1.
std::size_t get_modal_column_count(SampleRows rows);

enum class ValueClass : std::uint8_t { Null, Year, Number, Date, Word };

/// Classifies a field leniently: `1,5`, `$12` and `40%` are numbers, and `n/a` is null.
ValueClass classify_value(std::string_view field);

inline bool is_number(std::string_view field) {
  const ValueClass kind = classify_value(field);
  return kind == ValueClass::Number || kind == ValueClass::Year;
}

}  // namespace tenon::io
