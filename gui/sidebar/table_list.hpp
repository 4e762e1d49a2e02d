// A card for each input, in job order.
#pragma once

#include "gui/controls/panel.hpp"

namespace tenon::gui {

class TableList : public Panel {
  Q_DECLARE_TR_FUNCTIONS(TableList)

 public:
  /// `on_open` receives the index of the clicked input.
  TableList(Session& session, std::function<void(std::size_t)> on_open);

 private:
  QStringList get_layout_signature() const override;
  QLayout* build_layout() override;
  QWidget* make_card(std::size_t input);
  QString format_summary(std::size_t input) const;

  std::function<void(std::size_t)> on_open_;
};

}  // namespace tenon::gui
