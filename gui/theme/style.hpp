// Fusion with flat controls. Unlike a style sheet, a style follows the palette and has no per-widget cost.
#pragma once

#include <QProxyStyle>

namespace tenon::gui {

/// Boolean widget properties: the primary button, and a control whose option an error message suggests.
inline constexpr const char* kPrimaryProperty = "primary";
inline constexpr const char* kHasErrorProperty = "faulty";

/// A rounded rectangle with a one-pixel border that lies inside `box`.
void draw_panel(QPainter& painter, const QRect& box, const QColor& fill, const QColor& border, double radius = 5);

class FlatStyle : public QProxyStyle {
 public:
  FlatStyle() : QProxyStyle("Fusion") {}

  void drawPrimitive(PrimitiveElement element, const QStyleOption* option, QPainter* painter,
                     const QWidget* widget) const override;
  void drawControl(ControlElement element, const QStyleOption* option, QPainter* painter,
                   const QWidget* widget) const override;
  void drawComplexControl(ComplexControl control, const QStyleOptionComplex* option, QPainter* painter,
                          const QWidget* widget) const override;
  QSize sizeFromContents(ContentsType type, const QStyleOption* option, const QSize& contents,
                         const QWidget* widget) const override;
  int pixelMetric(PixelMetric metric, const QStyleOption* option, const QWidget* widget) const override;
  int styleHint(StyleHint hint, const QStyleOption* option, const QWidget* widget,
                QStyleHintReturn* hint_return) const override;
};

}  // namespace tenon::gui
