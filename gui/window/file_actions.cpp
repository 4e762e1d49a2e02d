#include "gui/window/file_actions.hpp"

#include <QApplication>
#include <QClipboard>
#include <QFileDialog>
#include <QJsonDocument>
#include <QMessageBox>
#include <QMimeData>

#include "gui/common/localization.hpp"
#include "gui/common/preferences.hpp"
#include "gui/model/job_edits.hpp"
#include "gui/theme/widgets.hpp"
#include "host/engine/command_line.hpp"
#include "host/engine/job_file.hpp"

namespace tenon::gui {
namespace {

/// A job is one JSON object. An array, or several objects, is a table.
bool is_job_file(const QString& path) {
  constexpr qint64 kHeadBytes = 1 << 20;
  if (!path.endsWith(".json", Qt::CaseInsensitive)) return false;
  QFile file(path);
  const QByteArray head = file.open(QIODevice::ReadOnly) ? file.read(kHeadBytes) : QByteArray();
  QJsonParseError error;
  QJsonDocument::fromJson(head, &error);
  const bool is_array = head.left(head.indexOf('{')).contains('[');
  return !is_array && error.error != QJsonParseError::GarbageAtEnd;
}

}  // namespace

QStringList get_local_paths(const QMimeData& data) {
  QStringList paths;
  for (const QUrl& url : data.urls()) {
    if (url.isLocalFile()) paths += url.toLocalFile();
  }
  return paths;
}

void FileActions::open(const QStringList& paths) {
  std::vector<Input> tables;
  for (const QString& given : paths) {
    const QString path = QFileInfo(given).absoluteFilePath();
    set_last_directory_from(path);
    if (!is_job_file(path)) {
      tables.push_back({.path = path.toStdString()});
    } else if (const auto job = try_load_job(path); job && confirm_discard()) {
      session_.get_document().reset(*job, path);
      add_recent_job(path);
    }
  }
  add_inputs(tables);
}

void FileActions::add_inputs(const std::vector<Input>& inputs) {
  session_.get_document().edit([&](Job& job) { job.inputs.insert(job.inputs.end(), inputs.begin(), inputs.end()); },
                               InferenceScope::All);
}

std::optional<Job> FileActions::try_load_job(const QString& path) {
  try {
    return load_job(path.toStdString());
  } catch (const Error& error) {
    show_error(&window_, Localization::format_message(error.message()));
    return std::nullopt;
  }
}

void FileActions::open_sample(const QString& directory) {
  auto job = try_load_job(get_samples_directory() + u'/' + directory + "/job.json");
  if (!job || !confirm_discard()) return;
  job->output.path.clear();  // the samples directory may be read-only
  session_.get_document().reset(*job);
}

void FileActions::choose_tables() {
  open(QFileDialog::getOpenFileNames(&window_, tr("Add tables"), get_last_directory()));
}

void FileActions::choose_directory() {
  const QString directory =
      QFileDialog::getExistingDirectory(&window_, tr("Add a folder as one table"), get_last_directory());
  if (!directory.isEmpty()) open({directory});
}

void FileActions::choose_job() {
  const QString path =
      QFileDialog::getOpenFileName(&window_, tr("Open a job"), get_last_directory(), tr("Tenon jobs (*.json)"));
  if (!path.isEmpty()) open({path});
}

void FileActions::paste_table() {
  const QMimeData* data = QApplication::clipboard()->mimeData();
  if (data != nullptr && !get_local_paths(*data).isEmpty()) return open(get_local_paths(*data));
  if (data == nullptr || data->text().trimmed().isEmpty())
    return show_status_(tr("Copy some cells in a spreadsheet first"));
  try {
    add_inputs({store_pasted_table(*data)});
  } catch (const Error& error) {
    show_error(&window_, Localization::format_message(error.message()));
  }
}

void FileActions::start_new_job() {
  if (confirm_discard()) session_.get_document().reset({.resources = session_.get_job().resources});
}

bool FileActions::save() {
  return session_.get_document().get_path().isEmpty() ? save_as() : save_to(session_.get_document().get_path());
}

bool FileActions::save_as() {
  const QString& path = session_.get_document().get_path();
  QFileDialog dialog(&window_, tr("Save the job"), path.isEmpty() ? get_last_directory() + "/job.json" : path,
                     tr("Tenon jobs (*.json)"));
  dialog.setAcceptMode(QFileDialog::AcceptSave);
  dialog.setDefaultSuffix("json");
  return dialog.exec() == QDialog::Accepted && save_to(dialog.selectedFiles().value(0));
}

bool FileActions::save_to(const QString& path) {
  try {
    save_job(make_runnable_job(session_.get_job()), path.toStdString());
  } catch (const Error& error) {
    show_error(&window_, Localization::format_message(error.message()));
    return false;
  }
  keep_pasted_tables(session_.get_job());
  session_.get_document().mark_saved(session_.get_job(), path);
  add_recent_job(path);
  set_last_directory_from(path);
  show_status_(tr("Saved the job as %1").arg(path));
  return true;
}

void FileActions::copy_command() {
  keep_pasted_tables(session_.get_job());
  QApplication::clipboard()->setText(to_qstring(format_command_line(make_runnable_job(session_.get_job()))));
}

bool FileActions::confirm_discard() {
  if (!session_.get_document().is_modified()) return true;
  QMessageBox box(QMessageBox::Question, "Tenon", tr("Save this job, so that you can run it again?"),
                  QMessageBox::Save | QMessageBox::Discard | QMessageBox::Cancel, &window_);
  box.button(QMessageBox::Discard)->setText(tr("Don't save"));
  const int answer = box.exec();
  return answer == QMessageBox::Discard || (answer == QMessageBox::Save && save());
}

}  // namespace tenon::gui
