#include "gui/grid/cell_delegate.hpp"

#include <QPainter>

#include "gui/common/localization.hpp"
#include "gui/grid/grid.hpp"
#include "gui/theme/theme.hpp"

namespace tenon::gui {

CellDelegate::CellDelegate(Grid& grid) : QStyledItemDelegate(&grid), grid_(grid) {}

void CellDelegate::paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const {
  const std::uint64_t number = grid_.get_viewport_model().get_top_row() + index.row();
  const QPalette& palette = option.palette;
  const QRect box = option.rect;
  const auto cursor = grid_.get_cursor();
  const bool in_cursor_row = cursor && cursor->row == number;
  if (in_cursor_row) painter->fillRect(box, apply_opacity(palette.highlight().color(), 0.07));
  if (grid_.is_selected(number, index.column()))
    painter->fillRect(box, apply_opacity(palette.highlight().color(), 0.2));
  painter->fillRect(box.adjusted(0, box.height() - 1, 0, 0), palette.midlight());
  painter->fillRect(box.adjusted(box.width() - 1, 0, 0, 0), palette.midlight());

  if (const ResultRow* row = grid_.get_viewport_model().get_row(number)) {
    if (const std::optional<std::string>& cell = row->cells.at(index.column())) {
      const QString text = format_cell(*cell);
      if (!grid_.get_highlight_text().isEmpty() && text.contains(grid_.get_highlight_text(), Qt::CaseInsensitive)) {
        painter->fillRect(box, apply_opacity(get_severity_color(Severity::Warning), 0.25));
      }
      const QRect room = box.adjusted(8, 0, -5, 0);
      painter->setPen(palette.text().color());
      painter->drawText(room, Qt::AlignVCenter | Qt::TextSingleLine,
                        option.fontMetrics.elidedText(text, Qt::ElideRight, room.width()));
    } else {
      painter->fillRect(box.adjusted(0, 0, -1, -1), QBrush(palette.mid().color(), Qt::BDiagPattern));
    }
  }
  if (in_cursor_row && grid_.get_header().logicalIndex(cursor->visual_index) == index.column()) {
    painter->setPen(
        QPen(grid_.hasFocus() ? palette.highlight() : palette.dark(), 2, Qt::SolidLine, Qt::SquareCap, Qt::MiterJoin));
    painter->drawRect(QRectF(box).adjusted(1, 1, -1, -1));
  }
}

}  // namespace tenon::gui
