// The job's errors, warnings and hints, each with a button that fixes it where one is known.
#pragma once

#include "gui/controls/panel.hpp"

namespace tenon::gui {

class DiagnosticsPanel : public Panel {
  Q_DECLARE_TR_FUNCTIONS(DiagnosticsPanel)

 public:
  /// `show_option` reveals the control of the option that a message suggests.
  DiagnosticsPanel(Session& session, std::function<void(const Message&)> show_option);

 private:
  struct Action {
    QString label;
    std::function<void()> on_click;
  };

  struct Notice {
    Severity severity = Severity::Hint;
    QString text;
    std::vector<Action> actions;
  };

  QStringList get_layout_signature() const override;
  QLayout* build_layout() override;
  std::vector<Notice> collect_notices() const;
  std::optional<Notice> make_state_notice() const;
  Notice make_message_notice(Severity severity, const Message& message) const;
  Notice make_suggestion_notice(const MatchSuggestion& suggestion) const;
  static QString describe_relaxation(const QString& option);
  std::optional<Notice> make_weak_key_notice() const;
  void add_assumed_headers(std::vector<Notice>& list) const;
  static QWidget* make_notice_widget(const Notice& notice);

  std::function<void(const Message&)> show_option_;
};

}  // namespace tenon::gui
