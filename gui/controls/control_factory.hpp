// Creates controls that are bound to a document's options.
#pragma once

#include <QSet>

#include "gui/controls/combo_box.hpp"
#include "gui/controls/option_binding.hpp"
#include "gui/theme/widgets.hpp"

class QCheckBox;
class QLineEdit;

namespace tenon::gui {

class ControlFactory : public QObject {
  Q_DECLARE_TR_FUNCTIONS(ControlFactory)

 public:
  using ItemProvider = std::function<ComboItems()>;

  explicit ControlFactory(Document& document) : document_(document) {}

  /// Updates the controls from the document, and highlights the one whose option `error` suggests.
  void refresh(const std::optional<Message>& error = {});
  void on_refresh(std::function<void()> update) { updates_.push_back(std::move(update)); }

  /// Unbinds every control created so far. They may outlive this call, but no longer edit the document.
  void detach_controls();

  QCheckBox* make_check_box(const OptionBinding& binding, const QString& tip = {});
  ComboBox* make_combo_box(const OptionBinding& binding, ItemProvider items, const QString& name = {});
  ComboBox* make_combo_box(const OptionBinding& binding, const ComboItems& items, const QString& name = {});
  /// A combo box of the option's choices. `unset_label` names a first item that leaves the option unset; without it,
  /// the first choice is the default.
  ComboBox* make_choice_box(const OptionBinding& binding, const QString& unset_label = {}, const QString& name = {});

  QLineEdit* make_line_edit(const OptionBinding& binding, const QString& placeholder, const QString& name = {});
  QLineEdit* make_number_edit(const OptionBinding& binding, const QString& placeholder);

  /// A line edit with a browse button. `pick` returns an empty string if the user cancels.
  QWidget* make_path_edit(const OptionBinding& binding, const QString& placeholder,
                          std::function<QString(const QString&)> pick, const QString& name = {});

  /// A collapsible section with the controls that `make` creates. Its expanded state survives a rebuild.
  CollapsibleSection* make_section(const QString& title, const std::function<QLayout*()>& make);

  /// A flat button that applies one edit.
  QToolButton* make_edit_button(Glyph glyph, const QString& text, Document::Edit change,
                                InferenceScope inference = InferenceScope::No);

  /// Returns a slot that writes its argument through `binding`, unless the control has been detached.
  std::function<void(const QString&)> make_writer(const OptionBinding& binding);

 private:
  struct BoundControl {
    QWidget* widget;
    OptionBinding binding;
  };

  void bind(QWidget* widget, const OptionBinding& binding, const QString& name);

  Document& document_;
  std::vector<BoundControl> bound_controls_;
  std::vector<std::function<void()>> updates_;
  QSet<QString> expanded_sections_;
  int generation_ = 0;
};

/// A form layout that labels each control with its accessible name. A check box spans the row.
QLayout* make_form_layout(const QWidgetList& controls);

/// Expands the sections that contain `control`, scrolls to it and focuses it.
void reveal_control(QWidget* control);

}  // namespace tenon::gui
