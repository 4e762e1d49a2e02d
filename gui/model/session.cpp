#include "gui/model/session.hpp"

#include <QDateTime>
#include <QFileInfo>
#include <algorithm>

#include "gui/common/localization.hpp"
#include "gui/model/job_edits.hpp"
#include "gui/model/job_inference.hpp"
#include "host/io/table.hpp"

namespace tenon::gui {
namespace {

/// Removes the export-only options, so that changing an output path does not rerun the job.
Job strip_output_options(Job job) {
  const bool hadoop = job.output.format == Format::Hadoop;  // changes the default row order
  job.output = {};
  if (hadoop) job.output.format = Format::Hadoop;
  job.rejects_path = job.report_path = "";
  for (Input& input : job.inputs) input.unmatched_path.clear();
  return job;
}

bool differ_only_in_kind(Job a, const Job& b) {
  a.kind = b.kind;
  return a == b;
}

/// Returns the state of a job that is not complete enough to run.
std::optional<State> get_incomplete_state(const Job& job) {
  if (job.inputs.empty()) return State::Empty;
  if (job.command == Command::Join && job.inputs.size() == 1) return State::NeedsTable;
  if (job.command == Command::Group && job.aggregates.empty()) return State::NeedsColumns;
  if (needs_keys(job) && get_key_column_count(job) == 0) return State::NeedsColumns;
  const bool asof = is_asof(job);
  const auto is_incomplete = [&](const Input& input) {
    return std::ranges::count(input.keys, "") + std::ranges::count(input.chain_keys, "") > 0 ||
           (asof && input.asof.empty());
  };
  if (std::ranges::any_of(job.inputs, is_incomplete)) return State::NeedsColumns;
  return std::nullopt;
}

/// The app reads each input several times, and a pipe can be read only once.
void reject_pipe_inputs(const Job& job) {
  for (const Input& input : job.inputs) {
    const QFileInfo file(to_qstring(input.path));
    if (input.path == "-" || (file.exists() && !file.isFile() && !file.isDir())) {
      throw_app_error(Session::tr("a pipe can be read only once; save it as a file first"), input.path);
    }
  }
}

InputPreview make_input_preview(const Input& input, std::size_t index, const std::string& name, Preview preview) {
  InputPreview input_preview{.path = input.path, .references = get_column_references(preview)};
  for (std::size_t c = 0; c < preview.columns.size(); ++c) {
    const ColumnProfile& column = preview.columns[c];
    const bool named = input_preview.references[c] == column.name || column.example.empty();
    const QString label =
        named ? format_cell(column.name)
              : Localization::tr("%1 (e.g. %2)").arg(format_cell(column.name), format_cell(column.example));
    input_preview.columns.add(label, to_qstring(input_preview.references[c]));
    input_preview.qualified.add(format_cell(name) + u'.' + label, to_qstring(name + "." + input_preview.references[c]));
  }
  for (const std::string& sheet : list_sheet_names(input.path)) {
    input_preview.sheets.add(format_cell(sheet), to_qstring(sheet));
  }
  std::vector<std::size_t> keys;
  for (const std::string& key : input.keys) {
    if (const auto column = find_column_index(input_preview.references, key)) keys.push_back(*column);
  }
  input_preview.grid_data = make_grid_data(preview, index, keys);
  input_preview.preview = std::move(preview);
  input_preview.preview.first_rows = {};
  if (input_preview.preview.fault) input_preview.preview.fault->input = index;
  return input_preview;
}

QString file_signature(const Job& job) {
  QString stamp;
  for (const Input& input : job.inputs) {
    const QFileInfo file(to_qstring(input.path));
    stamp += QString("%1 %2,").arg(file.size()).arg(file.lastModified().toMSecsSinceEpoch());
  }
  return stamp;
}

}  // namespace

Session::Session() {
  connect(&document_, &Document::replaced, this, [this] {
    previews_.reset();
    data_.reset();
    previewed_inputs_.clear();
    requested_job_.reset();
  });
  connect(&document_, &Document::changed, this, &Session::handle_document_change);
  connect(&disk_timer_, &QTimer::timeout, this, &Session::check_file_changes);
  disk_timer_.start(1000);
}

const InputPreview* Session::get_preview(std::size_t input) const {
  const bool known = previews_ && input < previews_->inputs.size() && input < get_job().inputs.size();
  return known && previews_->inputs[input].path == get_job().inputs[input].path ? &previews_->inputs[input] : nullptr;
}

std::vector<KeyCandidate> Session::get_key_candidates() const {
  const bool current = previews_ && previews_->inputs.size() == get_job().inputs.size() && !preview_task_.is_running();
  return current ? previews_->keys : std::vector<KeyCandidate>{};
}

std::optional<Message> Session::get_error() const {
  if (state_ != State::NeedsTable && state_ != State::NeedsColumns) return error_;
  for (std::size_t i = 0; i < get_job().inputs.size() && !preview_task_.is_running(); ++i) {
    if (get_preview(i) != nullptr && get_preview(i)->preview.fault) return get_preview(i)->preview.fault;
  }
  return std::nullopt;
}

void Session::reload() {
  data_.reset();
  previewed_inputs_.clear();
  requested_job_.reset();
  if (state_ == State::NeedsColumns && get_error()) return document_.request_inference();
  handle_document_change();
}

bool Session::pause() {
  const bool is_early = requested_job_ && open_task_.is_before_halfway();
  is_early ? open_task_.cancel_and_detach() : open_task_.update_title(tr("Working, and then exporting"));
  return is_early;
}

void Session::resume(const Error* stop) {
  if (state_ != State::Working || open_task_.is_running()) return;
  if (stop != nullptr) return handle_error(*stop);
  requested_job_.reset();
  open_result();
}

void Session::handle_document_change() {
  names_ = get_input_names(get_job());
  refresh_previews();
  if (document_.get_pending_inference() != InferenceScope::No) {
    start_inference();
  } else {
    open_result();
  }
  emit changed();
}

void Session::start_inference() {
  requested_job_.reset();
  set_state(get_job().inputs.empty() ? State::Empty : State::Working);
  open_task_.set_title(tr("Looking for keys"))
      .start(
          [job = get_job(), all = document_.get_pending_inference() == InferenceScope::All](const Control& control) {
            reject_pipe_inputs(job);
            return all ? infer_job(job, control) : complete_job(job, control);
          },
          [this](const Job& proposed) { document_.accept_inferred_job(proposed); },
          [this](const Error& error) { handle_error(error); });
}

void Session::refresh_previews() {
  if (previewed_inputs_ == get_job().inputs) return;
  previewed_inputs_ = get_job().inputs;
  preview_task_.start(
      [job = get_job()](const Control& control) {
        reject_pipe_inputs(job);
        PreviewSet previews{.file_signature = file_signature(job)};
        Inspection inspected = inspect_inputs(job, control);
        previews.keys = std::move(inspected.keys);
        const auto names = get_input_names(job);
        for (std::size_t i = 0; i < inspected.inputs.size(); ++i) {
          previews.inputs.push_back(make_input_preview(job.inputs[i], i, names[i], std::move(inspected.inputs[i])));
        }
        return share_with_background_deleter(std::move(previews));
      },
      [this](const std::shared_ptr<const PreviewSet>& previews) {
        previews_ = previews;
        emit changed();
      },
      [this](const Error& error) {
        previews_.reset();
        if (!get_job().inputs.empty()) handle_error(error);
      });
}

void Session::open_result() {
  const Job requested_job = strip_output_options(make_runnable_job(get_job()));
  if (requested_job_ == requested_job) return;
  requested_job_ = requested_job;
  if (!differ_only_in_kind(data_job_, requested_job)) data_.reset();
  const auto missing = get_incomplete_state(requested_job);
  set_state(missing.value_or(State::Working));
  if (missing) return;
  open_task_.set_title(tr("Working"))
      .start(
          [requested_job, earlier = data_](const Control& control) {
            reject_pipe_inputs(requested_job);
            configure_allocator(requested_job.resources);
            const bool reusable = earlier && !earlier->result->is_stale();
            return make_grid_data(Result::open(requested_job, control, reusable ? earlier->result : nullptr));
          },
          [this, requested_job](const GridData::Pointer& grid_data) {
            data_ = grid_data;
            data_job_ = requested_job;
            if (requested_job.command != Command::Join && requested_job.select.empty())
              result_columns_ = make_column_items(*grid_data);
            set_state(State::Ready);
            emit changed();
          },
          [this](const Error& error) { handle_error(error); });
}

void Session::set_state(State state) {
  open_task_.cancel_and_detach();
  disk_task_.cancel_and_detach();

  error_.reset();
  stale_ = false;
  state_ = state;
}

void Session::handle_error(const Error& error) {
  set_state(error.status() == Status::Interrupted ? State::Cancelled : State::Failed);
  if (state_ == State::Failed) error_ = error.message();
  emit changed();
}

/// A displayed result is only marked stale, never replaced. Without a result, changed files are reloaded at once.
void Session::check_file_changes() {
  if (stale_ || disk_task_.is_running() || state_ == State::Empty || state_ == State::Working) return;
  if (state_ == State::Ready) {
    disk_task_.start([grid_data = data_](const Control&) { return grid_data->result->is_stale(); },
                     [this](bool stale) {
                       stale_ = stale;
                       if (stale) emit changed();
                     },
                     [this](const Error& error) { handle_error(error); });
  } else if (state_ != State::Cancelled && previews_ && !preview_task_.is_running()) {
    disk_task_.start([job = get_job()](const Control&) { return file_signature(job); },
                     [this](const QString& stamp) {
                       if (previews_ && !preview_task_.is_running() && stamp != previews_->file_signature) reload();
                     },
                     [](const Error&) {});
  }
}

}  // namespace tenon::gui
