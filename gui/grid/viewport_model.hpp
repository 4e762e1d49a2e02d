// A Qt model of the visible rows only, since a Qt view cannot address 10^10 rows.
#pragma once

#include <QAbstractTableModel>
#include <map>

#include "gui/common/async_task.hpp"
#include "gui/model/grid_data.hpp"

namespace tenon::gui {

class ViewportModel : public QAbstractTableModel {
  Q_OBJECT

 public:
  using QAbstractTableModel::QAbstractTableModel;

  /// If `same_columns`, the model is not reset, so the view keeps the column widths and order.
  void set_data(GridData::Pointer grid_data, bool same_columns);
  const GridData& get_data() const { return *data_; }
  const GridData::Pointer& get_data_pointer() const { return data_; }

  /// Exposes up to `rows` rows from `top`, and fetches the missing pages.
  void set_viewport(std::uint64_t top, int rows);
  std::uint64_t get_top_row() const { return top_; }

  /// Returns null until the row's page is loaded.
  const ResultRow* get_row(std::uint64_t number) const;

  int rowCount(const QModelIndex& parent = {}) const override { return parent.isValid() ? 0 : row_count_; }
  int columnCount(const QModelIndex& parent = {}) const override;
  QVariant data(const QModelIndex& index, int role) const override;
  QVariant headerData(int section, Qt::Orientation orientation, int role) const override;

 signals:
  void page_loaded();
  void failed(const QString& text);

 private:
  using Page = std::shared_ptr<const std::vector<ResultRow>>;

  void resize_to(int rows);
  void emit_data_changed();
  void fetch_next_page();
  void store_page(std::uint64_t number, Page page);

  GridData::Pointer data_ = std::make_shared<GridData>();
  std::uint64_t top_ = 0;
  int row_count_ = 0;
  std::map<std::uint64_t, Page> pages_;
  AsyncTask task_;
};

}  // namespace tenon::gui
