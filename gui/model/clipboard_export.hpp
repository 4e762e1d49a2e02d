// Cells as text for the clipboard.
#pragma once

#include <QString>

#include "gui/model/grid_data.hpp"

namespace tenon::gui {

struct CellRange {
  std::uint64_t first = 0;
  std::uint64_t end = 0;
  std::vector<std::size_t> columns;
};

/// Returns tab-separated text, escaped as by `--format excel` so that no cell is evaluated as a formula. May block.
/// Throws Error above the clipboard size limit.
QString format_clipboard_text(const GridData& grid_data, const CellRange& range, bool with_names,
                              const Control& control);

}  // namespace tenon::gui
