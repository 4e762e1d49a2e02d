// One tab of rows: a grid with its filter, sort and search, and the origin of the selected row.
#pragma once

#include <QTimer>

#include "gui/controls/combo_box.hpp"
#include "gui/grid/grid.hpp"
#include "gui/theme/widgets.hpp"

class QLineEdit;

namespace tenon::gui {

class GridPage : public QWidget {
  Q_OBJECT

 public:
  using Source = std::function<GridData::Pointer(const Control&)>;

  explicit GridPage(const QString& name);

  /// Shows the rows through the current filter and sort, which are reset when the columns change.
  void set_rows(GridData::Pointer grid_data, const QStringList& sources);

  /// Like set_rows, but runs `source` in the background.
  void load_rows(Source source, const QStringList& sources);
  void clear_rows(const QString& placeholder);

  Grid& get_grid() const { return *grid_; }

  /// Returns the filtered and sorted rows, or null if none are loaded.
  GridData::Pointer get_shown_data() const;
  GridData::Pointer get_full_data() const { return full_data_; }

  /// True if a filter, a sort, or a hidden or moved column is in effect.
  bool is_view_modified() const;

  void start_filter();
  void start_find();
  void find_next();
  void start_go_to();

 signals:
  void status_message(const QString& text);

 private:
  QLineEdit* make_entry(Glyph glyph, const QString& name, const char* object_name);
  QWidget* make_toolbar();
  void connect_grid();
  void fill_column_menu(QMenu& menu, int column);
  void fill_cell_menu(QMenu& menu);
  void fill_columns_menu(QMenu& menu);

  void sort_by(std::vector<ViewSpec::Sort> sorts);
  void cycle_sort(std::size_t column, bool keep_others);
  void reset_view();
  void apply_view();
  void show_view(const GridData::Pointer& grid_data, const ViewSpec& view);
  void restore_view(const Error& error);
  void show_controls();
  void show_origin();
  void go_to_typed_row();

  Grid* grid_ = new Grid;
  QLineEdit* filter_ = nullptr;
  ComboBox* filter_column_ = nullptr;
  QLineEdit* find_ = nullptr;
  QLineEdit* go_to_ = nullptr;
  QToolButton* reset_ = nullptr;
  ElidedLabel* origin_ = new ElidedLabel(TextEmphasis::Muted, Qt::ElideMiddle);
  QLabel* count_ = make_label({}, TextEmphasis::Muted);

  GridData::Pointer full_data_;
  ComboItems columns_;
  QString filtered_column_;  // the column index; empty for any column
  std::vector<ViewSpec::Sort> sorts_;
  ViewSpec shown_view_;
  QTimer debounce_timer_;
  AsyncTask view_task_;
  AsyncTask find_task_;
};

}  // namespace tenon::gui
