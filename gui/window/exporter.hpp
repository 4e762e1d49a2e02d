// Writes the result, or the rows on screen, in the background.
#pragma once

#include "gui/window/export_dialog.hpp"
#include "gui/window/tabs.hpp"

namespace tenon::gui {

class Exporter {
  Q_DECLARE_TR_FUNCTIONS(Exporter)

 public:
  using StatusCallback = std::function<void(const QString&)>;

  Exporter(Session& session, Tabs& tabs, StatusCallback say);

  void show_dialog();
  bool is_running() const { return task_.is_running() || pending_export_; }

 private:
  /// The current view, if it differs from the full result.
  struct ShownView {
    GridData::Pointer grid_data;
    std::vector<std::size_t> columns;
  };

  /// An export that waits for a result that is more than half computed.
  struct PendingExport {
    Job job;
    bool needs_run;  // see needs_job_run
  };

  ShownView get_shown_view() const;
  Job suggest_job(bool shown) const;
  void export_full_result(const Job& job, const GridData::Pointer& grid_data, bool needs_run);
  void start_pending_export();
  void start(std::function<std::uint64_t(const Control&)> write, const std::string& path);

  Session& session_;
  Tabs& tabs_;
  StatusCallback show_status_;
  AsyncTask task_;
  std::optional<PendingExport> pending_export_;
  QObject receiver_;
};

}  // namespace tenon::gui
