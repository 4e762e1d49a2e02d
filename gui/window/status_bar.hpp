// Task progress, the last job's speed, and the device selector.
#pragma once

#include <QStatusBar>
#include <QTimer>

#include "gui/controls/control_factory.hpp"
#include "gui/model/session.hpp"

class QProgressBar;

namespace tenon::gui {

class StatusBar : public QStatusBar {
  Q_DECLARE_TR_FUNCTIONS(StatusBar)

 public:
  explicit StatusBar(Session& session);

  /// Shown until the job changes.
  void show_status(const QString& text);

 private:
  void show_activity();
  void show_speed();

  Session& session_;
  ControlFactory controls_;
  QString status_text_;
  ElidedLabel* message_ = new ElidedLabel;
  QLabel* speed_ = make_label({}, TextEmphasis::Muted);
  QProgressBar* progress_;
  QToolButton* cancel_;
  QTimer refresh_timer_;
};

}  // namespace tenon::gui
