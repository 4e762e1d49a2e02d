#include <QActionGroup>
#include <QApplication>
#include <QMenuBar>
#include <QMessageBox>
#include <QPointer>
#include <QPushButton>
#include <QRegularExpression>
#include <QToolBar>

#include "gui/common/preferences.hpp"
#include "gui/theme/style.hpp"
#include "gui/window/start_page.hpp"
#include "gui/window/window.hpp"

namespace tenon::gui {

QAction* Window::add_action(QMenu& menu, const char* name, const QString& text, const QKeySequence& shortcut,
                            Precondition precondition, std::function<void()> handler) {
  QAction* action = menu.addAction(text, shortcut, this, [this, handler = std::move(handler)] {
    // A line edit commits its text when it loses focus.
    if (const QPointer<QWidget> focus = focusWidget(); focus && !focus->inherits("QAbstractItemView")) {
      focus->clearFocus();
      if (focus && focus->isVisible()) focus->setFocus();
    }
    handler();
  });
  action->setObjectName(name);
  actions_.emplace_back(action, precondition);
  return action;
}

void Window::add_file_menu() {
  QMenu& menu = *menuBar()->addMenu(tr("&File"));
  add_action(menu, "new", tr("&New job"), QKeySequence::New, Precondition::Nothing,
             [this] { file_actions_.start_new_job(); });
  add_action(menu, "add", tr("&Add files…"), QKeySequence::Open, Precondition::Nothing,
             [this] { file_actions_.choose_tables(); });
  add_action(menu, "add folder", tr("Add a &folder…"), {}, Precondition::Nothing,
             [this] { file_actions_.choose_directory(); });
  menu.addSeparator();
  add_action(menu, "open", tr("&Open job…"), {"Ctrl+Shift+O"}, Precondition::Nothing,
             [this] { file_actions_.choose_job(); });
  QMenu* recent = menu.addMenu(tr("Open &recent"));
  connect(&menu, &QMenu::aboutToShow, this, [this, recent] {
    recent->clear();
    for (const QString& path : get_recent_jobs())
      recent->addAction(escape_mnemonics(path), this, [this, path] { file_actions_.open({path}); });
    recent->setEnabled(!recent->isEmpty());
  });
  add_action(menu, "save", tr("&Save job"), QKeySequence::Save, Precondition::Tables, [this] { file_actions_.save(); });
  add_action(menu, "save as", tr("Save &job as…"), {"Ctrl+Shift+S"}, Precondition::Tables,
             [this] { file_actions_.save_as(); });
  menu.addSeparator();
  add_action(menu, "export", tr("&Export…"), {"Ctrl+E"}, Precondition::Job, [this] { exporter_.show_dialog(); });
  add_action(menu, "command", tr("&Copy as command"), {"Ctrl+Shift+K"}, Precondition::Job, [this] { copy_command(); });
  menu.addSeparator();
  add_action(menu, "quit", tr("&Quit"), {"Ctrl+Q"}, Precondition::Nothing, [this] { close(); });
}

void Window::add_edit_menu() {
  QMenu& menu = *menuBar()->addMenu(tr("&Edit"));
  add_action(menu, "undo", tr("&Undo"), QKeySequence::Undo, Precondition::Nothing,
             [this] { session_.get_document().undo(); });
  add_action(menu, "redo", tr("&Redo"), {}, Precondition::Nothing, [this] {
    session_.get_document().redo();
  })->setShortcuts({{"Ctrl+Shift+Z"}, {"Ctrl+Y"}});
  menu.addSeparator();
  add_action(menu, "copy", tr("&Copy"), QKeySequence::Copy, Precondition::Tables, [this] { copy_cells(false); });
  add_action(menu, "copy names", tr("Copy with column &names"), {"Ctrl+Shift+C"}, Precondition::Tables,
             [this] { copy_cells(true); });
  add_action(menu, "paste", tr("&Paste as a table"), QKeySequence::Paste, Precondition::Nothing,
             [this] { file_actions_.paste_table(); });
  menu.addSeparator();
  add_action(menu, "find", tr("&Find"), QKeySequence::Find, Precondition::Result,
             bind_page_action(&GridPage::start_find));
  add_action(menu, "find next", tr("Find ne&xt"), {"F3"}, Precondition::Result, bind_page_action(&GridPage::find_next));
  add_action(menu, "filter", tr("Fi&lter rows"), {"Ctrl+L"}, Precondition::Result,
             bind_page_action(&GridPage::start_filter));
  add_action(menu, "go to", tr("&Go to row"), {"Ctrl+G"}, Precondition::Result,
             bind_page_action(&GridPage::start_go_to));
}

void Window::add_view_menu() {
  QMenu& menu = *menuBar()->addMenu(tr("&View"));
  add_action(menu, "next tab", tr("&Next tab"), {"Ctrl+Tab"}, Precondition::Tables, [this] { tabs_->cycle_tabs(1); });
  add_action(menu, "previous tab", tr("&Previous tab"), {"Ctrl+Shift+Tab"}, Precondition::Tables,
             [this] { tabs_->cycle_tabs(-1); });
  menu.addSeparator();
  add_action(menu, "reload", tr("&Reload files"), {"F5"}, Precondition::Tables, [this] { session_.reload(); });
  add_action(menu, "stop", tr("&Stop"), {"Esc"}, Precondition::Nothing,
             [] { TaskManager::get_instance().cancel_titled_tasks(); });
  menu.addSeparator();
  add_preference(*menu.addMenu(tr("&Appearance")), "theme",
                 {{tr("As the system"), {}}, {tr("Light"), "light"}, {tr("Dark"), "dark"}}, apply_saved_theme);
  add_preference(*menu.addMenu(tr("&Language")), "language",
                 {{tr("As the system"), {}}, {"English", "en"}, {"简体中文", "zh_CN"}}, [this] {
                   if (exporter_.is_running())
                     return status_->show_status(tr("The language will change at the next start"));
                   emit language_changed();
                 });
}

void Window::add_preference(QMenu& menu, const char* key, const ComboItems& items,
                            const std::function<void()>& changed) {
  auto* group = new QActionGroup(this);
  for (qsizetype i = 0; i < items.values.size(); ++i) {
    const QString& value = items.values[i];
    QAction* action = menu.addAction(items.labels[i], this, [key, value, changed] {
      set_preference(key, value);
      changed();
    });
    action->setObjectName(value);
    action->setCheckable(true);
    action->setChecked(get_preference(key).toString() == value);
    group->addAction(action);
  }
}

void Window::add_help_menu() {
  QMenu& menu = *menuBar()->addMenu(tr("&Help"));
  QMenu* list = menu.addMenu(tr("Open a &sample"));
  for (const SampleJob& sample : get_samples())
    list->addAction(sample.title, this, [this, sample] { file_actions_.open_sample(sample.directory); });
  menu.addAction(tr("&About Tenon"), this, [this] {
    QMessageBox::about(this, "Tenon", tr("Tenon %1 joins, totals and stacks tables of any size.").arg(TENON_VERSION));
  });
}

void Window::add_tool_bar() {
  tools_ = addToolBar(tr("Tools"));
  tools_->setMovable(false);
  tools_->setContentsMargins(4, 0, 8, 0);
  tools_->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
  const auto add = [this](const char* name, Glyph glyph) {
    auto* action = findChild<QAction*>(name);
    action->setIcon(make_glyph_icon(glyph));
    action->setIconVisibleInMenu(false);
    action->setIconText(action->text().remove(QRegularExpression(R"(\(&.\)|&|…)")));
    tools_->addAction(action);
  };
  add("add", Glyph::Add);
  add("open", Glyph::Open);
  add("save", Glyph::Save);
  tools_->addSeparator();
  add("undo", Glyph::Undo);
  add("redo", Glyph::Redo);
  tools_->addWidget(make_container(make_row({nullptr})));
  add("command", Glyph::Terminal);
  auto* action = findChild<QAction*>("export");
  QPushButton* button = make_button(tr("Export…"), [action] { action->trigger(); });
  button->setProperty(kPrimaryProperty, true);
  connect(action, &QAction::enabledChanged, button, &QWidget::setEnabled);
  tools_->addWidget(button);
}

/// On the inputs tab, the action applies to the result tab.
std::function<void()> Window::bind_page_action(void (GridPage::*handler)()) {
  return [this, handler] {
    if (tabs_->get_current_page() == nullptr) tabs_->open_tab("result");
    (tabs_->get_current_page()->*handler)();
  };
}

void Window::copy_cells(bool with_names) {
  auto* grid = qobject_cast<Grid*>(focusWidget());
  if (grid == nullptr && tabs_->get_current_page() != nullptr) grid = &tabs_->get_current_page()->get_grid();
  if (grid != nullptr) grid->copy_selection(with_names);
}

void Window::copy_command() {
  file_actions_.copy_command();
  status_->show_status(
      tabs_->get_result_page().is_view_modified()
          ? tr("Copied the command. It gives the whole result, without this tab's filter, sort and columns")
          : tr("Copied the command"));
}

}  // namespace tenon::gui
