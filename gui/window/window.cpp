#include "gui/window/window.hpp"

#include <QApplication>
#include <QCloseEvent>
#include <QFileInfo>
#include <QMimeData>
#include <QScreen>
#include <QScrollArea>
#include <QSplitter>
#include <QToolBar>
#include <csignal>

#include "gui/common/option_labels.hpp"
#include "gui/common/preferences.hpp"
#include "gui/join_summary/diagnostics_panel.hpp"
#include "gui/join_summary/match_panel.hpp"
#include "gui/model/message_fixes.hpp"
#include "gui/sidebar/advanced_options.hpp"
#include "gui/sidebar/aggregate_editor.hpp"
#include "gui/sidebar/key_editor.hpp"
#include "gui/sidebar/operation_selector.hpp"
#include "gui/sidebar/table_list.hpp"
#include "gui/theme/style.hpp"
#include "gui/window/start_page.hpp"

namespace tenon::gui {

void apply_saved_theme() {
  const QString theme = get_preference("theme").toString();
  apply_theme(theme == "dark" ? Theme::Dark : theme == "light" ? Theme::Light : Theme::System);
}

void prepare_application() {
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
  QApplication::setOrganizationName("tenon");
  QApplication::setApplicationName("tenon-gui");
  QApplication::setApplicationVersion(TENON_VERSION);
  QApplication::setDesktopFileName("tenon");
  QApplication::setWindowIcon(QIcon(":/tenon.png"));
  QApplication::setStyle(new FlatStyle);
  apply_saved_theme();
  apply_language(get_preference("language").toString());
}

Window::Window(Session& session)
    : session_(session),
      status_(new StatusBar(session)),
      tabs_(new Tabs(session)),
      file_actions_(*this, session, [this](const QString& text) { status_->show_status(text); }),
      exporter_(session, *tabs_, [this](const QString& text) { status_->show_status(text); }) {
  setAcceptDrops(true);
  setContextMenuPolicy(Qt::NoContextMenu);
  add_file_menu();
  add_edit_menu();
  add_view_menu();
  add_help_menu();
  add_tool_bar();
  pages_->addWidget(new StartPage(file_actions_));
  pages_->addWidget(make_job_page());
  setCentralWidget(pages_);
  setStatusBar(status_);
  restore_layout();
  connect(tabs_, &Tabs::status_message, status_, &StatusBar::show_status);
  connect(&session_, &Session::changed, this, &Window::sync_with_session);
  sync_with_session();
}

// A line edit that loses focus edits the job, which must not happen in a partly destroyed window.
Window::~Window() {
  if (focusWidget() != nullptr) focusWidget()->clearFocus();
}

QWidget* Window::make_sidebar() {
  QBoxLayout* column =
      make_column({new TableList(session_, [this](std::size_t input) { show_preview(input); }),
                   new OperationSelector(session_), new KeyEditor(session_), new AggregateEditor(session_),
                   make_separator(), new AdvancedOptions(session_), nullptr},
                  10);
  QScrollArea* sidebar = make_scroll_area(make_container(column, {12, 6, 12, 10}));
  sidebar->setMinimumWidth(fontMetrics().height() * 18);
  return sidebar;
}

QWidget* Window::make_job_page() {
  match_ = make_container(make_column({new MatchPanel(session_), make_separator()}, 0));
  match_->setBackgroundRole(QPalette::Base);
  match_->setAutoFillBackground(true);
  auto* notices = new DiagnosticsPanel(session_, [this](const Message& message) { show_option(message); });
  QBoxLayout* column = make_column({match_, notices, tabs_}, 0);
  column->setStretch(2, 1);
  splitter_ = new QSplitter;
  QWidget* sidebar = make_sidebar();
  QWidget* results = make_container(column);
  splitter_->addWidget(sidebar);
  splitter_->addWidget(results);
  splitter_->setStretchFactor(1, 1);
  splitter_->setChildrenCollapsible(false);
  splitter_->setSizes({fontMetrics().height() * 21, 900});
  update_tab_order(results);
  return splitter_;
}

void Window::restore_layout() {
  resize(QSize(1360, 860).boundedTo(screen()->availableSize()));
  restoreGeometry(get_preference("geometry").toByteArray());
  splitter_->restoreState(get_preference("splitter").toByteArray());
}

void Window::save_layout() const {
  set_preference("geometry", saveGeometry());
  if (splitter_->isVisible()) set_preference("splitter", splitter_->saveState());
}

void Window::sync_with_session() {
  const Document& document = session_.get_document();
  const State state = session_.get_state();
  const bool empty = document.get_job().inputs.empty();
  const bool starting = !empty && pages_->currentIndex() == 0;
  pages_->setCurrentIndex(empty ? 0 : 1);
  // The first result gets the keyboard focus, unless the user has moved it in the meantime.
  if (starting) splitter_->setFocus();
  if (focusWidget() == splitter_ && tabs_->get_current_page() != nullptr)
    tabs_->get_current_page()->get_grid().setFocus();
  tools_->setVisible(!empty || document.can_undo() || document.can_redo());
  match_->setVisible(state != State::NeedsTable && !(state == State::Working && document.get_job().inputs.size() == 1 &&
                                                     document.get_job().command == Command::Join));
  const Precondition met = state == State::Ready       ? Precondition::Result
                           : session_.expects_result() ? Precondition::Job
                           : empty                     ? Precondition::Nothing
                                                       : Precondition::Tables;
  for (const auto& [action, precondition] : actions_) action->setEnabled(precondition <= met);
  findChild<QAction*>("undo")->setEnabled(document.can_undo());
  findChild<QAction*>("redo")->setEnabled(document.can_redo());
  const QString name = document.get_path().isEmpty() ? tr("Untitled job") : QFileInfo(document.get_path()).fileName();
  setWindowTitle(empty ? "Tenon[*]" : QString(name).replace("[*]", "[*][*]") + "[*] – Tenon");
  setWindowModified(document.is_modified());
}

void Window::show_preview(std::size_t input) {
  tabs_->open_tab("tables");
  if (auto* preview = findChild<QWidget*>(make_control_name("preview", input))) reveal_control(preview);
}

void Window::show_option(const Message& message) {
  const std::optional<std::size_t> input = find_message_input(session_.get_job(), message);
  const QString option = get_canonical_option(to_qstring(message.option));
  auto* control = findChild<QWidget*>(make_control_name(option, input.value_or(0)));
  if (control == nullptr) control = findChild<QWidget*>(option);
  if (control == nullptr) return;
  if (tabs_->isAncestorOf(control) && tabs_->get_current_tab() != "tables") tabs_->open_tab("tables");
  reveal_control(control);
  if (auto* box = qobject_cast<QComboBox*>(control)) QTimer::singleShot(100, box, &QComboBox::showPopup);
}

void Window::closeEvent(QCloseEvent* event) {
  if (focusWidget() != nullptr) focusWidget()->clearFocus();
  const bool may_stop =
      !exporter_.is_running() || ask_confirmation(this, tr("An export is still running. Stop it?"), tr("Stop"));
  event->setAccepted(may_stop && file_actions_.confirm_discard());
  if (event->isAccepted()) save_layout();
}

void Window::dragEnterEvent(QDragEnterEvent* event) {
  if (get_local_paths(*event->mimeData()).isEmpty()) return;
  event->setDropAction(Qt::CopyAction);  // a file manager deletes the source of a move
  event->accept();
}

void Window::dropEvent(QDropEvent* event) {
  event->setDropAction(Qt::CopyAction);
  event->accept();
  // Deferred: opening may show a dialog, and the drag source blocks until this call returns.
  QTimer::singleShot(0, this, [this, paths = get_local_paths(*event->mimeData())] { file_actions_.open(paths); });
}

}  // namespace tenon::gui
