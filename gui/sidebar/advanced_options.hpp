// The less common options, in collapsible sections.
#pragma once

#include "gui/controls/panel.hpp"

namespace tenon::gui {

class AdvancedOptions : public Panel {
  Q_DECLARE_TR_FUNCTIONS(AdvancedOptions)

 public:
  explicit AdvancedOptions(Session& session) : Panel(session) { connect_session(); }

 private:
  QStringList get_layout_signature() const override;
  QLayout* build_layout() override;
  QLayout* make_matching();
  QWidget* make_ignored_columns();
  QWidgetList make_asof();
  QLayout* make_rows();
  QLayout* make_columns();
  QLayout* make_resources();
  QWidget* make_sorts();
  QWidget* make_selection();
  ComboItems get_input_columns() const;
  ComboItems get_result_columns() const;
};

}  // namespace tenon::gui
