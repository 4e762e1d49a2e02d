// Vector icons, painted on demand so that they follow the scale factor and the palette.
#pragma once

#include <QIcon>

#include "gui/theme/theme.hpp"

namespace tenon::gui {

enum class Glyph { Add, Close, Up, Down, Right, Check, Undo, Redo, Open, Paste, Save, Terminal, Filter, Find, Columns };

/// Strokes the glyph in the square centred in `box`.
void draw_glyph(QPainter& painter, Glyph glyph, const QRectF& box, const QColor& color);

QIcon make_glyph_icon(Glyph glyph);
QIcon make_input_icon(std::optional<std::size_t> input);
QIcon make_severity_icon(Severity severity);

}  // namespace tenon::gui
