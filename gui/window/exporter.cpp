#include "gui/window/exporter.hpp"

#include <QDir>

#include "gui/common/preferences.hpp"
#include "gui/model/job_edits.hpp"

namespace tenon::gui {
namespace {

/// A Result stores only the job's columns in the job's order. Side files, a template and Hadoop's order need run_job.
bool needs_job_run(const Job& requested, const Job& opened) {
  const auto hadoop = [](const Job& job) { return job.output.format == Format::Hadoop; };
  return get_output_paths(requested).size() > 1 || requested.output.row_template || hadoop(requested) != hadoop(opened);
}

void require_unchanged(const GridData& grid_data) {
  if (grid_data.result->is_stale())
    throw_app_error(Localization::tr("A file has changed on disk since this result was made. Reload it first."));
}

/// `grid_data` is the displayed result, or null.
std::uint64_t write_full_result(const Job& job, const GridData* grid_data, bool needs_run, const Control& control) {
  validate_job(job);
  if (grid_data != nullptr && !needs_run) {
    grid_data->result->save(job.output, {}, control);
    return grid_data->row_count;
  }
  if (grid_data != nullptr) require_unchanged(*grid_data);
  return run_job(job, control).rows_out;
}

}  // namespace

Exporter::Exporter(Session& session, Tabs& tabs, StatusCallback say)
    : session_(session), tabs_(tabs), show_status_(std::move(say)) {
  QObject::connect(&session_, &Session::changed, &receiver_, [this] { start_pending_export(); });
}

Exporter::ShownView Exporter::get_shown_view() const {
  const GridPage* page = tabs_.get_current_page();
  if (page == nullptr || (page == &tabs_.get_result_page() && !page->is_view_modified())) return {};
  return {page->get_shown_data(), page->get_grid().get_shown_columns()};
}

/// Keeps the job's output path if it has one. A view gets a different path, so that it does not overwrite that file.
Job Exporter::suggest_job(bool shown) const {
  Job job = session_.get_job();
  if (shown) {
    job.output.path.clear();
    job.output.parts.reset();
    job.output.row_template.reset();
  }
  if (!job.output.path.empty()) return job;
  const QString tab = shown ? tabs_.get_current_tab() : "result";
  const std::size_t input = std::max(tab.section(u':', 1).toUInt(), 1U) - 1;
  const QString stem = to_qstring(session_.get_names().at(input)).replace(u'/', u'-') + u'-' + tab.section(u':', 0, 0);
  const QDir directory = QFileInfo(get_last_directory()).isWritable() ? QDir(get_last_directory()) : QDir::home();
  job.output.path = directory.filePath(stem + u'.' + get_output_extension(job)).toStdString();
  return job;
}

void Exporter::show_dialog() {
  const GridData::Pointer full_data = session_.get_data();
  if (!session_.expects_result()) return;
  if (is_running()) return show_error(&tabs_, tr("Another export is still running."));
  const ShownView part = full_data ? get_shown_view() : ShownView{};
  ExportDialog::ContentLabels labels{
      full_data ? tr("The whole result: %1").arg(Localization::format_row_count(full_data->row_count))
                : tr("The whole result")};
  if (part.grid_data)
    labels.shown = tr("This tab as it is shown: %1").arg(Localization::format_row_count(part.grid_data->row_count));
  const GridData::Pointer& exported = part.grid_data ? part.grid_data : full_data;
  auto* dialog = new ExportDialog(&tabs_, suggest_job(part.grid_data != nullptr), labels,
                                  exported ? make_column_items(*exported) : ComboItems{});
  dialog->setAttribute(Qt::WA_DeleteOnClose);
  QObject::connect(dialog, &QDialog::accepted, &tabs_, [this, dialog, full_data, part] {
    const Job chosen = dialog->get_job();
    if (dialog->is_view_only()) {
      const auto write = [part, output = make_runnable_job(chosen).output](const Control& control) {
        part.grid_data->result->save(output, part.columns, control);
        return part.grid_data->row_count;
      };
      return start(write, chosen.output.path);
    }
    const bool needs_run = needs_job_run(chosen, session_.get_job());
    session_.get_document().edit([&](Job& job) { job = chosen; });
    if (full_data || session_.pause()) return export_full_result(chosen, full_data, needs_run);
    pending_export_ = {chosen, needs_run};
    start_pending_export();
  });
  dialog->open();
}

void Exporter::export_full_result(const Job& job, const GridData::Pointer& grid_data, bool needs_run) {
  const auto write = [job = make_runnable_job(job), grid_data, needs_run](const Control& control) {
    return write_full_result(job, grid_data.get(), needs_run, control);
  };
  start(write, job.output.path);
}

/// Exports the job as it was when the export was requested, ignoring later edits.
void Exporter::start_pending_export() {
  if (!pending_export_) return;
  const bool same = pending_export_->job == session_.get_job();
  if (same && session_.get_state() == State::Working) return;
  const auto [job, needs_run] = *std::exchange(pending_export_, std::nullopt);
  if (same && !session_.get_data()) return show_status_(tr("Nothing was exported"));
  export_full_result(job, same ? session_.get_data() : nullptr, needs_run);
}

void Exporter::start(std::function<std::uint64_t(const Control&)> write, const std::string& path) {
  set_last_directory_from(to_qstring(path));
  task_.set_title(tr("Exporting"))
      .start(
          std::move(write),
          [this, path](std::uint64_t rows) {
            show_status_(tr("Exported %1 to %2").arg(Localization::format_row_count(rows), to_qstring(path)));
            session_.resume();
          },
          [this](const Error& error) {
            show_status_(tr("Nothing was exported"));
            const bool stopped = error.status() == Status::Interrupted;
            session_.resume(stopped ? &error : nullptr);
            if (!stopped) show_error(&tabs_, Localization::format_message(error.message()));
          });
}

}  // namespace tenon::gui
