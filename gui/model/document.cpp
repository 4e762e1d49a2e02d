#include "gui/model/document.hpp"

namespace tenon::gui {

void Document::reset(Job job, const QString& path) {
  history_ = {HistoryEntry{.job = job, .is_user_edited = !job.inputs.empty()}};
  current_index_ = 0;
  saved_ = std::move(job);
  path_ = path;
  emit replaced();
  emit changed();
}

void Document::mark_saved(Job job, const QString& path) {
  saved_ = std::move(job);
  path_ = path;
  emit changed();
}

void Document::edit(const Edit& change, InferenceScope inference) {
  HistoryEntry next = history_[current_index_];
  change(next.job);
  if (next.job == get_job()) return;
  next.is_user_edited = !next.job.inputs.empty() && (next.is_user_edited || inference != InferenceScope::All);
  next.inference =
      std::min(std::max(next.inference, inference), next.is_user_edited ? InferenceScope::Keys : InferenceScope::All);
  history_.resize(++current_index_);
  history_.push_back(std::move(next));
  emit changed();
}

void Document::accept_inferred_job(Job job) {
  history_[current_index_].job = std::move(job);
  history_[current_index_].inference = InferenceScope::No;
  emit changed();
}

void Document::request_inference() {
  history_[current_index_].inference =
      history_[current_index_].is_user_edited ? InferenceScope::Keys : InferenceScope::All;
  emit changed();
}

void Document::undo() {
  if (!can_undo()) return;
  --current_index_;
  emit changed();
}

void Document::redo() {
  if (!can_redo()) return;
  ++current_index_;
  emit changed();
}

}  // namespace tenon::gui
