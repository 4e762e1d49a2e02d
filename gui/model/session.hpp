// Keeps the input previews and the result synchronized with the document.
#pragma once

#include <QTimer>

#include "gui/common/async_task.hpp"
#include "gui/common/combo_items.hpp"
#include "gui/model/document.hpp"
#include "gui/model/grid_data.hpp"

namespace tenon::gui {

enum class State { Empty, NeedsTable, NeedsColumns, Working, Ready, Failed, Cancelled };

struct InputPreview {
  std::string path;
  Preview preview;
  std::vector<std::string> references;  // see get_column_references
  ComboItems columns;                   // unqualified
  ComboItems qualified;                 // as INPUT.COLUMN
  ComboItems sheets;                    // of a workbook
  GridData::Pointer grid_data;
};

class Session : public QObject {
  Q_OBJECT

 public:
  Session();

  Document& get_document() { return document_; }
  const Job& get_job() const { return document_.get_job(); }
  const std::vector<std::string>& get_names() const { return names_; }
  State get_state() const { return state_; }

  /// Returns null until the input has been inspected.
  const InputPreview* get_preview(std::size_t input) const;
  std::vector<KeyCandidate> get_key_candidates() const;

  /// Returns the current job's result; null unless the state is Ready.
  GridData::Pointer get_data() const { return state_ == State::Ready ? data_ : nullptr; }
  const Report* get_report() const { return state_ == State::Ready ? &data_->result->report() : nullptr; }

  /// True if the result is ready or being computed.
  bool expects_result() const { return state_ == State::Ready || (state_ == State::Working && requested_job_); }

  /// Cancels the result computation so that an export gets every core. Returns false, without cancelling, if it is past
  /// halfway.
  bool pause();

  /// Restarts a paused computation. `stop` is the export's error if the user cancelled it.
  void resume(const Error* stop = nullptr);

  /// Returns the job's error or, for an incomplete job, the first preview error.
  std::optional<Message> get_error() const;

  /// The columns of the latest group or union result before --select.
  const ComboItems& get_result_columns() const { return result_columns_; }

  /// True if an input has changed on disk since the result was computed.
  bool is_stale() const { return stale_; }

  /// Discards the previews and the result, and reads the inputs again.
  void reload();

 signals:
  void changed();

 private:
  struct PreviewSet {
    std::vector<InputPreview> inputs;
    std::vector<KeyCandidate> keys;
    QString file_signature;  // file sizes and modification times before the inspection
  };

  void handle_document_change();
  void start_inference();
  void refresh_previews();
  void open_result();
  void set_state(State state);
  void handle_error(const Error& error);
  void check_file_changes();

  Document document_;
  std::vector<std::string> names_;
  State state_ = State::Empty;
  std::optional<Message> error_;
  bool stale_ = false;

  std::vector<Input> previewed_inputs_;
  std::shared_ptr<const PreviewSet> previews_;
  std::optional<Job> requested_job_;  // the last job passed to the engine
  Job data_job_;                      // the job that produced data_
  GridData::Pointer data_;            // kept across a change of join kind, which reuses its sort
  ComboItems result_columns_;

  AsyncTask preview_task_;
  AsyncTask open_task_;
  AsyncTask disk_task_;
  QTimer disk_timer_;
};

}  // namespace tenon::gui
