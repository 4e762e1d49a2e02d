// The light and dark palettes, and the input and severity colours.
#pragma once

#include <QColor>
#include <optional>

namespace tenon::gui {

enum class Theme { System, Light, Dark };
enum class Severity { Hint, Warning, Error };

void apply_theme(Theme theme);

/// The colour that identifies an input throughout the UI; grey if `input` is not set.
QColor get_input_color(std::optional<std::size_t> input);
QColor get_severity_color(Severity severity);
QColor apply_opacity(QColor color, double opacity);

}  // namespace tenon::gui
