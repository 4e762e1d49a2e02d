// Actions that open, paste and save tables and jobs.
#pragma once

#include <QCoreApplication>
#include <QStringList>
#include <QWidget>

#include "gui/model/clipboard_import.hpp"
#include "gui/model/session.hpp"

namespace tenon::gui {

class FileActions {
  Q_DECLARE_TR_FUNCTIONS(FileActions)

 public:
  using StatusCallback = std::function<void(const QString&)>;

  FileActions(QWidget& window, Session& session, StatusCallback say)
      : window_(window), session_(session), show_status_(std::move(say)) {}

  /// A job file replaces the job. Anything else is added to it as a table.
  void open(const QStringList& paths);
  void open_sample(const QString& directory);
  void choose_tables();
  void choose_directory();
  void choose_job();
  void paste_table();
  void start_new_job();

  /// Returns true if the job was saved.
  bool save();
  bool save_as();

  void copy_command();

  /// Offers to save a modified job. Returns false if the user cancels.
  bool confirm_discard();

 private:
  void add_inputs(const std::vector<Input>& inputs);
  std::optional<Job> try_load_job(const QString& path);
  bool save_to(const QString& path);

  QWidget& window_;
  Session& session_;
  StatusCallback show_status_;
};

/// Returns the local file paths in dropped or pasted data.
QStringList get_local_paths(const QMimeData& data);

}  // namespace tenon::gui
