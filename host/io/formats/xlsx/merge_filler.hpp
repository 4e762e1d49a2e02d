// Repeats the value of a merged range in each of its rows.
#pragma once

#include <map>
#include <span>

#include "host/io/formats/xlsx/sheet_settings.hpp"

namespace tenon::io {

class MergeFiller {
 public:
  explicit MergeFiller(std::vector<MergedRange> merges);

  /// Whether a range covers the row. Row numbers must ascend.
  bool advance_to(std::size_t row_number);

  /// Puts the merged values into `cells`, the current row's cells of CSV from column `first_column` on. Covered cells
  /// whose index is in `unfilled_cells` are emptied instead. The new views last until the next call of advance_to.
  void fill_cells(std::span<std::string_view> cells, std::size_t first_column,
                  std::span<const std::uint32_t> unfilled_cells);

 private:
  struct OpenRange {
    MergedRange range;
    std::string value;
  };

  std::vector<MergedRange> merges_;  // by first row
  std::size_t next_merge_ = 0;
  std::size_t row_number_ = 0;
  std::map<std::size_t, OpenRange> open_ranges_;  // by column
};

}  // namespace tenon::io
