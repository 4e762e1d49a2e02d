// A grid's column names and row numbers.
#pragma once

#include <QHeaderView>

#include "gui/grid/viewport_model.hpp"

namespace tenon::gui {

/// Shows each column name under a bar in its input's colour and, after set_sources, above that input's name.
class ColumnHeader : public QHeaderView {
 public:
  explicit ColumnHeader(const ViewportModel& rows);

  void set_sources(QStringList names);
  void set_sorts(std::vector<ViewSpec::Sort> sorts);

  /// Returns the text under a column's name; empty if there is none.
  QString get_source_label(const ResultColumn& column) const;

  QSize sizeHint() const override;

 protected:
  void paintSection(QPainter* painter, const QRect& box, int section) const override;
  void paintEvent(QPaintEvent* event) override;

 private:
  const ViewportModel& rows_;
  QStringList sources_;
  std::vector<ViewSpec::Sort> sorts_;
};

class RowHeader : public QHeaderView {
 public:
  explicit RowHeader(const ViewportModel& rows);
  QSize sizeHint() const override;

 protected:
  void paintSection(QPainter* painter, const QRect& box, int section) const override;
  void paintEvent(QPaintEvent* event) override;

 private:
  const ViewportModel& rows_;
};

}  // namespace tenon::gui
