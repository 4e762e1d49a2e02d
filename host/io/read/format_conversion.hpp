// Converts workbooks and Parquet files to CSV text with a converter subprocess.
#pragma once

#include "host/io/formats/ipc/protocol.hpp"
#include "host/io/read/text_source.hpp"

namespace tenon::io {

/// The converter's information about a sheet, besides its text.
struct SheetNotes {
  std::vector<std::string> other_sheets;
  std::uint64_t hidden_rows = 0;
  std::uint64_t hidden_columns = 0;
};

/// The cells in which merged values are not repeated, from an offset of the text on.
struct UnfilledCells {
  std::vector<std::uint32_t> cells;
  std::uint64_t from_offset = 0;
};

/// Converts workbooks or Parquet files from open_unconverted in one converter process. Each text is truncated soon
/// after `head_bytes`. Returns the notes of each file.
std::vector<SheetNotes> convert_to_csv(Format format, const std::vector<TextSource*>& texts, const OpenContext& context,
                                       std::uint64_t head_bytes, const UnfilledCells& unfilled = {});

/// Converts workbooks, and applies the rules that depend on the job's columns.
void convert_workbooks(const std::vector<TextSource*>& texts, const OpenContext& context, std::uint64_t head_bytes);

}  // namespace tenon::io
