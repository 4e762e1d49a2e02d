// The tabs for the inputs, the result, each input's unmatched rows and the rejected rows.
#pragma once

#include <QStackedWidget>
#include <QTabBar>
#include <map>

#include "gui/grid/grid_page.hpp"
#include "gui/model/session.hpp"

namespace tenon::gui {

class Tabs : public QWidget {
  Q_OBJECT

 public:
  explicit Tabs(Session& session);

  /// Returns null on the inputs tab.
  GridPage* get_current_page() const { return qobject_cast<GridPage*>(stack_->currentWidget()); }
  GridPage& get_result_page() const { return *result_; }

  /// Names are "tables", "result", "unmatched:N" with N from 1, and "rejected". False if there is no such tab.
  bool open_tab(const QString& name);
  QString get_current_tab() const { return bar_->tabData(bar_->currentIndex()).toString(); }
  void cycle_tabs(int by);

 signals:
  void status_message(const QString& text);

 private:
  void sync_with_session();
  void rebuild_tabs();
  void show_current();
  QString get_result_placeholder() const;
  GridPage* add_page(const QString& name, const QString& title);
  QStringList get_source_names() const;

  Session& session_;
  QTabBar* bar_ = new QTabBar;
  QStackedWidget* stack_ = new QStackedWidget;
  QWidget* tables_;
  GridPage* result_;
  std::map<QString, GridPage*> side_pages_;  // created on first use, for shown_data_
  GridData::Pointer shown_data_;
  QString requested_tab_ = "result";  // the user's last selection; restored when that tab exists again
};

}  // namespace tenon::gui
