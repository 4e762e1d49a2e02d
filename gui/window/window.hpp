// The main window.
#pragma once

#include <QMainWindow>

#include "gui/window/exporter.hpp"
#include "gui/window/file_actions.hpp"
#include "gui/window/status_bar.hpp"

class QSplitter;

namespace tenon::gui {

class Window : public QMainWindow {
  Q_OBJECT

 public:
  /// The session outlives the window, which is recreated when the language changes.
  explicit Window(Session& session);
  ~Window() override;

  FileActions& get_file_actions() { return file_actions_; }
  Tabs& get_tabs() const { return *tabs_; }
  void save_layout() const;

 signals:
  void language_changed();

 protected:
  void closeEvent(QCloseEvent* event) override;
  void dragEnterEvent(QDragEnterEvent* event) override;
  void dropEvent(QDropEvent* event) override;

 private:
  /// What an action requires to be enabled. Each value implies the previous ones.
  enum class Precondition { Nothing, Tables, Job, Result };

  QWidget* make_sidebar();
  QWidget* make_job_page();
  void restore_layout();
  void sync_with_session();
  void show_option(const Message& message);
  void show_preview(std::size_t input);

  // In menus.cpp.
  QAction* add_action(QMenu& menu, const char* name, const QString& text, const QKeySequence& shortcut,
                      Precondition precondition, std::function<void()> handler);
  void add_file_menu();
  void add_edit_menu();
  void add_view_menu();
  void add_help_menu();
  void add_tool_bar();
  void add_preference(QMenu& menu, const char* key, const ComboItems& items, const std::function<void()>& changed);
  std::function<void()> bind_page_action(void (GridPage::*handler)());
  void copy_cells(bool with_names);
  void copy_command();

  Session& session_;
  StatusBar* status_;
  Tabs* tabs_;
  FileActions file_actions_;
  Exporter exporter_;
  QStackedWidget* pages_ = new QStackedWidget;
  QSplitter* splitter_ = nullptr;
  QWidget* match_ = nullptr;
  QToolBar* tools_ = nullptr;
  std::vector<std::pair<QAction*, Precondition>> actions_;
};

/// Sets the application's name, style and language. Call it before creating a window.
void prepare_application();

/// Applies the "theme" preference.
void apply_saved_theme();

}  // namespace tenon::gui
