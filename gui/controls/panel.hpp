// Base class of the widgets that display the session.
#pragma once

#include "gui/controls/control_factory.hpp"
#include "gui/model/session.hpp"

namespace tenon::gui {

/// A job may have thousands of inputs; only this many get their own controls.
inline constexpr std::size_t kMaxShownInputs = 24;

/// Rebuilds its widgets only when the layout signature changes, so that focus and typed text survive other edits.
class Panel : public QWidget {
 protected:
  explicit Panel(Session& session);

  /// The values that determine which widgets exist.
  virtual QStringList get_layout_signature() const = 0;
  virtual QLayout* build_layout() = 0;

  /// Must be the last call in a derived class's constructor.
  void connect_session();

  const Job& get_job() const { return session_.get_job(); }
  std::size_t get_shown_input_count() const { return std::min(get_job().inputs.size(), kMaxShownInputs); }
  QString get_input_name(std::size_t input) const { return format_cell(session_.get_names().at(input)); }
  QStringList get_shown_names() const;

  /// A combo box of an input's columns. It selects the column that `binding` resolves to, by name or position. A
  /// non-empty `none` labels a first item that means no column.
  ComboBox* make_column_combo_box(OptionBinding binding, std::size_t input, const QString& name,
                                  const QString& none = {});
  QWidget* make_input_row(std::size_t input, QWidget* control) const;

  /// The columns of inputs [0, `end`), as INPUT.COLUMN.
  ComboItems get_qualified_columns(std::size_t end) const;

  Session& session_;
  ControlFactory controls_;

 private:
  void sync_with_session();

  std::optional<QStringList> layout_signature_;
  QWidget* content_ = nullptr;
};

/// The heading of a group of controls.
QLabel* make_heading(const QString& text);

}  // namespace tenon::gui
