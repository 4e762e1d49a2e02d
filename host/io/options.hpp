// The user's options for reading an input and writing an output.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace tenon {

enum class Ragged : std::uint8_t { Pad, Stop, Skip };

/// What a job does with a row that holds the total of a column that it aggregates.
enum class TotalRows : std::uint8_t { Reject, Keep };

/// Options that are not set are detected.
struct ReadOptions {
  std::optional<std::string> delimiter;  // the text itself, "tab", "spaces" or "gaps"
  std::optional<std::string> quote;      // one character or "none"
  std::optional<std::string> escape;
  std::optional<bool> header;
  std::optional<std::uint64_t> skip;
  std::optional<std::string> encoding;
  std::optional<std::string> sheet;  // a name, a position from 1, or "*" for all
  std::optional<Ragged> ragged;
  std::vector<std::string> nulls;
  std::optional<std::string> comment;        // the prefix of comment lines
  std::optional<std::uint64_t> skip_footer;  // the number of lines to skip at the end of each file
  std::optional<std::string> file_column;    // the name of an added column that holds each row's file or sheet
  TotalRows total_rows = TotalRows::Reject;

  bool operator==(const ReadOptions&) const = default;
};

enum class Format : std::uint8_t { Csv, Tsv, Hadoop, Excel, Jsonl, Table, Xlsx, Parquet };

/// Which columns of a workbook or Parquet output are typed.
enum class OutputTypes : std::uint8_t {
  Text,  // none
  Auto,  // also Parquet columns that come from text, if one type holds all their values
};

enum class RequestedType : std::uint8_t { Text, Number, Date };

/// Sets the type of one column of a workbook or Parquet output.
struct ColumnTypeRequest {
  std::string column;  // a name in the result, or a position from 1
  RequestedType type = RequestedType::Text;

  bool operator==(const ColumnTypeRequest&) const = default;
};

struct OutputOptions {
  std::string path;              // empty for standard output; ends in '/' for a directory of parts
  std::optional<Format> format;  // else by the extension, `table` on a terminal, or CSV
  std::optional<std::string> delimiter;
  std::optional<std::string> row_template;
  std::optional<bool> header;
  std::optional<std::uint32_t> parts;
  std::optional<OutputTypes> types;
  std::vector<ColumnTypeRequest> type_requests;  // take precedence over `types`

  bool operator==(const OutputOptions&) const = default;
};

}  // namespace tenon
