// The join summary: join kind, row counts per input, and result size.
#pragma once

#include "gui/controls/panel.hpp"

namespace tenon::gui {

class MatchPanel : public Panel {
  Q_DECLARE_TR_FUNCTIONS(MatchPanel)

 public:
  explicit MatchPanel(Session& session) : Panel(session) { connect_session(); }

 private:
  QStringList get_layout_signature() const override;
  QLayout* build_layout() override;
  bool has_kinds() const { return get_job().inputs.size() > 1 && get_job().command != Command::Union; }
  QWidget* make_venn();
  QWidget* make_kind_combo_box();
  QWidget* make_size_label();
  QWidget* make_counts();
  QString get_kind_label(JoinKind kind) const;
  void select_kind(JoinKind kind);
};

}  // namespace tenon::gui
