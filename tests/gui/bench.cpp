// Times the real window. Run it under a display: xvfb-run -s '-screen 0 1920x1080x24' tenon-gui-bench FOLDER
#include <QApplication>
#include <QCommandLineParser>
#include <QDir>
#include <QElapsedTimer>
#include <QProcess>
#include <QRandomGenerator>
#include <QScrollBar>
#include <cstdio>

#include "datasets/workloads.hpp"
#include "host/engine/job_file.hpp"
#include "tests/gui/driver.hpp"

namespace {

using namespace tenon;
using namespace tenon::gui;

constexpr QSize kScreen{1920, 1080};
constexpr int kRepeatCount = 5;

void print_measurement(const QString& what, double value, const char* unit = "ms") {
  std::printf("%-62s %9.1f %s\n", qPrintable(what), value, unit);
  std::fflush(stdout);
}

double measure_ms(const std::function<void()>& work) {
  QElapsedTimer clock;
  clock.start();
  work();
  return static_cast<double>(clock.nsecsElapsed()) / 1e6;
}

double get_median(std::vector<double> values) {
  std::ranges::sort(values);
  return values[values.size() / 2];
}

/// Measures the longest interval between event loop iterations.
class StallWatch {
 public:
  StallWatch() {
    timer_.setTimerType(Qt::PreciseTimer);
    timer_.callOnTimeout([this] { longest_ = std::max(longest_, clock_.restart()); });
    timer_.start(1);
    clock_.start();
  }

  double get_longest_stall() const { return static_cast<double>(longest_); }

 private:
  QTimer timer_;
  QElapsedTimer clock_;
  qint64 longest_ = 0;
};

void run_program(const QString& program, const QStringList& arguments) {
  if (QProcess::execute(program, arguments) != 0) throw std::runtime_error(program.toStdString() + " failed");
}

void wait_for_result(Driver& ui) {
  wait_until([&] { return ui.session.get_state() != State::Working; }, "the result");
  if (!ui.session.get_data()) throw std::runtime_error("no result: " + ui.get_notices().join(u' ').toStdString());
  QCoreApplication::processEvents();
}

QString save_job_file(const Job& job, const QString& path) {
  save_job(job, path.toStdString());
  return path;
}

void time_start() {
  std::vector<double> times;
  for (int i = 0; i < kRepeatCount; ++i) {
    QProcess child;
    times.push_back(measure_ms([&] {
      child.start(QCoreApplication::applicationFilePath(), {"--only-start"});
      if (!child.waitForReadyRead()) throw std::runtime_error("the window did not start");
    }));
    child.waitForFinished();
  }
  print_measurement("start of the process to a drawn window", get_median(times));
}

double get_peak_megabytes() {
  const QByteArray status = read_file("/proc/self/status");
  return status.mid(status.indexOf("VmHWM:") + 6).simplified().split(' ').first().toDouble() * 1024 / 1e6;
}

/// Must run first, since it reports the peak memory of the process.
void time_self_join(const QDir& directory) {
  write_file(directory.filePath("one.csv"), make_single_key_table(100'000));
  const Input input{.path = directory.filePath("one.csv").toStdString(), .keys = {"k"}};
  const QString job = save_job_file({.inputs = {input, input}}, directory.filePath("square.json"));
  Driver ui(kScreen);
  print_measurement("10^10 rows: open", measure_ms([&] { ui.drop_files({job}), wait_for_result(ui); }));
  const std::uint64_t last = ui.session.get_data()->row_count - 1;
  QRandomGenerator random(1);
  double slowest = 0;
  for (int i = 0; i < 50; ++i) {
    const std::uint64_t row = i == 0 ? last : random.bounded(quint64{last});
    slowest = std::max(
        slowest, measure_ms([&] {
          ui.get_grid().move_to({row, 0});
          wait_until(
              [&] {
                return ui.get_grid().get_viewport_model().get_row(row) &&
                       ui.get_grid().get_viewport_model().get_row(ui.get_grid().get_viewport_model().get_top_row());
              },
              "the row");
          ui.get_grid().viewport()->repaint();
        }));
  }
  print_measurement("10^10 rows: slowest of the last row and 49 random ones", slowest);
  print_measurement("10^10 rows: peak memory of the process", get_peak_megabytes(), "MB");
}

void time_wide(const QDir& directory) {
  QByteArray table;
  for (int row = 0; row <= 5000; ++row) {
    for (int c = 0; c < 2000; ++c) table += (row == 0 ? "name" : "") + QByteArray::number(row * 2000 + c) + ',';
    table.back() = '\n';
  }
  write_file(directory.filePath("wide.csv"), table);
  const Input input{.path = directory.filePath("wide.csv").toStdString()};
  const QString job = save_job_file({.command = Command::Union, .inputs = {input}}, directory.filePath("wide.json"));
  Driver ui(kScreen);
  const StallWatch watch;
  ui.drop_files({job});
  wait_for_result(ui);
  print_measurement("2,000 columns: longest stall while opening", watch.get_longest_stall());
  std::vector<double> frames;
  for (int step = 1; step <= 300; ++step) {
    frames.push_back(measure_ms([&] {
      ui.get_grid().horizontalScrollBar()->setValue(step * 700);
      for (int row = 0; row < 3; ++row)
        ui.get_grid().get_row_scroll_bar().triggerAction(QScrollBar::SliderSingleStepAdd);
      ui.get_grid().repaint();
      QCoreApplication::processEvents();
    }));
  }
  print_measurement("2,000 columns: median frame, scrolling both ways", get_median(frames));
  print_measurement("2,000 columns: slowest frame", std::ranges::max(frames));
}

/// Time from the drop to the finished file, when the export is requested before the result is ready.
double time_export_at_once(const QString& job, const QString& out) {
  TaskManager::get_instance().wait_until_done();
  Driver ui(kScreen);
  return measure_ms([&] {
    ui.drop_files({job});
    wait_until([&] { return ui.session.expects_result(); }, "the job");
    ui.start_export(out);
    wait_until([&] { return QFileInfo::exists(out); }, "the export");
  });
}

void time_workload(const Workload& workload, const QDir& directory, double scale) {
  const QString name = to_qstring(workload.name) + ": ";
  const QString job = save_job_file(generate_workload(workload, {directory.path().toStdString(), scale}),
                                    directory.filePath("job.json"));
  const QString out = directory.filePath("out.csv");
  QFile::remove(out);
  std::vector<double> by_command, at_once, by_window, openings, other_kind, stalls;
  for (int i = 0; i < kRepeatCount; ++i) {
    by_command.push_back(measure_ms(
        [&] { run_program(QCoreApplication::applicationDirPath() + "/tenon", {"run", job, "-o", out, "--quiet"}); }));
    const qint64 size = QFileInfo(out).size();
    const auto take_output = [&] {
      if (QFileInfo(out).size() != size) throw std::runtime_error("the window and the command wrote different files");
      QFile::remove(out);
    };
    take_output();
    at_once.push_back(time_export_at_once(job, out));
    take_output();
    TaskManager::get_instance().wait_until_done();
    Driver ui(kScreen);
    const StallWatch watch;
    const double opening = measure_ms([&] { ui.drop_files({job}), wait_for_result(ui); });
    openings.push_back(opening);
    stalls.push_back(watch.get_longest_stall());
    ui.start_export(out);
    const StallWatch export_watch;
    by_window.push_back(opening + measure_ms([&] { ui.wait_until_idle(); }));
    stalls.push_back(export_watch.get_longest_stall());
    take_output();
    if (ui.session.get_job().command == Command::Join && !ui.session.get_job().kind)
      other_kind.push_back(measure_ms([&] { ui.select_item("kind", "full"), wait_for_result(ui); }));
  }
  print_measurement(name + "by command", get_median(by_command));
  print_measurement(name + "in the window, from the drop to the result", get_median(openings));
  print_measurement(name + "in the window, from the drop to an export asked at once", get_median(at_once));
  print_measurement(name + "in the window, the result and then an export", get_median(by_window));
  if (!other_kind.empty()) print_measurement(name + "another kind of join", get_median(other_kind));
  print_measurement(name + "longest stall", std::ranges::max(stalls));
}

void write_large(const QString& path, qint64 bytes) {
  if (QFileInfo(path).size() >= bytes) return;
  QRandomGenerator random(1);
  QByteArray block;
  while (block.size() < 32 << 20) {
    block += QByteArray::number(random.bounded(1'000'000)) + ",customer " + QByteArray::number(random.generate64()) +
             ",19.99\n";
  }
  QFile file(path);
  bool written = file.open(QIODevice::WriteOnly) && file.write("id,name,amount\n") > 0;
  while (written && file.size() < bytes) written = file.write(block) == block.size();
  if (!written) throw std::runtime_error("cannot write " + path.toStdString());
}

void time_large(const QDir& directory, double gigabytes) {
  const QString path = directory.filePath("large.csv");
  write_large(path, static_cast<qint64>(gigabytes * 1e9));
  Driver ui(kScreen);
  const StallWatch watch;
  print_measurement(QString("%1 GB file: drop to preview").arg(gigabytes), measure_ms([&] {
                      ui.drop_files({path});
                      wait_until([&] { return ui.session.get_preview(0) != nullptr; }, "the preview");
                      QCoreApplication::processEvents();
                    }));
  ui.wait_until_idle();
  ui.click("group");
  double slowest = 0;
  for (const int after : {300, 600, 1200}) {
    const QDeadlineTimer deadline(after);
    wait_until([&] { return deadline.hasExpired(); }, "time to pass");
    if (ui.session.get_state() != State::Working)
      throw std::runtime_error("the job ended before it could be cancelled");
    slowest = std::max(slowest, measure_ms([&] { ui.click("cancel"), ui.wait_until_idle(); }));
    ui.trigger("reload");
  }
  print_measurement("large file: slowest of three cancels", slowest);
  wait_for_result(ui);
  print_measurement("large file: longest stall, through a whole job", watch.get_longest_stall());
}

}  // namespace

int main(int argc, char** argv) try {
  const IsolatedHome home;
  const QApplication app(argc, argv);
  prepare_application();
  QCommandLineParser parser;
  parser.addHelpOption();
  parser.addPositionalArgument("folder", "Where the generated tables are kept.");
  parser.addOptions({{"gigabytes", "The size of the large file.", "N", "5"},
                     {"scale", "Of the workloads, as for tenon-bench.", "N", "1"},
                     {"only", "Time only this workload.", "NAME"},
                     {"only-start", "Show a window and exit."}});
  parser.process(app);
  if (parser.isSet("only-start")) {
    Driver ui(kScreen);
    ui.window.repaint();
    return std::puts("drawn") < 0 || std::fflush(stdout) != 0 ? 1 : 0;
  }
  if (parser.positionalArguments().size() != 1) parser.showHelp(2);
  const QDir directory(QDir(parser.positionalArguments()[0]).absolutePath());
  directory.mkpath(".");
  const bool everything = !parser.isSet("only");
  const QStringList names = everything ? QStringList{"lookup", "pairs"} : parser.values("only");
  if (everything) {
    time_self_join(directory);
    time_start();
    time_wide(directory);
  }
  for (const Workload& workload : get_workloads()) {
    if (names.contains(to_qstring(workload.name))) time_workload(workload, directory, parser.value("scale").toDouble());
  }
  if (everything) time_large(directory, parser.value("gigabytes").toDouble());
  TaskManager::get_instance().wait_until_done();
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "error: %s\n", error.what());
  return 1;
}
