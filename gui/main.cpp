#include <QApplication>
#include <QCommandLineParser>

#include "gui/common/preferences.hpp"
#include "gui/window/window.hpp"

namespace {

using namespace tenon::gui;

void show_window(std::unique_ptr<Window>& window, Session& session) {
  auto new_window = std::make_unique<Window>(session);
  const auto translate = [&window, &session] {
    window->save_layout();
    apply_language(get_preference("language").toString());
    show_window(window, session);
  };
  QObject::connect(new_window.get(), &Window::language_changed, &session, translate, Qt::QueuedConnection);
  new_window->show();
  window = std::move(new_window);
}

int run_application(const QStringList& paths) {
  Session session;
  std::unique_ptr<Window> window;
  show_window(window, session);
  window->get_file_actions().open(paths);
  return QApplication::exec();
}

}  // namespace

int main(int argc, char** argv) {
  const QApplication app(argc, argv);
  prepare_application();
  QCommandLineParser parser;
  parser.setApplicationDescription("Joins, totals and stacks tables in a window.");
  parser.addHelpOption();
  parser.addVersionOption();
  parser.addPositionalArgument("files", "Tables to add, or a job saved as JSON.", "[INPUT... | JOB.json]");
  parser.process(app);
  const int status = run_application(parser.positionalArguments());
  // Cancelled tasks must finish so that they remove their temporary files.
  TaskManager::get_instance().wait_until_done();
  return status;
}
