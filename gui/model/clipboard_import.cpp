#include "gui/model/clipboard_import.hpp"

#include <QDir>
#include <QMimeData>
#include <QSaveFile>
#include <QStandardPaths>
#include <QTemporaryDir>
#include <list>

#include "gui/common/localization.hpp"

namespace tenon::gui {
namespace {

std::list<QTemporaryDir>& get_pasted_directories() {
  static std::list<QTemporaryDir> directories;
  return directories;
}

[[noreturn]] void throw_paste_error(const QString& cause) {
  throw_app_error(Localization::tr("The pasted cells could not be stored: %1").arg(cause));
}

}  // namespace

Input store_pasted_table(const QMimeData& data) {
  const QString home = QStandardPaths::writableLocation(QStandardPaths::AppDataLocation);
  QDir().mkpath(home);
  const QTemporaryDir& directory = get_pasted_directories().emplace_back(home + "/pasted-XXXXXX");
  if (!directory.isValid()) throw_paste_error(directory.errorString());
  // A spreadsheet also offers HTML, and a single copied column may contain commas. Other text is left to the sniffer.
  const QByteArray text = data.text().toUtf8();
  const bool cells = data.hasHtml() || text.contains('\t');
  QSaveFile file(directory.filePath(cells ? "pasted.tsv" : "pasted.csv"));
  if (!file.open(QIODevice::WriteOnly) || file.write(text) < 0 || !file.commit()) throw_paste_error(file.errorString());
  Input input{.path = file.fileName().toStdString()};
  if (cells) input.read.delimiter = "tab";
  return input;
}

void keep_pasted_tables(const Job& job) {
  for (QTemporaryDir& directory : get_pasted_directories()) {
    const auto inside = [&](const Input& input) {
      return input.path.starts_with(directory.path().toStdString() + "/");
    };
    if (std::ranges::any_of(job.inputs, inside)) directory.setAutoRemove(false);
  }
}

}  // namespace tenon::gui
