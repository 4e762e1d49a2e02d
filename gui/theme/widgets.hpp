// Basic widgets and layout helpers. All treat their text as plain text.
#pragma once

#include <QBoxLayout>
#include <QCoreApplication>
#include <QLabel>
#include <QToolButton>
#include <functional>

#include "gui/theme/icons.hpp"

class QMenu;
class QPushButton;
class QScrollArea;

namespace tenon::gui {

enum class TextEmphasis { Plain, Muted, Strong };

QFont scale_font(QFont font, double scale, bool bold = false);
QLabel* make_label(const QString& text, TextEmphasis emphasis = TextEmphasis::Plain, double scale = 1);

/// A word-wrapping label.
QLabel* make_paragraph(const QString& text, TextEmphasis emphasis = TextEmphasis::Plain);

/// A single-line label that elides its text and shows the full text as its tooltip.
class ElidedLabel : public QLabel {
 public:
  explicit ElidedLabel(TextEmphasis emphasis = TextEmphasis::Plain, Qt::TextElideMode mode = Qt::ElideRight);
  void set_text(const QString& text);
  QSize minimumSizeHint() const override;

 protected:
  void paintEvent(QPaintEvent* event) override;

 private:
  Qt::TextElideMode mode_;
};

/// An icon that is repainted when the palette or the screen changes.
class IconLabel : public QWidget {
 public:
  explicit IconLabel(QIcon icon, int size = 16);

 protected:
  void paintEvent(QPaintEvent* event) override;

 private:
  QIcon icon_;
};

/// A button sized by its child layout.
class Card : public QAbstractButton {
 public:
  Card(const QString& name, std::function<void()> clicked);

 protected:
  void paintEvent(QPaintEvent* event) override;
};

/// The owner adds both the section and its toggle button to a layout.
class CollapsibleSection : public QWidget {
  Q_DECLARE_TR_FUNCTIONS(CollapsibleSection)

 public:
  CollapsibleSection(const QString& title, QWidget* content);
  QToolButton* get_toggle() const { return toggle_; }

  /// Shows on the toggle button how many options inside have non-default values.
  void set_modified_count(int count);

 private:
  QString title_;
  QToolButton* toggle_;
};

QPushButton* make_button(const QString& text, std::function<void()> clicked);

/// A flat button. With `icon_only`, the text is its tooltip and accessible name.
QToolButton* make_tool_button(Glyph glyph, const QString& text, std::function<void()> clicked, bool icon_only = false);

/// A flat button with a menu that is filled each time it opens.
QToolButton* make_menu_button(Glyph glyph, const QString& text, std::function<void(QMenu&)> fill);
void show_popup_menu(QWidget* parent, const QPoint& position, const std::function<void(QMenu&)>& fill);

/// An input's name, preceded by a dot in its colour.
QWidget* make_input_label(std::size_t input, const QString& name, TextEmphasis emphasis = TextEmphasis::Plain);

/// A one-pixel horizontal line.
QWidget* make_separator();
QScrollArea* make_scroll_area(QWidget* content);

/// A row or column of widgets without margins. A null widget is a stretch.
QBoxLayout* make_row(std::initializer_list<QWidget*> widgets, int spacing = 6);
QBoxLayout* make_column(std::initializer_list<QWidget*> widgets, int spacing = 6);
QWidget* make_container(QLayout* layout, const QMargins& margins = {});

/// Hides `widget` now and deletes it later, since the caller may be a slot of one of its children.
void discard_widget(QWidget* widget);

/// Moves the descendants of `parent` to its position in the tab order; Qt appends new widgets at the end.
void update_tab_order(QWidget* parent);

void show_error(QWidget* parent, const QString& text);

/// Asks the user to confirm an irreversible action. Cancel is the default button.
bool ask_confirmation(QWidget* parent, const QString& question, const QString& action);

}  // namespace tenon::gui
