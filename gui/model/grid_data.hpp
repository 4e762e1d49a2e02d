// The rows of a grid: a result, or the first rows of an input.
#pragma once

#include "gui/common/combo_items.hpp"
#include "host/engine/inspect.hpp"
#include "host/engine/result.hpp"

namespace tenon::gui {

struct GridData {
  using Pointer = std::shared_ptr<const GridData>;

  std::vector<ResultColumn> columns;
  std::uint64_t row_count = 0;
  std::vector<ResultRow> first_page;  // prefetched, so that a new grid is never painted blank
  Result::Pointer result;             // null if `first_page` has all rows

  /// May block and may throw Error.
  std::vector<ResultRow> get_rows(std::uint64_t first, std::uint64_t count) const;

  /// Rows per fetch; fewer for wide tables.
  std::uint64_t get_page_size() const;
};

/// Both overloads may block.
GridData::Pointer make_grid_data(const Result::Pointer& result);
GridData::Pointer make_grid_data(const Preview& preview, std::size_t input, const std::vector<std::size_t>& keys);

ComboItems make_column_items(const GridData& grid_data);

}  // namespace tenon::gui
