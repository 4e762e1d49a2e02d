#include "tests/gui/suite.hpp"

#include <QApplication>
#include <QProcess>
#include <QSettings>

#include "gui/common/preferences.hpp"
#include "host/engine/job_file.hpp"

namespace tenon::gui {

std::vector<QObject* (*)()>& get_suites() {
  static std::vector<QObject* (*)()> all;
  return all;
}

void Suite::init() {
  TaskManager::get_instance().wait_until_done();
  QSettings().clear();
  reload_preferences();
  apply_language("en");
  directory_ = std::make_unique<QTemporaryDir>();
  ui = std::make_unique<Driver>();
}

void Suite::cleanup() {
  ui.reset();
  TaskManager::get_instance().wait_until_done();
  directory_.reset();
}

QString Suite::create_file(const QString& name, const QByteArray& bytes) const {
  write_file(get_path(name), bytes);
  return get_path(name);
}

void Suite::drop_orders() {
  ui->drop_files({create_file("orders.csv", "order,person,amount\n10,p2,5.50\n11,p1,7\n12,p2,1\n13,p9,2\n14,p3,40\n"),
                  create_file("people.csv", "person,city,age\np1,Oslo,31\np2,Lima,45\np3,,28\np4,Pune,52\n")});
  ui->wait_until_idle();
}

void Suite::open_self_join(int rows) {
  const Input input{.path = create_file("one.csv", make_single_key_table(rows)).toStdString(), .keys = {"k"}};
  save_job({.inputs = {input, input}}, get_path("square.json").toStdString());
  ui->drop_files({get_path("square.json")});
  ui->wait_until_idle();
}

QByteArray Suite::run_shell(const QString& command) const {
  QProcess process;
  QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
  environment.insert("PATH", QCoreApplication::applicationDirPath() + u':' + environment.value("PATH"));
  process.setProcessEnvironment(environment);
  process.setWorkingDirectory(directory_->path());
  process.start("sh", {"-c", command});
  if (!process.waitForFinished(-1) || process.exitCode() != 0) {
    throw std::runtime_error((command + ": " + process.readAllStandardError()).toStdString());
  }
  return process.readAllStandardOutput();
}

}  // namespace tenon::gui

/// tenon-gui-test [SUITE [Qt Test's arguments]]
int main(int argc, char** argv) {
  using namespace tenon::gui;
  qputenv("QTEST_DISABLE_STACK_DUMP", "1");
  const IsolatedHome home;
  const QApplication app(argc, argv);
  prepare_application();
  QStringList arguments = QApplication::arguments();
  const QString suite_name = arguments.size() > 1 ? arguments.takeAt(1) : QString();
  int ran = 0;
  int failed = 0;
  for (const auto make : get_suites()) {
    const std::unique_ptr<QObject> suite(make());
    if (!QString(suite->metaObject()->className()).endsWith(suite_name)) continue;
    failed += QTest::qExec(suite.get(), arguments);
    ++ran;
  }
  return ran == 0 || failed > 0 ? 1 : 0;
}
