// The editor for join, group and union keys.
#pragma once

#include "gui/controls/panel.hpp"

class QGridLayout;

namespace tenon::gui {

class KeyEditor : public Panel {
  Q_DECLARE_TR_FUNCTIONS(KeyEditor)

 public:
  explicit KeyEditor(Session& session) : Panel(session) { connect_session(); }

 private:
  QStringList get_layout_signature() const override;
  QLayout* build_layout() override;
  QLayout* make_title();
  QLayout* make_shared_key();
  QLayout* make_chain();
  void add_step(QGridLayout& grid, std::size_t step);
  QWidget* make_step_kind(std::size_t step);
  void add_key_row(QGridLayout& grid, std::size_t input, const OptionBinding& binding, QWidget* tool);
  QString format_candidate(const KeyCandidate& candidate) const;
  void fill_candidate_menu(QMenu& menu);
};

}  // namespace tenon::gui
