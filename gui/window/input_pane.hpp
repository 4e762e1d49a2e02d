// One input's read options and first rows.
#pragma once

#include "gui/controls/panel.hpp"

namespace tenon::gui {

class InputPane : public Panel {
  Q_DECLARE_TR_FUNCTIONS(InputPane)

 public:
  InputPane(Session& session, std::size_t input) : Panel(session), input_(input) { connect_session(); }

 private:
  QStringList get_layout_signature() const override;
  QLayout* build_layout() override;
  bool is_workbook() const;
  const Preview* get_preview() const;
  QLayout* make_title(QWidget* toggle);
  QLayout* make_read_options();
  QLayout* make_advanced_read_options();
  QWidget* make_error_label();
  QWidget* make_preview();

  /// A combo box whose first item leaves the option to the sniffer and shows the detected value.
  template <typename T>
  ComboBox* make_detected_combo_box(std::optional<T> ReadOptions::* member, const ComboItems& items,
                                    const QString& fallback = {});

  std::size_t input_;
};

/// A pane for each input.
class InputPanes : public Panel {
 public:
  explicit InputPanes(Session& session) : Panel(session) { connect_session(); }

 private:
  QStringList get_layout_signature() const override { return {to_text(get_shown_input_count())}; }
  QLayout* build_layout() override;
};

}  // namespace tenon::gui
