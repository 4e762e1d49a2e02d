#include "gui/common/async_task.hpp"

#include <sys/resource.h>
#include <unistd.h>

#include <QCoreApplication>
#include <mutex>

namespace tenon::gui {
namespace {

/// Keeps the UI responsive while a job uses every core. The engine's threads inherit this thread's priority.
void lower_thread_priority() {
  constexpr int kNiceIncrement = 8;
  setpriority(PRIO_PROCESS, gettid(), getpriority(PRIO_PROCESS, getpid()) + kNiceIncrement);
}

}  // namespace

struct TaskRun {
  std::atomic<bool> cancel{false};
  bool is_current = true;  // UI thread only
  std::mutex mutex;        // guards the members below
  TaskManager::Activity activity;
  bool is_past_halfway = false;  // in any phase

  Control make_control() {
    return {.cancel = &cancel, .on_progress = [this](const Progress& progress) {
              const std::lock_guard lock(mutex);
              activity.phase = progress.phase;
              activity.progress.reset();
              if (progress.total > 0) activity.progress = static_cast<double>(progress.done) / progress.total;
              is_past_halfway |= activity.progress > 0.5;
            }};
  }
};

void AsyncTask::cancel_and_detach() {
  if (!run_) return;
  run_->is_current = false;
  run_->cancel = true;
  run_.reset();
}

void AsyncTask::update_title(const QString& title) {
  if (!run_) return;
  const std::lock_guard lock(run_->mutex);
  run_->activity.title = title;
}

bool AsyncTask::is_running() const { return run_ && run_->is_current; }

bool AsyncTask::is_before_halfway() const {
  if (!is_running()) return false;
  const std::lock_guard lock(run_->mutex);
  return !run_->is_past_halfway;
}

void AsyncTask::launch(std::function<Completion(const Control&)> work, const ErrorCallback& on_error) {
  cancel_and_detach();
  run_ = std::make_shared<TaskRun>();
  run_->activity.title = title_;
  TaskManager& manager = TaskManager::get_instance();
  manager.runs_.push_back(run_);
  manager.pool_.start([&manager, run = run_, work = std::move(work), on_error] {
    lower_thread_priority();
    Completion completion;
    try {
      completion = work(run->make_control());
    } catch (const Error& error) {
      completion = [on_error, error] { on_error(error); };
    } catch (const std::exception& error) {
      completion = [on_error, message = Message("{}", error.what())] { on_error(Error(Status::Failed, message)); };
    }
    QMetaObject::invokeMethod(&manager, [&manager, run, completion = std::move(completion)] {
      std::erase(manager.runs_, run);
      if (std::exchange(run->is_current, false)) completion();
    });
  });
  if (!title_.isEmpty()) emit manager.started();
}

TaskManager::TaskManager() {
  // Pool threads mostly block on the engine's threads, and a page fetch must not queue behind an export.
  pool_.setMaxThreadCount(32);
}

TaskManager& TaskManager::get_instance() {
  // Never destroyed: deleters may still be queued on the pool during process exit.
  static auto* const manager = new TaskManager;
  return *manager;
}

std::optional<TaskManager::Activity> TaskManager::get_activity() const {
  for (auto run = runs_.rbegin(); run != runs_.rend(); ++run) {
    const std::lock_guard lock((*run)->mutex);
    if ((*run)->is_current && !(*run)->activity.title.isEmpty()) return (*run)->activity;
  }
  return std::nullopt;
}

void TaskManager::wait_until_done() {
  pool_.waitForDone();
  QCoreApplication::sendPostedEvents(this);
  QCoreApplication::sendPostedEvents(nullptr, QEvent::DeferredDelete);
  pool_.waitForDone();
}

void TaskManager::cancel_titled_tasks() {
  for (const auto& run : runs_) {
    if (!run->activity.title.isEmpty()) run->cancel = true;
  }
}

}  // namespace tenon::gui
