#include "gui/theme/icons.hpp"

#include <QApplication>
#include <QIconEngine>
#include <QPainter>
#include <QPainterPath>
#include <QPalette>
#include <functional>

namespace tenon::gui {
namespace {

class VectorIconEngine : public QIconEngine {
 public:
  using Draw = std::function<void(QPainter&, const QRectF&, const QColor& foreground)>;
  explicit VectorIconEngine(Draw draw) : draw_(std::move(draw)) {}

  QIconEngine* clone() const override { return new VectorIconEngine(draw_); }

  void paint(QPainter* painter, const QRect& box, QIcon::Mode mode, QIcon::State /*state*/) override {
    const auto group = mode == QIcon::Disabled ? QPalette::Disabled : QPalette::Active;
    painter->save();
    painter->setRenderHint(QPainter::Antialiasing);
    painter->setPen(Qt::NoPen);
    draw_(*painter, box, QApplication::palette().color(group, QPalette::ButtonText));
    painter->restore();
  }

  QPixmap pixmap(const QSize& size, QIcon::Mode mode, QIcon::State state) override {
    QPixmap image(size);
    image.fill(Qt::transparent);
    QPainter painter(&image);
    paint(&painter, image.rect(), mode, state);
    return image;
  }

 private:
  Draw draw_;
};

using Strokes = std::initializer_list<std::initializer_list<QPointF>>;

QPainterPath make_stroke_path(Strokes strokes) {
  QPainterPath path;
  for (const auto& points : strokes) path.addPolygon(QPolygonF(points));
  return path;
}

/// Coordinates are on a 16 x 16 grid.
QPainterPath make_glyph_path(Glyph glyph) {
  QPainterPath path;
  switch (glyph) {
    case Glyph::Add: return make_stroke_path({{{8, 3}, {8, 13}}, {{3, 8}, {13, 8}}});
    case Glyph::Close: return make_stroke_path({{{4.5, 4.5}, {11.5, 11.5}}, {{11.5, 4.5}, {4.5, 11.5}}});
    case Glyph::Up: return make_stroke_path({{{4.5, 10}, {8, 6.5}, {11.5, 10}}});
    case Glyph::Down: return make_stroke_path({{{4.5, 6.5}, {8, 10}, {11.5, 6.5}}});
    case Glyph::Right: return make_stroke_path({{{6.5, 4.5}, {10, 8}, {6.5, 11.5}}});
    case Glyph::Check: return make_stroke_path({{{4, 8.5}, {7, 11}, {12, 5}}});
    case Glyph::Undo:
      path = make_stroke_path({{{5.5, 2.5}, {2.5, 5.5}, {5.5, 8.5}}, {{2.5, 5.5}, {9.5, 5.5}}});
      path.arcTo(5.5, 5.5, 8, 8, 90, -180);
      path.lineTo(5, 13.5);
      return path;
    case Glyph::Redo: return QTransform(-1, 0, 0, 1, 16, 0).map(make_glyph_path(Glyph::Undo));
    case Glyph::Open:
      return make_stroke_path({{{1.5, 3}, {6, 3}, {7.5, 5}, {14.5, 5}, {14.5, 13}, {1.5, 13}, {1.5, 3}}});
    case Glyph::Paste:
      return make_stroke_path({{{5.5, 3}, {3, 3}, {3, 14.5}, {13, 14.5}, {13, 3}, {10.5, 3}},
                               {{5.5, 1.5}, {10.5, 1.5}, {10.5, 4.5}, {5.5, 4.5}, {5.5, 1.5}}});
    case Glyph::Save:
      return make_stroke_path({{{2.5, 2.5}, {11, 2.5}, {13.5, 5}, {13.5, 13.5}, {2.5, 13.5}, {2.5, 2.5}},
                               {{5, 13.5}, {5, 9}, {11, 9}, {11, 13.5}},
                               {{5, 5.5}, {9, 5.5}}});
    case Glyph::Terminal: return make_stroke_path({{{2.5, 4}, {6.5, 8}, {2.5, 12}}, {{8.5, 12.5}, {13.5, 12.5}}});
    case Glyph::Filter:
      return make_stroke_path({{{2.5, 4.5}, {13.5, 4.5}}, {{4.5, 8}, {11.5, 8}}, {{6.5, 11.5}, {9.5, 11.5}}});
    case Glyph::Find:
      path = make_stroke_path({{{10.3, 10.3}, {13.5, 13.5}}});
      path.addEllipse(QPointF(7, 7), 4.3, 4.3);
      return path;
    case Glyph::Columns:
      path = make_stroke_path({{{6, 3}, {6, 13}}, {{10, 3}, {10, 13}}});
      path.addRoundedRect(2, 3, 12, 10, 1, 1);
      return path;
  }
  return path;
}

void draw_on_grid(QPainter& painter, const QPainterPath& path, const QRectF& box, const QColor& color, double width) {
  const double scale = std::min(box.width(), box.height()) / 16;
  painter.save();
  painter.setRenderHint(QPainter::Antialiasing);
  painter.translate(box.center());
  painter.scale(scale, scale);
  painter.translate(-8, -8);
  painter.strokePath(path, QPen(color, width, Qt::SolidLine, Qt::RoundCap, Qt::RoundJoin));
  painter.restore();
}

}  // namespace

void draw_glyph(QPainter& painter, Glyph glyph, const QRectF& box, const QColor& color) {
  draw_on_grid(painter, make_glyph_path(glyph), box, color, 1.4);
}

QIcon make_glyph_icon(Glyph glyph) {
  return QIcon(new VectorIconEngine([glyph](QPainter& painter, const QRectF& box, const QColor& foreground) {
    draw_glyph(painter, glyph, box, foreground);
  }));
}

QIcon make_input_icon(std::optional<std::size_t> input) {
  return QIcon(new VectorIconEngine([input](QPainter& painter, const QRectF& box, const QColor& /*foreground*/) {
    painter.setBrush(get_input_color(input));
    painter.drawEllipse(box.center(), box.height() * 0.3, box.height() * 0.3);
  }));
}

QIcon make_severity_icon(Severity severity) {
  return QIcon(new VectorIconEngine([severity](QPainter& painter, const QRectF& box, const QColor& /*foreground*/) {
    painter.setBrush(get_severity_color(severity));
    painter.drawEllipse(box);
    const QPainterPath mark = severity == Severity::Hint
                                  ? make_stroke_path({{{8, 4.4}, {8, 4.5}}, {{8, 7.5}, {8, 11.5}}})
                                  : make_stroke_path({{{8, 4.5}, {8, 8.5}}, {{8, 11.5}, {8, 11.6}}});
    draw_on_grid(painter, mark, box, QApplication::palette().base().color(), 1.9);
  }));
}

}  // namespace tenon::gui
