#include "gui/join_summary/venn_diagram.hpp"

#include <QKeyEvent>
#include <QPainter>
#include <QToolTip>
#include <cmath>
#include <numbers>

#include "gui/common/localization.hpp"
#include "gui/model/job_edits.hpp"
#include "gui/theme/widgets.hpp"

namespace tenon::gui {
namespace {

constexpr std::size_t kMaxCircles = 5;

/// Draws `text` in the largest font that fits `box`, and returns its bounding rectangle.
QRectF draw_count(QPainter& painter, const QRectF& box, const QString& text, const QFont& font) {
  const double natural = QFontMetricsF(scale_font(font, 1, true)).horizontalAdvance(text);
  painter.setFont(scale_font(font, std::min(1.0, box.width() / natural), true));
  QRectF text_bounds;
  painter.drawText(box, Qt::AlignCenter | Qt::TextDontClip, text, &text_bounds);
  return text_bounds;
}

}  // namespace

VennDiagram::VennDiagram(std::function<void(JoinKind)> on_selected) : on_selected_(std::move(on_selected)) {
  setObjectName("venn");
  setAccessibleName(tr("Diagram of the rows to keep"));
  setAttribute(Qt::WA_Hover);
  setFocusPolicy(Qt::TabFocus);
  const int line = fontMetrics().height();
  setFixedSize(std::max(230, line * 14), std::max(138, line * 8));
}

void VennDiagram::show_job(const Job& job, const QStringList& names, const Report* report) {
  kind_ = get_join_kind(job);
  kinds_ = get_allowed_kinds(job);
  names_ = names;
  counts_.clear();
  if (report != nullptr && names.size() == 2) counts_ = report->inputs;
  update();
}

std::size_t VennDiagram::get_circle_count() const { return std::min<std::size_t>(names_.size(), kMaxCircles); }

std::size_t VennDiagram::get_input_index(std::size_t circle) const {
  return circle + 1 == get_circle_count() ? names_.size() - 1 : circle;
}

/// Two circles are placed side by side. More form a ring, with the first on the left and the last on the right.
QRectF VennDiagram::get_circle_box(std::size_t circle) const {
  if (get_circle_count() == 2) {
    const double top = fontMetrics().height() + 5;
    const double wide = (width() - 4) * 0.66;
    return {circle == 0 ? 2 : width() - 2 - wide, top, wide, height() - top - 2};
  }
  const double radius = height() * 0.31;
  const double angle =
      2 * std::numbers::pi * (static_cast<double>(circle) + 0.5) / static_cast<double>(get_circle_count());
  const QPointF centre =
      QPointF(width() / 2.0, height() * 0.48) + QPointF(-std::sin(angle) * 1.25, -std::cos(angle)) * radius * 0.56;
  return {centre - QPointF(radius * 1.25, radius), centre + QPointF(radius * 1.25, radius)};
}

QPainterPath VennDiagram::make_circle_path(std::size_t circle) const {
  QPainterPath path;
  path.addEllipse(get_circle_box(circle));
  return path;
}

QPainterPath VennDiagram::make_region_path(Region region) const {
  // Qt flattens paths to polygons to combine them; scaling up first hides the corners.
  const QTransform large = QTransform::fromScale(8, 8);
  const auto circle = [&](std::size_t i) { return large.map(make_circle_path(i)); };
  const std::size_t last = get_circle_count() - 1;
  QPainterPath shared = circle(0);
  QPainterPath rest;
  for (std::size_t i = 1; i <= last; ++i) shared &= circle(i);
  for (std::size_t i = 1; i < last; ++i) rest |= circle(i);
  if (region == Region::First && kind_ == JoinKind::Anti) return large.inverted().map(circle(0) - circle(last) - rest);
  return large.inverted().map(region == Region::Shared   ? shared
                              : region == Region::Others ? rest - circle(0) - circle(last)
                              : get_circle_count() == 2
                                  ? circle(region == Region::First ? 0 : 1) - circle(region == Region::First ? 1 : 0)
                                  : circle(region == Region::First ? 0 : last) - shared);
}

QPoint VennDiagram::get_region_center(Region region) const {
  const QRectF first = get_circle_box(0);
  const QRectF last = get_circle_box(get_circle_count() - 1);
  const double x = region == Region::First  ? (first.left() + last.left()) / 2
                   : region == Region::Last ? (first.right() + last.right()) / 2
                                            : width() / 2.0;
  return QPointF(x, first.center().y()).toPoint();
}

std::optional<VennDiagram::Region> VennDiagram::find_region_at(const QPointF& point) const {
  std::size_t inside = 0;
  for (std::size_t i = 0; i < get_circle_count(); ++i) inside += make_circle_path(i).contains(point) ? 1 : 0;
  if (inside == 0) return std::nullopt;
  if (inside == get_circle_count()) return Region::Shared;
  if (make_circle_path(0).contains(point)) return Region::First;
  return make_circle_path(get_circle_count() - 1).contains(point) ? Region::Last : Region::Others;
}

bool VennDiagram::is_kept(Region region) const {
  using enum JoinKind;
  if (kind_ == Full || kind_ == Cross || kind_ == Diff) return true;
  if (region == Region::Shared) return kind_ != Anti;
  return region == Region::First ? kind_ == Left || kind_ == Anti : region == Region::Last && kind_ == Right;
}

/// Returns the join kind that toggles only the clicked region, or else the nearest allowed kind.
std::optional<JoinKind> VennDiagram::get_kind_after_click(Region clicked) const {
  using enum JoinKind;
  const bool first = is_kept(Region::First) != (clicked == Region::First);
  const bool last = is_kept(Region::Last) != (clicked == Region::Last);
  JoinKind kind = first && last ? Full : first ? Left : last ? Right : Inner;
  if (clicked == Region::Shared) kind = kind_ == Left ? Anti : kind_ == Anti ? Left : Inner;
  if (clicked == Region::Others) kind = kind_ == Full ? Inner : Full;
  if (std::ranges::count(kinds_, kind) == 0) kind = kind == Right && clicked == Region::Last ? Full : Inner;
  if (std::ranges::count(kinds_, kind) == 0 || kind == kind_) return std::nullopt;
  return kind;
}

QString VennDiagram::get_tooltip(Region region) const {
  QString rows =
      region == Region::Shared ? tr("Rows that have a partner")
      : region == Region::Others
          ? tr("Rows of the other tables that have no partner")
          : tr("Rows of %1 that have no partner").arg(region == Region::First ? names_.front() : names_.back());
  if (!get_kind_after_click(region)) return rows;
  if (region == Region::Shared && get_kind_after_click(region) == JoinKind::Inner)
    return rows + u'\n' + tr("Click to keep only these");
  return rows + u'\n' + (is_kept(region) ? tr("Click to leave them out") : tr("Click to keep them"));
}

bool VennDiagram::event(QEvent* event) {
  if (event->type() == QEvent::HoverMove || event->type() == QEvent::HoverLeave) {
    auto region = find_region_at(static_cast<QHoverEvent*>(event)->position());
    if (event->type() == QEvent::HoverLeave || (region && !get_kind_after_click(*region))) region.reset();
    setCursor(region ? Qt::PointingHandCursor : Qt::ArrowCursor);
    if (std::exchange(hovered_, region) != region) update();
  } else if (event->type() == QEvent::ToolTip) {
    const auto* help = static_cast<QHelpEvent*>(event);
    const auto region = find_region_at(help->pos());
    QToolTip::showText(help->globalPos(), region ? escape_tooltip(get_tooltip(*region)) : QString(), this);
    return true;
  }
  return QWidget::event(event);
}

void VennDiagram::mouseReleaseEvent(QMouseEvent* event) {
  const auto region = event->button() == Qt::LeftButton ? find_region_at(event->position()) : std::nullopt;
  if (const auto kind = region ? get_kind_after_click(*region) : std::nullopt) on_selected_(*kind);
}

void VennDiagram::keyPressEvent(QKeyEvent* event) {
  const int key = event->key();
  if (key != Qt::Key_Left && key != Qt::Key_Right && key != Qt::Key_Space) return event->ignore();
  const Region region = key == Qt::Key_Left ? Region::First : key == Qt::Key_Right ? Region::Last : Region::Shared;
  if (const auto kind = get_kind_after_click(region)) on_selected_(*kind);
}

void VennDiagram::paintEvent(QPaintEvent* /*event*/) {
  if (get_circle_count() < 2) return;
  QPainter painter(this);
  painter.setRenderHint(QPainter::Antialiasing);
  paint_fills(painter);
  for (std::size_t i = 0; i < get_circle_count(); ++i) {
    painter.strokePath(make_circle_path(i), QPen(get_input_color(get_input_index(i)), hasFocus() ? 3 : 1.8));
  }
  if (get_circle_count() == 2) paint_names(painter);
  if (!counts_.empty()) paint_counts(painter);
}

void VennDiagram::paint_fills(QPainter& painter) const {
  const QColor first = get_input_color(0);
  const QColor last = get_input_color(names_.size() - 1);
  if (is_kept(Region::Others))
    painter.fillPath(make_region_path(Region::Others),
                     apply_opacity(get_input_color(get_circle_count() == 3 ? 1 : std::optional<std::size_t>()), 0.3));
  if (is_kept(Region::First)) painter.fillPath(make_region_path(Region::First), apply_opacity(first, 0.3));
  if (is_kept(Region::Last)) painter.fillPath(make_region_path(Region::Last), apply_opacity(last, 0.3));
  if (is_kept(Region::Shared)) {
    const QPainterPath shared = make_region_path(Region::Shared);
    QLinearGradient blend(shared.boundingRect().topLeft(), shared.boundingRect().topRight());
    blend.setStops({{0, apply_opacity(first, 0.42)}, {1, apply_opacity(kind_ == JoinKind::Semi ? first : last, 0.42)}});
    painter.fillPath(shared, blend);
  }
  if (hovered_) painter.fillPath(make_region_path(*hovered_), apply_opacity(palette().text().color(), 0.08));
}

void VennDiagram::paint_names(QPainter& painter) const {
  painter.setFont(scale_font(font(), 1, true));
  const int half = width() / 2;
  for (int i = 0; i < 2; ++i) {
    const QRect box(i * half + 4, 0, half - 8, fontMetrics().height() + 2);
    painter.setPen(get_input_color(i));
    painter.drawText(box, Qt::AlignCenter | Qt::TextSingleLine,
                     painter.fontMetrics().elidedText(names_[i], Qt::ElideMiddle, box.width()));
  }
}

/// The shared region shows a count per side, since a row may have many matches.
void VennDiagram::paint_counts(QPainter& painter) const {
  const double line = fontMetrics().height() + 2;
  const double available_width = get_circle_box(1).left() - get_circle_box(0).left() - 12;
  const auto draw = [&](Region region, double lines_down, std::uint64_t count, std::optional<std::size_t> side = {}) {
    painter.setPen(is_kept(region) ? palette().text().color() : palette().placeholderText().color());
    const QPointF middle = get_region_center(region) + QPointF(0, lines_down * line);
    const QRectF box(middle.x() - available_width / 2, middle.y() - line / 2, available_width, line);
    const QRectF text_bounds =
        draw_count(painter, box.adjusted(side ? 10 : 0, 0, 0, 0), Localization::format_number(count), font());
    if (!side) return;
    painter.setPen(QPen(get_input_color(side), 7, Qt::SolidLine, Qt::RoundCap));
    painter.drawPoint(QPointF(text_bounds.left() - 7, middle.y()));
  };
  draw(Region::First, 0, counts_[0].unmatched);
  draw(Region::Last, 0, counts_[1].unmatched);
  if (counts_[0].matched == counts_[1].matched) return draw(Region::Shared, 0, counts_[0].matched);
  draw(Region::Shared, -0.6, counts_[0].matched, 0);
  draw(Region::Shared, 0.6, counts_[1].matched, 1);
}

}  // namespace tenon::gui
