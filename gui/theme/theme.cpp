#include "gui/theme/theme.hpp"

#include <QApplication>
#include <QPalette>
#include <QToolTip>
#include <array>

namespace tenon::gui {
namespace {

struct ThemeColor {
  QRgb light, dark;

  QColor get_color(bool dark_theme) const { return {dark_theme ? dark : light}; }
};

bool is_dark_theme() { return QApplication::palette().window().color().lightness() < 128; }

QPalette make_theme_palette(bool dark) {
  const QColor window = ThemeColor{0xf4f5f8, 0x21252c}.get_color(dark);
  const QColor base = ThemeColor{0xffffff, 0x171a1f}.get_color(dark);
  const QColor text = ThemeColor{0x1c2330, 0xe4e7ec}.get_color(dark);
  const QColor line = ThemeColor{0xd6dae1, 0x3b424d}.get_color(dark);
  const QColor muted = ThemeColor{0x626c7d, 0x9aa4b4}.get_color(dark);
  QPalette palette(text, ThemeColor{0xffffff, 0x2d333c}.get_color(dark), base, muted, line, text, text, base, window);
  palette.setColor(QPalette::AlternateBase, ThemeColor{0xf9fafc, 0x1b1f25}.get_color(dark));
  palette.setColor(QPalette::Midlight, ThemeColor{0xe9ecf1, 0x2a2f38}.get_color(dark));
  palette.setColor(QPalette::PlaceholderText, muted);
  palette.setColor(QPalette::Highlight, ThemeColor{0x2563eb, 0x3b74e8}.get_color(dark));
  palette.setColor(QPalette::HighlightedText, Qt::white);
  palette.setColor(QPalette::Link, ThemeColor{0x1d55d0, 0x7faaff}.get_color(dark));
  palette.setColor(QPalette::ToolTipBase, base);
  palette.setColor(QPalette::ToolTipText, text);
  for (const auto role : {QPalette::WindowText, QPalette::Text, QPalette::ButtonText, QPalette::Link}) {
    palette.setColor(QPalette::Disabled, role, ThemeColor{0xa3abb8, 0x646d7b}.get_color(dark));
  }
  return palette;
}

}  // namespace

void apply_theme(Theme theme) {
  static const bool system_is_dark = is_dark_theme();
  const QPalette palette = make_theme_palette(theme == Theme::System ? system_is_dark : theme == Theme::Dark);
  QApplication::setPalette(palette);
  QToolTip::setPalette(palette);
}

QColor get_input_color(std::optional<std::size_t> input) {
  // Blue and orange come first because they are distinguishable with every type of colour blindness.
  static constexpr std::array<ThemeColor, 6> kColors{{{0x2f7de1, 0x5aa2ff},
                                                      {0xe07b12, 0xf5a142},
                                                      {0x12987a, 0x3cc9a5},
                                                      {0x9a55d6, 0xc08cf2},
                                                      {0xd6457e, 0xf27bab},
                                                      {0x808a14, 0xb9c440}}};
  return (input ? kColors[*input % kColors.size()] : ThemeColor{0x7b8596, 0x8b95a5}).get_color(is_dark_theme());
}

QColor get_severity_color(Severity severity) {
  static constexpr std::array<ThemeColor, 3> kColors{
      {{0x2563eb, 0x6ea0ff}, {0xc27a00, 0xf0b43c}, {0xd12f2f, 0xff7272}}};
  return kColors[static_cast<std::size_t>(severity)].get_color(is_dark_theme());
}

QColor apply_opacity(QColor color, double opacity) {
  color.setAlphaF(static_cast<float>(opacity));
  return color;
}

}  // namespace tenon::gui
