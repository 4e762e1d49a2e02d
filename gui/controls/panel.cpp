#include "gui/controls/panel.hpp"

#include <QApplication>

#include "gui/model/job_inference.hpp"

namespace tenon::gui {
namespace {

/// Identifies a control across rebuilds of its panel.
QString get_focus_id(const QWidget& widget) {
  const auto* button = qobject_cast<const QAbstractButton*>(&widget);
  return widget.objectName() + widget.accessibleName() + (button != nullptr ? button->text() : QString());
}

void restore_focus(const QWidget& content, const QString& focus_id) {
  QWidget* best = nullptr;
  for (QWidget* widget : content.findChildren<QWidget*>()) {
    if ((widget->focusPolicy() & Qt::TabFocus) == 0 || !widget->isVisibleTo(&content)) continue;
    if (best == nullptr || get_focus_id(*widget) == focus_id) best = widget;
  }
  if (best != nullptr) best->setFocus();
}

}  // namespace

Panel::Panel(Session& session) : session_(session), controls_(session.get_document()) { setLayout(make_column({})); }

void Panel::connect_session() {
  connect(&session_, &Session::changed, this, &Panel::sync_with_session);
  sync_with_session();
}

void Panel::sync_with_session() {
  QStringList signature = this->get_layout_signature();
  if (signature == layout_signature_) return controls_.refresh(session_.get_error());
  layout_signature_ = std::move(signature);
  controls_.detach_controls();
  const QWidget* focus = QApplication::focusWidget();
  const std::optional focus_id = isAncestorOf(focus) ? std::optional(get_focus_id(*focus)) : std::nullopt;
  QWidget* old = std::exchange(content_, make_container(build_layout()));
  controls_.refresh(session_.get_error());
  layout()->addWidget(content_);
  content_->show();
  if (focus_id) restore_focus(*content_, *focus_id);
  if (old != nullptr) layout()->removeWidget(old);
  discard_widget(old);
  update_tab_order(this);
}

QStringList Panel::get_shown_names() const {
  QStringList names;
  for (std::size_t i = 0; i < get_shown_input_count(); ++i) names += get_input_name(i);
  return names;
}

ComboBox* Panel::make_column_combo_box(OptionBinding binding, std::size_t input, const QString& name,
                                       const QString& none) {
  binding.get = [this, input, get = binding.get](const Job& job) {
    QString given = get(job);
    const InputPreview* input_preview = session_.get_preview(input);
    if (input_preview == nullptr || input_preview->columns.values.contains(given)) return given;
    const auto column = find_column_index(input_preview->references, given.toStdString());
    return column ? to_qstring(input_preview->references[*column]) : given;
  };
  const auto columns = [this, input, none] {
    ComboItems items = none.isEmpty() ? ComboItems{} : ComboItems{{none, {}}};
    return session_.get_preview(input) != nullptr ? items += session_.get_preview(input)->columns : items;
  };
  ComboBox* box = controls_.make_combo_box(binding, columns, name);
  box->setPlaceholderText(Localization::tr("Choose a column"));
  return box;
}

QWidget* Panel::make_input_row(std::size_t input, QWidget* control) const {
  QBoxLayout* row = make_row({make_input_label(input, get_input_name(input)), control});
  row->setStretch(0, 2);
  row->setStretch(1, 3);
  return make_container(row);
}

ComboItems Panel::get_qualified_columns(std::size_t end) const {
  ComboItems columns;
  for (std::size_t i = 0; i < std::min(end, get_shown_input_count()); ++i) {
    if (const InputPreview* input_preview = session_.get_preview(i)) columns += input_preview->qualified;
  }
  return columns;
}

QLabel* make_heading(const QString& text) {
  QLabel* label = make_label(text, TextEmphasis::Strong);
  label->setContentsMargins(0, 4, 0, 0);
  return label;
}

}  // namespace tenon::gui
