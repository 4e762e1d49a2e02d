#include "gui/theme/widgets.hpp"

#include <QMenu>
#include <QMessageBox>
#include <QPainter>
#include <QPushButton>
#include <QScrollArea>

#include "gui/common/localization.hpp"
#include "gui/theme/style.hpp"

namespace tenon::gui {
namespace {

void set_emphasis(QLabel& label, TextEmphasis emphasis, double scale) {
  label.setTextFormat(Qt::PlainText);
  if (emphasis == TextEmphasis::Muted) label.setForegroundRole(QPalette::PlaceholderText);
  if (emphasis == TextEmphasis::Strong || scale != 1)
    label.setFont(scale_font(label.font(), scale, emphasis == TextEmphasis::Strong));
}

QBoxLayout* make_box_layout(QBoxLayout::Direction direction, std::initializer_list<QWidget*> widgets, int spacing) {
  auto* layout = new QBoxLayout(direction);
  layout->setContentsMargins({});
  layout->setSpacing(spacing);
  for (QWidget* widget : widgets) {
    if (widget != nullptr) {
      layout->addWidget(widget);
    } else {
      layout->addStretch(1);
    }
  }
  return layout;
}

void collect_tab_stops(const QLayout& layout, QWidgetList& stops) {
  for (int i = 0; i < layout.count(); ++i) {
    QWidget* widget = layout.itemAt(i)->widget();
    if (widget != nullptr && (widget->focusPolicy() & Qt::TabFocus) != 0) stops.push_back(widget);
    if (const auto* area = qobject_cast<QScrollArea*>(widget)) widget = area->widget();
    if (const QLayout* inner = widget != nullptr ? widget->layout() : layout.itemAt(i)->layout()) {
      collect_tab_stops(*inner, stops);
    }
  }
}

}  // namespace

QFont scale_font(QFont font, double scale, bool bold) {
  font.setPointSizeF(font.pointSizeF() * scale);
  font.setBold(bold);
  return font;
}

QLabel* make_label(const QString& text, TextEmphasis emphasis, double scale) {
  auto* label = new QLabel;
  set_emphasis(*label, emphasis, scale);
  label->setText(text);
  return label;
}

QLabel* make_paragraph(const QString& text, TextEmphasis emphasis) {
  QLabel* label = make_label(text, emphasis);
  label->setWordWrap(true);
  label->setMinimumWidth(60);
  return label;
}

ElidedLabel::ElidedLabel(TextEmphasis emphasis, Qt::TextElideMode mode) : mode_(mode) {
  set_emphasis(*this, emphasis, 1);
}

void ElidedLabel::set_text(const QString& text) {
  setText(text);
  setToolTip(escape_tooltip(text));
}

QSize ElidedLabel::minimumSizeHint() const { return {0, fontMetrics().height()}; }

void ElidedLabel::paintEvent(QPaintEvent* /*event*/) {
  const QString shown = fontMetrics().elidedText(text(), mode_, contentsRect().width() + 1);
  QPainter(this).drawText(contentsRect(), static_cast<int>(alignment()) | Qt::TextSingleLine, shown);
}

IconLabel::IconLabel(QIcon icon, int size) : icon_(std::move(icon)) { setFixedSize(size, size); }

void IconLabel::paintEvent(QPaintEvent* /*event*/) {
  QPainter painter(this);
  icon_.paint(&painter, rect());
}

Card::Card(const QString& name, std::function<void()> clicked) {
  setAccessibleName(name);
  setAttribute(Qt::WA_Hover);
  setFocusPolicy(Qt::TabFocus);
  setCursor(Qt::PointingHandCursor);
  setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Preferred);
  connect(this, &Card::clicked, this, std::move(clicked));
}

void Card::paintEvent(QPaintEvent* /*event*/) {
  QPainter painter(this);
  const bool tabbed_to = hasFocus() && window()->testAttribute(Qt::WA_KeyboardFocusChange);
  const QBrush& border = tabbed_to || underMouse() ? palette().highlight() : palette().mid();
  draw_panel(painter, rect(), palette().base().color(), border.color(), 7);
}

CollapsibleSection::CollapsibleSection(const QString& title, QWidget* content)
    : title_(title), toggle_(make_tool_button(Glyph::Right, title, [] {})) {
  setLayout(make_column({content}));
  hide();
  toggle_->setCheckable(true);
  connect(toggle_, &QToolButton::toggled, this, [this](bool open) {
    toggle_->setIcon(make_glyph_icon(open ? Glyph::Down : Glyph::Right));
    setVisible(open);
  });
}

void CollapsibleSection::set_modified_count(int count) {
  toggle_->setText(count == 0 ? title_ : tr("%1 (%2 set)").arg(title_).arg(count));
}

QPushButton* make_button(const QString& text, std::function<void()> clicked) {
  auto* button = new QPushButton(text);
  QObject::connect(button, &QPushButton::clicked, button, std::move(clicked));
  return button;
}

QToolButton* make_tool_button(Glyph glyph, const QString& text, std::function<void()> clicked, bool icon_only) {
  auto* button = new QToolButton;
  button->setIcon(make_glyph_icon(glyph));
  button->setText(escape_mnemonics(text));
  button->setAutoRaise(true);
  button->setToolButtonStyle(icon_only ? Qt::ToolButtonIconOnly : Qt::ToolButtonTextBesideIcon);
  if (icon_only) button->setToolTip(escape_tooltip(text));
  QObject::connect(button, &QToolButton::clicked, button, std::move(clicked));
  return button;
}

QToolButton* make_menu_button(Glyph glyph, const QString& text, std::function<void(QMenu&)> fill) {
  QToolButton* button = make_tool_button(glyph, text, [] {});
  QObject::connect(button, &QToolButton::clicked, button, [button, fill = std::move(fill)] {
    show_popup_menu(button, button->mapToGlobal(button->rect().bottomLeft()), fill);
  });
  return button;
}

void show_popup_menu(QWidget* parent, const QPoint& position, const std::function<void(QMenu&)>& fill) {
  auto* menu = new QMenu(parent);
  menu->setAttribute(Qt::WA_DeleteOnClose);
  fill(*menu);
  menu->popup(position);
}

QWidget* make_input_label(std::size_t input, const QString& name, TextEmphasis emphasis) {
  auto* label = new ElidedLabel(emphasis, Qt::ElideMiddle);
  label->set_text(name);
  return make_container(make_row({new IconLabel(make_input_icon(input), 14), label}, 4));
}

QWidget* make_separator() {
  auto* rule = new QWidget;
  rule->setFixedHeight(1);
  rule->setBackgroundRole(QPalette::Mid);
  rule->setAutoFillBackground(true);
  return rule;
}

QScrollArea* make_scroll_area(QWidget* content) {
  auto* area = new QScrollArea;
  area->setWidget(content);
  area->setWidgetResizable(true);
  area->setFrameShape(QFrame::NoFrame);
  area->setFocusPolicy(Qt::NoFocus);
  return area;
}

QBoxLayout* make_row(std::initializer_list<QWidget*> widgets, int spacing) {
  return make_box_layout(QBoxLayout::LeftToRight, widgets, spacing);
}

QBoxLayout* make_column(std::initializer_list<QWidget*> widgets, int spacing) {
  return make_box_layout(QBoxLayout::TopToBottom, widgets, spacing);
}

QWidget* make_container(QLayout* layout, const QMargins& margins) {
  auto* box = new QWidget;
  layout->setContentsMargins(margins);
  box->setLayout(layout);
  return box;
}

void discard_widget(QWidget* widget) {
  if (widget == nullptr) return;
  widget->hide();
  for (QWidget* inner : widget->findChildren<QWidget*>()) inner->setObjectName({});
  widget->deleteLater();
}

void update_tab_order(QWidget* parent) {
  QWidgetList stops{parent};
  collect_tab_stops(*parent->layout(), stops);
  // setTabOrder ignores a widget that takes no focus.
  parent->setFocusPolicy(Qt::TabFocus);
  for (qsizetype i = 1; i < stops.size(); ++i) QWidget::setTabOrder(stops[i - 1], stops[i]);
  parent->setFocusPolicy(Qt::NoFocus);
}

void show_error(QWidget* parent, const QString& text) {
  auto* box = new QMessageBox(QMessageBox::Warning, "Tenon", text, QMessageBox::Ok, parent);
  box->setTextFormat(Qt::PlainText);
  box->setAttribute(Qt::WA_DeleteOnClose);
  box->open();
}

bool ask_confirmation(QWidget* parent, const QString& question, const QString& action) {
  QMessageBox box(QMessageBox::Question, "Tenon", question, QMessageBox::Cancel, parent);
  box.setTextFormat(Qt::PlainText);
  const QAbstractButton* accept_button = box.addButton(action, QMessageBox::AcceptRole);
  box.setDefaultButton(QMessageBox::Cancel);
  box.exec();
  return box.clickedButton() == accept_button;
}

}  // namespace tenon::gui
