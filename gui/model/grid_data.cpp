#include "gui/model/grid_data.hpp"

#include <algorithm>

#include "gui/common/async_task.hpp"
#include "gui/common/localization.hpp"

namespace tenon::gui {

std::vector<ResultRow> GridData::get_rows(std::uint64_t first, std::uint64_t count) const {
  if (result) return result->fetch_rows(first, count);
  const auto at = [&](std::uint64_t row) { return first_page.begin() + static_cast<long>(std::min(row, row_count)); };
  return {at(first), at(first + count)};
}

std::uint64_t GridData::get_page_size() const {
  return std::clamp<std::uint64_t>(32768 / (columns.size() + 1), 4, 128);
}

GridData::Pointer make_grid_data(const Result::Pointer& result) {
  GridData grid_data{.columns = result->columns(), .row_count = result->row_count(), .result = result};
  grid_data.first_page = grid_data.get_rows(0, grid_data.get_page_size());
  return share_with_background_deleter(std::move(grid_data));
}

GridData::Pointer make_grid_data(const Preview& preview, std::size_t input, const std::vector<std::size_t>& keys) {
  GridData grid_data{.row_count = preview.first_rows.size()};
  for (const ColumnProfile& column : preview.columns) grid_data.columns.push_back({column.name, input});
  for (const std::size_t key : keys) grid_data.columns[key].is_key = true;
  for (const auto& cells : preview.first_rows) {
    grid_data.first_page.push_back({.cells = {cells.begin(), cells.end()}});
    grid_data.first_page.back().cells.resize(grid_data.columns.size(), "");
  }
  return share_with_background_deleter(std::move(grid_data));
}

ComboItems make_column_items(const GridData& grid_data) {
  ComboItems columns;
  for (const ResultColumn& column : grid_data.columns) columns.add(format_cell(column.name), to_qstring(column.name));
  return columns;
}

}  // namespace tenon::gui
