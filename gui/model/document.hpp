// The job being edited, with its undo history and file path.
#pragma once

#include <QObject>
#include <functional>
#include <vector>

#include "host/engine/job.hpp"

namespace tenon::gui {

/// Which parts of the job are inferred after an edit.
enum class InferenceScope {
  No,
  Keys,  // only keys that are missing or no longer name columns
  All,   // the whole job, unless the user has edited it; for edits that change the inputs
};

class Document : public QObject {
  Q_OBJECT

 public:
  using Edit = std::function<void(Job&)>;

  const Job& get_job() const { return history_[current_index_].job; }
  const QString& get_path() const { return path_; }
  bool is_modified() const { return !get_job().inputs.empty() && get_job() != saved_; }

  /// Clears the history and marks `job` as saved. `path` is empty if it has no file.
  void reset(Job job, const QString& path = {});
  void mark_saved(Job job, const QString& path);

  /// Adds one undo step, unless `change` leaves the job equal.
  void edit(const Edit& change, InferenceScope inference = InferenceScope::No);

  /// False while the whole job is the inferred one.
  bool is_user_edited() const { return history_[current_index_].is_user_edited; }

  InferenceScope get_pending_inference() const { return history_[current_index_].inference; }

  /// Stores `job` in the undo step that requested inference, so that both are undone together.
  void accept_inferred_job(Job job);
  void request_inference();

  bool can_undo() const { return current_index_ > 0; }
  bool can_redo() const { return current_index_ + 1 < history_.size(); }
  void undo();
  void redo();

 signals:
  void changed();
  void replaced();

 private:
  struct HistoryEntry {
    Job job;
    InferenceScope inference = InferenceScope::No;
    bool is_user_edited = false;  // any option was set by the user
  };

  std::vector<HistoryEntry> history_{1};
  std::size_t current_index_ = 0;
  Job saved_;
  QString path_;
};

}  // namespace tenon::gui
