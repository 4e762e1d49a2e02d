#include "gui/join_summary/hot_key_chart.hpp"

#include <QPainter>

#include "gui/common/localization.hpp"
#include "gui/theme/style.hpp"
#include "gui/theme/theme.hpp"

namespace tenon::gui {

HotKeyChart::HotKeyChart() {
  setObjectName("hot keys");
  setAccessibleName(tr("Keys with the most rows"));
  setMinimumWidth(150);
  setMaximumWidth(380);
}

void HotKeyChart::show_keys(std::vector<HotKey> keys) {
  keys_ = std::move(keys);
  setToolTip(escape_tooltip(get_description()));
  setAccessibleDescription(get_description());
  update();
}

QString HotKeyChart::get_description() const {
  QStringList lines;
  for (const HotKey& key : keys_) {
    QStringList factors;
    for (const std::uint64_t rows : key.rows_in) factors += Localization::format_number(rows);
    lines += QString("%1:  %2 → %3")
                 .arg(format_cell(key.key), factors.join(" × "), Localization::format_row_count(key.rows_out));
  }
  return lines.join(u'\n');
}

void HotKeyChart::paintEvent(QPaintEvent* /*event*/) {
  if (keys_.empty()) return;
  QPainter painter(this);
  const QFontMetrics metrics = fontMetrics();
  const int line = metrics.height() + 4;
  painter.setPen(palette().placeholderText().color());
  painter.drawText(QRect(0, 0, width(), line), Qt::AlignVCenter,
                   metrics.elidedText(accessibleName(), Qt::ElideRight, width()));
  painter.setPen(palette().text().color());
  int top = line + 3;
  for (const HotKey& key : keys_) {
    if (top + line > height()) break;
    const double fraction = static_cast<double>(key.rows_out) / static_cast<double>(keys_[0].rows_out);
    const QRect bar(0, top, std::max(4, qRound(width() * fraction)), line - 2);
    draw_panel(painter, bar, apply_opacity(palette().highlight().color(), 0.18), Qt::transparent, 3);
    const QRect text(6, top, width() - 12, bar.height());
    const QString count = Localization::format_row_count(key.rows_out);
    const int available_width = text.width() - metrics.horizontalAdvance(count) - 10;
    painter.drawText(text, Qt::AlignVCenter | Qt::TextSingleLine,
                     metrics.elidedText(format_cell(key.key), Qt::ElideRight, available_width));
    painter.drawText(text, Qt::AlignVCenter | Qt::AlignRight, count);
    top += line;
  }
}

}  // namespace tenon::gui
