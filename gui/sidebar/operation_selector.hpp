// Selects the command: join, group or union.
#pragma once

#include "gui/controls/panel.hpp"

namespace tenon::gui {

class OperationSelector : public Panel {
  Q_DECLARE_TR_FUNCTIONS(OperationSelector)

 public:
  explicit OperationSelector(Session& session) : Panel(session) { connect_session(); }

 private:
  QStringList get_layout_signature() const override { return {}; }
  QLayout* build_layout() override;
  QWidget* make_operation_button(Command command, const QString& text, const QString& tip);
};

}  // namespace tenon::gui
