#include "gui/grid/headers.hpp"

#include <QPainter>

#include "gui/common/localization.hpp"
#include "gui/theme/widgets.hpp"

namespace tenon::gui {
namespace {

/// Replaces QHeaderView's painting, which queries the style and the selection for each section.
template <class Paint>
void paint_sections(const QHeaderView& header, const Paint& paint) {
  QPainter painter(header.viewport());
  const QRect all = header.viewport()->rect();
  const bool is_horizontal = header.orientation() == Qt::Horizontal;
  painter.fillRect(all, is_horizontal ? header.palette().window() : header.palette().base());
  if (is_horizontal) painter.fillRect(all.adjusted(0, all.height() - 1, 0, 0), header.palette().mid());
  for (int visual_index = std::max(0, header.visualIndexAt(0)); visual_index < header.count(); ++visual_index) {
    const int section = header.logicalIndex(visual_index);
    if (header.isSectionHidden(section)) continue;
    const int start = header.sectionViewportPosition(section);
    const int size = header.sectionSize(section);
    if (start > (is_horizontal ? all.width() : all.height())) break;
    paint(painter, is_horizontal ? QRect(start, 0, size, all.height()) : QRect(0, start, all.width(), size), section);
  }
}

void draw_elided(QPainter& painter, const QRect& box, const QString& text) {
  painter.drawText(box, Qt::AlignVCenter | Qt::TextSingleLine,
                   painter.fontMetrics().elidedText(text, Qt::ElideRight, box.width()));
}

}  // namespace

ColumnHeader::ColumnHeader(const ViewportModel& rows) : QHeaderView(Qt::Horizontal), rows_(rows) {
  setDefaultSectionSize(110);
  setMinimumSectionSize(36);
}

void ColumnHeader::set_sources(QStringList names) {
  sources_ = std::move(names);
  emit geometriesChanged();
  viewport()->update();
}

void ColumnHeader::set_sorts(std::vector<ViewSpec::Sort> sorts) {
  sorts_ = std::move(sorts);
  viewport()->update();
}

QString ColumnHeader::get_source_label(const ResultColumn& column) const {
  if (sources_.isEmpty()) return {};
  return column.is_key ? Localization::tr("key") : column.input ? sources_.value(*column.input) : QString();
}

QSize ColumnHeader::sizeHint() const { return {0, fontMetrics().height() * (sources_.isEmpty() ? 1 : 2) + 12}; }

void ColumnHeader::paintEvent(QPaintEvent* /*event*/) {
  paint_sections(*this, [this](QPainter& painter, const QRect& box, int at) { paintSection(&painter, box, at); });
}

void ColumnHeader::paintSection(QPainter* painter, const QRect& box, int section) const {
  const ResultColumn& column = rows_.get_data().columns.at(section);
  const QColor color = get_input_color(column.input);
  painter->fillRect(box.adjusted(0, 0, 0, -1), palette().window());
  painter->fillRect(box.adjusted(0, 0, -1, -1), apply_opacity(color, column.is_key ? 0.22 : 0.07));
  painter->fillRect(QRect(box.left(), box.top(), box.width() - 1, 3), color);
  painter->fillRect(box.adjusted(box.width() - 1, 0, 0, 0), palette().mid());

  QRect line(box.left() + 8, box.top() + 7, box.width() - 14, fontMetrics().height());
  const auto sort = std::ranges::find(sorts_, static_cast<std::size_t>(section), &ViewSpec::Sort::column);
  if (sort != sorts_.end()) {
    line.adjust(0, 0, -14, 0);
    const QRectF arrow(line.right(), line.top(), 18, line.height());
    draw_glyph(*painter, sort->descending ? Glyph::Down : Glyph::Up, arrow, palette().link().color());
  }
  painter->setPen(palette().text().color());
  painter->setFont(scale_font(font(), 1, true));
  draw_elided(*painter, line, format_cell(column.name));
  painter->setPen(palette().placeholderText().color());
  painter->setFont(scale_font(font(), 0.9));
  draw_elided(*painter, QRect(line.bottomLeft(), QSize(box.width() - 14, line.height())), get_source_label(column));
}

RowHeader::RowHeader(const ViewportModel& rows) : QHeaderView(Qt::Vertical), rows_(rows) {
  setSectionResizeMode(Fixed);
  setMinimumSectionSize(1);
  setDefaultSectionSize(fontMetrics().height() + 9);
}

QSize RowHeader::sizeHint() const {
  return {fontMetrics().horizontalAdvance(
              Localization::format_number(std::max<std::uint64_t>(rows_.get_data().row_count, 99))) +
              22,
          0};
}

void RowHeader::paintEvent(QPaintEvent* /*event*/) {
  paint_sections(*this, [this](QPainter& painter, const QRect& box, int at) { paintSection(&painter, box, at); });
}

void RowHeader::paintSection(QPainter* painter, const QRect& box, int section) const {
  painter->fillRect(box, palette().window());
  painter->fillRect(box.adjusted(box.width() - 1, 0, 0, 0), palette().mid());
  painter->setPen(palette().placeholderText().color());
  painter->drawText(box.adjusted(0, 0, -9, 0), Qt::AlignRight | Qt::AlignVCenter,
                    Localization::format_number(rows_.get_top_row() + section + 1));
}

}  // namespace tenon::gui
