// What a sheet's XML says outside its rows.
#pragma once

#include <vector>

#include "host/io/formats/xlsx/package.hpp"

namespace tenon::io {

inline constexpr std::size_t kMaxSheetColumns = 1 << 14;

/// The column index from 0 of a reference such as `AB12`.
inline std::size_t parse_column_reference(const char* reference) {
  std::size_t column = 0;
  for (; *reference >= 'A' && *reference <= 'Z' && column <= kMaxSheetColumns; ++reference) {
    column = column * 26 + (*reference - 'A' + 1);
  }
  return column - 1;
}

/// The first column of a merged range of several rows. Rows count from 1.
struct MergedRange {
  std::size_t column = 0;
  std::size_t first_row = 0;
  std::size_t last_row = 0;
};

struct SheetSettings final : XmlReader {
  std::vector<MergedRange> merges;
  std::vector<std::pair<std::size_t, std::size_t>> hidden_columns;  // ranges [begin, end) of indexes
  std::size_t described_columns = 0;                                // the last that a `col` element names
  bool needs_calculation = false;

  void start(std::string_view name, const char** attributes) override;
};

}  // namespace tenon::io
