// A table view with 64-bit row indexes. It keeps its own scroll position and selection, since Qt's are 32-bit.
#pragma once

#include <QTableView>

#include "gui/grid/headers.hpp"

namespace tenon::gui {

class Grid : public QTableView {
  Q_OBJECT

 public:
  /// `visual_index` is the column's position on screen, counting hidden columns.
  struct CellPosition {
    std::uint64_t row = 0;
    int visual_index = 0;
  };

  Grid();

  /// Null means no rows. If the column names are unchanged, columns keep their width, order and visibility.
  void set_data(GridData::Pointer grid_data);
  const ViewportModel& get_viewport_model() const { return *rows_; }
  ColumnHeader& get_header() const { return *header_; }
  QScrollBar& get_row_scroll_bar() const { return *bar_; }

  /// The visible columns, in their order on screen.
  std::vector<std::size_t> get_shown_columns() const;

  std::optional<CellPosition> get_cursor() const { return cursor_; }
  void move_to(CellPosition position, bool extend = false);
  bool is_selected(std::uint64_t row, int column) const;
  void selectAll() override;

  /// Copies the selected cells to the clipboard as tab-separated text.
  void copy_selection(bool with_names);

  /// Highlights the cells that contain `text`.
  void set_highlight_text(const QString& text);
  const QString& get_highlight_text() const { return highlight_text_; }

  /// The text shown when there are no rows.
  void set_placeholder(const QString& text);

 signals:
  /// Also emitted when the cursor's row has been fetched.
  void cursor_changed();
  void status_message(const QString& text);

 protected:
  bool event(QEvent* event) override;
  void updateGeometries() override;
  void paintEvent(QPaintEvent* event) override;
  void wheelEvent(QWheelEvent* event) override;
  void keyPressEvent(QKeyEvent* event) override;
  void mousePressEvent(QMouseEvent* event) override;
  void mouseMoveEvent(QMouseEvent* event) override;
  void mouseReleaseEvent(QMouseEvent* /*event*/) override {}

 private:
  /// Saturating addition.
  static std::uint64_t offset_row(std::uint64_t row, std::int64_t by);

  std::uint64_t get_row_count() const { return rows_->get_data().row_count; }
  int get_visible_row_count() const;
  std::uint64_t get_max_top_row() const;
  void scroll_to(std::uint64_t top);
  void handle_scroll_action(int action);
  void fit_columns();
  int find_visible_column(int from, int step) const;
  CellPosition get_position_at(const QPoint& point) const;
  std::optional<CellPosition> get_position_after(const QKeyEvent& key) const;
  void select_range(CellPosition anchor, CellPosition cursor);

  ViewportModel* rows_;
  ColumnHeader* header_;
  QScrollBar* bar_;
  std::optional<CellPosition> cursor_;
  CellPosition anchor_;
  int wheel_remainder_ = 0;
  QString highlight_text_;
  QString placeholder_;
  AsyncTask copy_task_;
};

bool have_same_names(const std::vector<ResultColumn>& a, const std::vector<ResultColumn>& b);

}  // namespace tenon::gui
