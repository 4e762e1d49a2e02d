// Paints a grid's cells.
#pragma once

#include <QStyledItemDelegate>

namespace tenon::gui {

class Grid;

/// A null-padded cell of an outer join is hatched, to distinguish it from an empty cell.
class CellDelegate : public QStyledItemDelegate {
 public:
  explicit CellDelegate(Grid& grid);
  void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override;

 private:
  const Grid& grid_;
};

}  // namespace tenon::gui
