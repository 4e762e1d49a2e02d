#include "gui/grid/viewport_model.hpp"

#include "gui/common/localization.hpp"

namespace tenon::gui {

void ViewportModel::set_data(GridData::Pointer grid_data, bool same_columns) {
  task_.cancel_and_detach();
  resize_to(0);
  if (!same_columns) beginResetModel();
  data_ = std::move(grid_data);
  pages_.clear();
  top_ = 0;
  if (!same_columns) endResetModel();
}

void ViewportModel::set_viewport(std::uint64_t top, int rows) {
  top_ = top;
  resize_to(static_cast<int>(std::min<std::uint64_t>(rows, data_->row_count - top)));
  emit_data_changed();
  fetch_next_page();
}

void ViewportModel::resize_to(int rows) {
  if (rows > row_count_) {
    beginInsertRows({}, row_count_, rows - 1);
    row_count_ = rows;
    endInsertRows();
  } else if (rows < row_count_) {
    beginRemoveRows({}, rows, row_count_ - 1);
    row_count_ = rows;
    endRemoveRows();
  }
}

void ViewportModel::emit_data_changed() {
  if (row_count_ == 0 || columnCount() == 0) return;
  emit dataChanged(index(0, 0), index(row_count_ - 1, columnCount() - 1));
  emit headerDataChanged(Qt::Vertical, 0, row_count_ - 1);
}

const ResultRow* ViewportModel::get_row(std::uint64_t number) const {
  if (number < data_->first_page.size()) return &data_->first_page[number];
  const auto page = pages_.find(number / data_->get_page_size());
  const std::uint64_t within = number % data_->get_page_size();
  return page != pages_.end() && within < page->second->size() ? &(*page->second)[within] : nullptr;
}

/// Fetches one page at a time, visible pages first and then one on each side, so dragging the scroll bar queues no
/// work.
void ViewportModel::fetch_next_page() {
  if (task_.is_running() || row_count_ == 0) return;
  const std::uint64_t size = data_->get_page_size();
  std::vector<std::uint64_t> page_indexes;
  for (std::uint64_t page = top_ / size; page <= (top_ + row_count_ - 1) / size + 1; ++page)
    page_indexes.push_back(page);
  if (page_indexes.front() > 0) page_indexes.push_back(page_indexes.front() - 1);
  const auto missing_page = std::ranges::find_if(page_indexes, [&](std::uint64_t page) {
    return page * size < data_->row_count && get_row(page * size) == nullptr && !pages_.contains(page);
  });
  if (missing_page == page_indexes.end()) return;
  task_.start(
      [grid_data = data_, first = *missing_page * size, size](const Control& /*control*/) {
        return share_with_background_deleter(grid_data->get_rows(first, size));
      },
      [this, number = *missing_page](const Page& page) { store_page(number, page); },
      [this](const Error& error) { emit failed(Localization::format_message(error.message())); });
}

void ViewportModel::store_page(std::uint64_t number, Page page) {
  constexpr std::uint64_t kCachedPageMargin = 4;
  const std::uint64_t size = data_->get_page_size();
  std::erase_if(pages_, [&](const auto& kept) {
    return kept.first + kCachedPageMargin < top_ / size || kept.first > (top_ + row_count_) / size + kCachedPageMargin;
  });
  pages_[number] = std::move(page);
  emit_data_changed();
  emit page_loaded();
  fetch_next_page();
}

int ViewportModel::columnCount(const QModelIndex& parent) const {
  return parent.isValid() ? 0 : static_cast<int>(data_->columns.size());
}

QVariant ViewportModel::data(const QModelIndex& index, int role) const {
  constexpr std::size_t kMaxTooltipBytes = 2000;
  const ResultRow* found = get_row(top_ + index.row());
  if (found == nullptr) return {};
  const std::optional<std::string>& cell = found->cells.at(index.column());
  if (role == Qt::DisplayRole) return cell ? format_cell(*cell) : QVariant();
  if (role == Qt::AccessibleTextRole) return cell ? format_cell(*cell) : tr("No partner");
  if (role == Qt::ToolTipRole)
    return escape_tooltip(cell ? to_qstring(cell->substr(0, kMaxTooltipBytes)) : tr("No partner"));
  return {};
}

QVariant ViewportModel::headerData(int section, Qt::Orientation orientation, int role) const {
  if (role != Qt::DisplayRole && role != Qt::ToolTipRole) return {};
  if (orientation == Qt::Vertical)
    return role == Qt::DisplayRole ? Localization::format_number(top_ + section + 1) : QVariant();
  if (section < 0 || section >= columnCount()) return {};
  const QString name = format_cell(data_->columns[section].name);
  return role == Qt::ToolTipRole ? escape_tooltip(name) : name;
}

}  // namespace tenon::gui
