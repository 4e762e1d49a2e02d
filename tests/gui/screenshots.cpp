// Takes the manual's screenshots from the samples. Run by scripts/update-screenshots.
#include <QApplication>
#include <QDir>
#include <cstdio>

#include "gui/common/preferences.hpp"
#include "tests/gui/driver.hpp"

namespace {

using namespace tenon;
using namespace tenon::gui;

void take_screenshot(Driver& ui, const QString& path, QWidget* part = nullptr) {
  ui.wait_until_idle();
  const QDeadlineTimer pause(300);  // lets the status bar hide its progress
  wait_until([&] { return pause.hasExpired(); }, "time to pass");
  if (!(part != nullptr ? part : &ui.window)->grab().save(path))
    throw std::runtime_error("cannot write the screenshot");
}

void take_screenshots(const QDir& images) {
  // Relative paths keep the build directory's name out of the screenshots.
  QDir::setCurrent(get_samples_directory());
  Driver ui({1280, 720});
  take_screenshot(ui, images.filePath("app-start.png"));

  const auto open = [&](const std::vector<Input>& inputs) {
    ui.session.get_document().reset({});
    ui.session.get_document().edit([&](Job& job) { job.inputs = inputs; }, InferenceScope::All);
    ui.wait_until_idle();
  };
  open({{.path = "factories/factory.txt"}, {.path = "factories/address.txt"}});
  ui.select_item("kind", "full");
  ui.wait_until_idle();
  ui.get_grid().move_to({1, 2});
  ui.get_grid().setFocus();
  take_screenshot(ui, images.filePath("app.png"));
  ui.open_tab("tables");
  take_screenshot(ui, images.filePath("app-tables.png"));

  open({{.path = "scores/chinese.txt"}, {.path = "scores/english.txt"}, {.path = "scores/math.txt"}});
  ui.click("chained");
  ui.wait_until_idle();
  ui.select_item("step kind:3", "left");
  ui.wait_until_idle();
  ui.open_tab("result");
  reveal_control(&ui.find("--ignore-accents"));
  take_screenshot(ui, images.filePath("app-chain.png"));

  apply_theme(Theme::Dark);
  ui.session.get_document().reset({});
  ui.click("scores");
  take_screenshot(ui, images.filePath("app-totals.png"));
}

}  // namespace

int main(int argc, char** argv) try {
  const IsolatedHome home;
  const QApplication app(argc, argv);
  prepare_application();
  take_screenshots(QDir(QDir(QApplication::arguments().value(1)).absolutePath()));
  TaskManager::get_instance().wait_until_done();
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "error: %s\n", error.what());
  return 1;
}
