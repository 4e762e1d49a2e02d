// The editor for a group's aggregates.
#pragma once

#include "gui/controls/panel.hpp"

namespace tenon::gui {

class AggregateEditor : public Panel {
  Q_DECLARE_TR_FUNCTIONS(AggregateEditor)

 public:
  explicit AggregateEditor(Session& session) : Panel(session) { connect_session(); }

 private:
  QStringList get_layout_signature() const override;
  QLayout* build_layout() override;
  QLayout* make_aggregate_row(std::size_t index);
  QWidget* make_input_combo_box(std::size_t index);
  static QString get_kind_label(AggregateKind kind);
  static ComboItems get_kind_items();
};

}  // namespace tenon::gui
