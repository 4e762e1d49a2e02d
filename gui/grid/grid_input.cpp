// Keyboard, mouse and wheel handling of Grid.
#include <QApplication>
#include <QKeyEvent>
#include <QScrollBar>

#include "gui/grid/grid.hpp"

namespace tenon::gui {

void Grid::wheelEvent(QWheelEvent* event) {
  constexpr int kWheelStep = 120;
  const QPoint angle_delta = event->angleDelta();
  if (event->modifiers().testFlag(Qt::ShiftModifier) || std::abs(angle_delta.x()) > std::abs(angle_delta.y())) {
    return horizontalScrollBar()->setValue(horizontalScrollBar()->value() - angle_delta.x() - angle_delta.y());
  }
  wheel_remainder_ -= angle_delta.y() * QApplication::wheelScrollLines();
  const std::uint64_t before = rows_->get_top_row();
  const int rows = wheel_remainder_ / kWheelStep;
  wheel_remainder_ %= kWheelStep;
  scroll_to(offset_row(before, rows));
  event->setAccepted(rows == 0 || rows_->get_top_row() != before);
}

/// Returns the visual index of the nearest visible column in direction `step`, or `from` if there is none.
int Grid::find_visible_column(int from, int step) const {
  for (int visual_index = from + step; visual_index >= 0 && visual_index < header_->count(); visual_index += step) {
    if (!isColumnHidden(header_->logicalIndex(visual_index))) return visual_index;
  }
  return from;
}

std::optional<Grid::CellPosition> Grid::get_position_after(const QKeyEvent& key) const {
  const CellPosition first{0, find_visible_column(-1, 1)};
  const CellPosition last{get_row_count() - 1, find_visible_column(header_->count(), -1)};
  const CellPosition now = cursor_.value_or(CellPosition{rows_->get_top_row(), first.visual_index});
  const bool to_edge = key.modifiers().testFlag(Qt::ControlModifier);
  switch (key.key()) {
    case Qt::Key_Up: return CellPosition{to_edge ? 0 : offset_row(now.row, -1), now.visual_index};
    case Qt::Key_Down: return CellPosition{to_edge ? last.row : offset_row(now.row, cursor_ ? 1 : 0), now.visual_index};
    case Qt::Key_Left:
      return CellPosition{now.row, to_edge ? first.visual_index : find_visible_column(now.visual_index, -1)};
    case Qt::Key_Right:
      return CellPosition{now.row, to_edge ? last.visual_index : find_visible_column(now.visual_index, 1)};
    case Qt::Key_PageUp: return CellPosition{offset_row(now.row, -get_visible_row_count()), now.visual_index};
    case Qt::Key_PageDown: return CellPosition{offset_row(now.row, get_visible_row_count()), now.visual_index};
    case Qt::Key_Home: return CellPosition{to_edge ? 0 : now.row, first.visual_index};
    case Qt::Key_End: return CellPosition{to_edge ? last.row : now.row, last.visual_index};
    default: return std::nullopt;
  }
}

bool Grid::event(QEvent* event) {
  if (event->type() == QEvent::FocusIn || event->type() == QEvent::FocusOut) viewport()->update();
  return QTableView::event(event);
}

void Grid::keyPressEvent(QKeyEvent* event) {
  if (event->matches(QKeySequence::Copy)) return copy_selection(false);
  if (event->matches(QKeySequence::SelectAll)) return selectAll();
  if (const auto position = get_position_after(*event))
    return move_to(*position, event->modifiers().testFlag(Qt::ShiftModifier));
  event->ignore();
}

Grid::CellPosition Grid::get_position_at(const QPoint& point) const {
  const int height = verticalHeader()->defaultSectionSize();
  const int visual_index = header_->visualIndexAt(std::clamp(point.x(), -1, viewport()->width()));
  const int outside = point.x() < 0 ? find_visible_column(-1, 1) : find_visible_column(header_->count(), -1);
  return {offset_row(rows_->get_top_row(), point.y() < 0 ? point.y() / height - 1 : point.y() / height),
          visual_index < 0 ? outside : visual_index};
}

void Grid::mousePressEvent(QMouseEvent* event) {
  const CellPosition position = get_position_at(event->pos());
  if (event->button() == Qt::RightButton && is_selected(position.row, header_->logicalIndex(position.visual_index)))
    return;
  move_to(position, event->modifiers().testFlag(Qt::ShiftModifier));
}

void Grid::mouseMoveEvent(QMouseEvent* event) {
  if (event->buttons().testFlag(Qt::LeftButton)) move_to(get_position_at(event->pos()), true);
}

}  // namespace tenon::gui
