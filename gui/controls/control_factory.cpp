#include "gui/controls/control_factory.hpp"

#include <QCheckBox>
#include <QFormLayout>
#include <QLineEdit>
#include <QPointer>
#include <QRegularExpressionValidator>
#include <QScrollArea>
#include <QTimer>

#include "gui/common/option_labels.hpp"
#include "gui/theme/style.hpp"

namespace tenon::gui {
namespace {

bool is_suggested_by(const OptionBinding& binding, const std::optional<Message>& error) {
  return error && get_canonical_option(to_qstring(error->option)) == binding.option && !binding.option.isEmpty() &&
         (!binding.input || !error->input || binding.input == error->input);
}

}  // namespace

void ControlFactory::refresh(const std::optional<Message>& error) {
  for (const auto& update : updates_) update();
  for (const auto& [widget, binding] : bound_controls_) {
    const bool has_error = is_suggested_by(binding, error);
    if (widget->property(kHasErrorProperty).toBool() == has_error) continue;
    widget->setProperty(kHasErrorProperty, has_error);
    widget->update();
  }
}

void ControlFactory::detach_controls() {
  ++generation_;
  bound_controls_.clear();
  updates_.clear();
}

std::function<void(const QString&)> ControlFactory::make_writer(const OptionBinding& binding) {
  return [this, self = QPointer(this), binding, generation = generation_](const QString& text) {
    if (!self || generation != generation_) return;
    document_.edit([&](Job& job) { binding.set(job, text); }, binding.inference);
  };
}

void ControlFactory::bind(QWidget* widget, const OptionBinding& binding, const QString& name) {
  widget->setObjectName(make_control_name(binding.option, binding.input));
  widget->setAccessibleName(name.isEmpty() ? get_option_label(binding.option) : name);
  bound_controls_.push_back({widget, binding});
}

QCheckBox* ControlFactory::make_check_box(const OptionBinding& binding, const QString& tip) {
  auto* box = new QCheckBox(get_option_label(binding.option));
  bind(box, binding, {});
  box->setToolTip(escape_tooltip(tip));
  connect(box, &QCheckBox::clicked, box, [write = make_writer(binding)](bool on) { write(on ? "yes" : ""); });
  on_refresh([this, box, get = binding.get] { box->setChecked(!get(document_.get_job()).isEmpty()); });
  return box;
}

ComboBox* ControlFactory::make_combo_box(const OptionBinding& binding, ItemProvider items, const QString& name) {
  auto* box = new ComboBox(name, make_writer(binding));
  bind(box, binding, name);
  on_refresh(
      [this, box, get = binding.get, items = std::move(items)] { box->show_value(items(), get(document_.get_job())); });
  return box;
}

ComboBox* ControlFactory::make_combo_box(const OptionBinding& binding, const ComboItems& items, const QString& name) {
  return make_combo_box(binding, ItemProvider([items] { return items; }), name);
}

ComboBox* ControlFactory::make_choice_box(const OptionBinding& binding, const QString& unset_label,
                                          const QString& name) {
  ComboItems items = make_choice_items(binding.option);
  if (unset_label.isEmpty()) {
    items.values[0].clear();
  } else {
    items = ComboItems{{unset_label, {}}} += items;
  }
  return make_combo_box(binding, items, name);
}

QLineEdit* ControlFactory::make_line_edit(const OptionBinding& binding, const QString& placeholder,
                                          const QString& name) {
  auto* line = new QLineEdit;
  bind(line, binding, name);
  line->setPlaceholderText(placeholder);
  line->setTextMargins(3, 0, 3, 0);
  connect(line, &QLineEdit::editingFinished, line, [line, write = make_writer(binding)] {
    if (!line->isModified()) return;
    line->setModified(false);
    write(line->text());
  });
  on_refresh([this, line, get = binding.get] {
    const QString value = get(document_.get_job());
    if (!line->isModified() && line->text() != value) line->setText(value);
  });
  return line;
}

QLineEdit* ControlFactory::make_number_edit(const OptionBinding& binding, const QString& placeholder) {
  QLineEdit* line = make_line_edit(binding, placeholder);
  line->setValidator(new QRegularExpressionValidator(QRegularExpression("[0-9]{0,18}"), line));
  return line;
}

QWidget* ControlFactory::make_path_edit(const OptionBinding& binding, const QString& placeholder,
                                        std::function<QString(const QString&)> pick, const QString& name) {
  QLineEdit* line = make_line_edit(binding, placeholder, name);
  const auto browse = [line, pick = std::move(pick), write = make_writer(binding)] {
    const QString picked = pick(line->text());
    if (picked.isEmpty()) return;
    line->setText(picked);
    write(picked);
  };
  QWidget* box = make_container(make_row({line, make_tool_button(Glyph::Open, tr("Browse…"), browse, true)}, 2));
  box->setAccessibleName(line->accessibleName());
  return box;
}

CollapsibleSection* ControlFactory::make_section(const QString& title, const std::function<QLayout*()>& make) {
  const std::size_t first = bound_controls_.size();
  auto* section = new CollapsibleSection(title, make_container(make()));
  section->get_toggle()->setChecked(expanded_sections_.contains(title));
  connect(section->get_toggle(), &QToolButton::toggled, this, [this, title](bool open) {
    expanded_sections_.remove(title);
    if (open) expanded_sections_.insert(title);
  });
  on_refresh([this, section, first, end = bound_controls_.size()] {
    QSet<QString> used;
    for (std::size_t i = first; i < end; ++i) {
      if (!bound_controls_[i].binding.get(document_.get_job()).isEmpty())
        used.insert(bound_controls_[i].binding.option);
    }
    section->set_modified_count(static_cast<int>(used.size()));
  });
  return section;
}

QToolButton* ControlFactory::make_edit_button(Glyph glyph, const QString& text, Document::Edit change,
                                              InferenceScope inference) {
  const auto set = [change = std::move(change)](Job& job, const QString& /*text*/) { change(job); };
  const auto clicked = [write = make_writer({.set = set, .inference = inference})] { write({}); };
  return make_tool_button(glyph, text, clicked, glyph != Glyph::Add);
}

QLayout* make_form_layout(const QWidgetList& controls) {
  auto* fields = new QFormLayout;
  fields->setContentsMargins({});
  fields->setFieldGrowthPolicy(QFormLayout::AllNonFixedFieldsGrow);
  fields->setLabelAlignment(Qt::AlignLeft | Qt::AlignVCenter);
  fields->setVerticalSpacing(6);
  for (QWidget* control : controls) {
    if (qobject_cast<QAbstractButton*>(control) != nullptr || control->accessibleName().isEmpty()) {
      fields->addRow(control);
    } else {
      fields->addRow(make_label(control->accessibleName()), control);
    }
  }
  return fields;
}

void reveal_control(QWidget* control) {
  for (QWidget* ancestor = control; ancestor != nullptr; ancestor = ancestor->parentWidget()) {
    if (const auto* section = dynamic_cast<CollapsibleSection*>(ancestor)) section->get_toggle()->setChecked(true);
    if (auto* area = qobject_cast<QScrollArea*>(ancestor)) {
      // A section that was just expanded has no geometry until the layouts have run.
      QTimer::singleShot(50, control, [area, control] { area->ensureWidgetVisible(control); });
    }
  }
  control->setFocus(Qt::ShortcutFocusReason);
}

}  // namespace tenon::gui
