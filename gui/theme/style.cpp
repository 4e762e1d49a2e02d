#include "gui/theme/style.hpp"

#include <QPainter>
#include <QStyleOption>
#include <QWidget>

#include "gui/theme/icons.hpp"

namespace tenon::gui {
namespace {

bool has_state(const QStyleOption& option, QStyle::State state) { return (option.state & state) == state; }

bool is_hovered(const QStyleOption& option) {
  return has_state(option, QStyle::State_MouseOver | QStyle::State_Enabled);
}

bool is_filled(const QStyleOption& option, const QWidget* widget) {
  return has_state(option, QStyle::State_On) ||
         (widget != nullptr && widget->property(kPrimaryProperty).toBool() && has_state(option, QStyle::State_Enabled));
}

QColor get_border_color(const QStyleOption& option, const QWidget* widget) {
  if (widget != nullptr && widget->property(kHasErrorProperty).toBool()) return get_severity_color(Severity::Error);
  if (has_state(option, QStyle::State_HasFocus)) return option.palette.highlight().color();
  return is_hovered(option) ? apply_opacity(option.palette.dark().color(), 0.6) : option.palette.mid().color();
}

void draw_push_button(QPainter& painter, const QStyleOption& option, const QWidget* widget) {
  const bool filled = is_filled(option, widget);
  QColor fill = (filled ? option.palette.highlight() : option.palette.button()).color();
  if (is_hovered(option)) fill = fill.darker(has_state(option, QStyle::State_Sunken) ? 112 : 104);
  draw_panel(painter, option.rect, fill, filled ? fill : get_border_color(option, widget));
}

void draw_check_box(QPainter& painter, const QStyleOption& option) {
  const bool on = has_state(option, QStyle::State_On);
  const QColor fill = (on ? option.palette.highlight() : option.palette.base()).color();
  draw_panel(painter, option.rect, fill, on ? fill : apply_opacity(option.palette.dark().color(), 0.7), 3);
  if (on) draw_glyph(painter, Glyph::Check, option.rect, option.palette.highlightedText().color());
}

void draw_progress(QPainter& painter, const QStyleOptionProgressBar& option) {
  QRect bar(option.rect.left(), option.rect.center().y() - 2, option.rect.width(), 6);
  draw_panel(painter, bar, option.palette.mid().color(), Qt::transparent, 3);
  if (option.maximum > 0) bar.setWidth(bar.width() * std::max(option.progress, 0) / option.maximum);
  draw_panel(painter, bar, option.palette.highlight().color(), Qt::transparent, 3);
}

}  // namespace

void draw_panel(QPainter& painter, const QRect& box, const QColor& fill, const QColor& border, double radius) {
  painter.save();
  painter.setRenderHint(QPainter::Antialiasing);
  painter.setPen(border);
  painter.setBrush(fill);
  painter.drawRoundedRect(QRectF(box).adjusted(0.5, 0.5, -0.5, -0.5), radius, radius);
  painter.restore();
}

void FlatStyle::drawPrimitive(PrimitiveElement element, const QStyleOption* option, QPainter* painter,
                              const QWidget* widget) const {
  const QPalette& palette = option->palette;
  switch (element) {
    case PE_PanelButtonCommand: return draw_push_button(*painter, *option, widget);
    case PE_PanelButtonTool:
      if (is_hovered(*option))
        draw_panel(*painter, option->rect, apply_opacity(palette.dark().color(), 0.16), Qt::transparent);
      return;
    case PE_PanelLineEdit:
      if (const auto* frame = qstyleoption_cast<const QStyleOptionFrame*>(option); frame && frame->lineWidth > 0) {
        draw_panel(*painter, option->rect, palette.base().color(), get_border_color(*option, widget));
      }
      return;
    case PE_IndicatorCheckBox: return draw_check_box(*painter, *option);
    case PE_FrameFocusRect:
      if (has_state(*option, State_KeyboardFocusChange)) {
        const bool filled = widget != nullptr && widget->inherits("QPushButton") && is_filled(*option, widget);
        draw_panel(*painter, option->rect, Qt::transparent, palette.color(filled ? QPalette::Base : QPalette::Link), 3);
      }
      return;
    case PE_PanelMenu:
      painter->fillRect(option->rect, palette.dark());
      return painter->fillRect(option->rect.adjusted(1, 1, -1, -1), palette.base());
    case PE_FrameMenu:
    case PE_FrameTabBarBase:
    case PE_FrameStatusBarItem: return;
    default: QProxyStyle::drawPrimitive(element, option, painter, widget);
  }
}

void FlatStyle::drawControl(ControlElement element, const QStyleOption* option, QPainter* painter,
                            const QWidget* widget) const {
  const QRect box = option->rect;
  switch (element) {
    case CE_PushButtonLabel: {
      QStyleOptionButton label = *static_cast<const QStyleOptionButton*>(option);
      if (is_filled(label, widget)) label.palette.setBrush(QPalette::ButtonText, label.palette.highlightedText());
      return QProxyStyle::drawControl(element, &label, painter, widget);
    }
    case CE_ComboBoxLabel: {
      QStyleOptionComboBox label = *static_cast<const QStyleOptionComboBox*>(option);
      label.rect.adjust(3, 0, 0, 0);
      const int available_width = subControlRect(CC_ComboBox, &label, SC_ComboBoxEditField, widget).width() - 2;
      label.currentText = label.fontMetrics.elidedText(label.currentText, Qt::ElideRight, available_width);
      return QProxyStyle::drawControl(element, &label, painter, widget);
    }
    case CE_TabBarTabShape:
      if (has_state(*option, State_Selected) || is_hovered(*option)) {
        const auto role = has_state(*option, State_Selected) ? QPalette::Highlight : QPalette::Mid;
        painter->fillRect(box.adjusted(6, box.height() - 3, -6, 0), option->palette.color(role));
      }
      return;
    case CE_Header:  // only the grid's corner; the headers paint themselves
      painter->fillRect(box, option->palette.mid());
      return painter->fillRect(box.adjusted(0, 0, -1, -1), option->palette.window());
    case CE_ToolButtonLabel: {
      QStyleOptionToolButton label = *static_cast<const QStyleOptionToolButton*>(option);
      if (label.toolButtonStyle == Qt::ToolButtonTextBesideIcon) label.text.prepend(u' ');
      return QProxyStyle::drawControl(element, &label, painter, widget);
    }
    case CE_ToolBar: return painter->fillRect(box.adjusted(0, box.height() - 1, 0, 0), option->palette.mid());
    case CE_Splitter: return painter->fillRect(box, option->palette.mid());
    case CE_ProgressBar: return draw_progress(*painter, *static_cast<const QStyleOptionProgressBar*>(option));
    default: QProxyStyle::drawControl(element, option, painter, widget);
  }
}

void FlatStyle::drawComplexControl(ComplexControl control, const QStyleOptionComplex* option, QPainter* painter,
                                   const QWidget* widget) const {
  const QPalette& palette = option->palette;
  if (control == CC_ComboBox) {
    draw_panel(*painter, option->rect, palette.base().color(), get_border_color(*option, widget));
    const QRect arrow = subControlRect(control, option, SC_ComboBoxArrow, widget);
    draw_glyph(*painter, Glyph::Down, arrow.adjusted(0, 0, -4, 0), palette.dark().color());
  } else if (control == CC_ScrollBar) {
    painter->fillRect(option->rect, palette.window());
    const auto* bar = static_cast<const QStyleOptionSlider*>(option);
    if (bar->maximum == bar->minimum) return;
    const QRect slider = subControlRect(control, option, SC_ScrollBarSlider, widget).adjusted(2, 2, -2, -2);
    draw_panel(*painter, slider, apply_opacity(palette.dark().color(), is_hovered(*option) ? 0.7 : 0.4),
               Qt::transparent, 4);
  } else {
    QProxyStyle::drawComplexControl(control, option, painter, widget);
  }
}

QSize FlatStyle::sizeFromContents(ContentsType type, const QStyleOption* option, const QSize& contents,
                                  const QWidget* widget) const {
  const QSize size = QProxyStyle::sizeFromContents(type, option, contents, widget);
  const int height = option != nullptr ? std::max(26, option->fontMetrics.height() + 10) : size.height();
  switch (type) {
    case CT_PushButton: return {size.width() + 14, std::max(size.height(), height)};
    case CT_ComboBox:
    case CT_LineEdit: return {size.width(), height};
    case CT_ToolButton: return {size.width() + 2, std::max(size.height(), height)};
    case CT_MenuItem: return {size.width() + 12, size.height() + 5};
    case CT_TabBarTab: return {size.width() + 4, height + 10};
    default: return size;
  }
}

int FlatStyle::pixelMetric(PixelMetric metric, const QStyleOption* option, const QWidget* widget) const {
  switch (metric) {
    case PM_ScrollBarExtent: return 12;
    case PM_SplitterWidth: return 1;
    case PM_ToolBarIconSize: return 16;
    case PM_ToolBarItemSpacing:
    case PM_ToolBarItemMargin: return 4;
    case PM_TabBarTabShiftVertical: return 0;
    default: return QProxyStyle::pixelMetric(metric, option, widget);
  }
}

int FlatStyle::styleHint(StyleHint hint, const QStyleOption* option, const QWidget* widget,
                         QStyleHintReturn* hint_return) const {
  switch (hint) {
    case SH_ComboBox_AllowWheelScrolling:  // scrolling the sidebar must not change the job
    case SH_ComboBox_Popup:                // that popup style measures every item
    case SH_DialogButtonBox_ButtonsHaveIcons:
    case SH_EtchDisabledText: return 0;
    default: return QProxyStyle::styleHint(hint, option, widget, hint_return);
  }
}

}  // namespace tenon::gui
