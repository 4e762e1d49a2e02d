// Background tasks that deliver their result on the UI thread.
#pragma once

#include <QObject>
#include <QThreadPool>
#include <functional>
#include <memory>
#include <optional>
#include <utility>
#include <vector>

#include "host/engine/run.hpp"

namespace tenon::gui {

struct TaskRun;

/// A latest-only task: starting it again cancels the previous run and discards that run's result.
class AsyncTask {
 public:
  using ErrorCallback = std::function<void(const Error&)>;

  AsyncTask() = default;
  AsyncTask(const AsyncTask&) = delete;
  AsyncTask& operator=(const AsyncTask&) = delete;
  ~AsyncTask() { cancel_and_detach(); }

  /// A task with a title is shown in the status bar, where it can be cancelled.
  AsyncTask& set_title(QString title) {
    title_ = std::move(title);
    return *this;
  }

  /// Calls work(control) on a pool thread, then on_result(value) or on_error(error) on the UI thread.
  template <class Work, class Done>
  void start(Work work, Done on_result, const ErrorCallback& on_error) {
    launch(
        [work = std::move(work), on_result = std::move(on_result)](const Control& control) -> Completion {
          return [on_result, value = work(control)] { on_result(value); };
        },
        on_error);
  }

  /// Changes the title of the current run.
  void update_title(const QString& title);

  /// Requests cancellation; neither callback is called.
  void cancel_and_detach();
  bool is_running() const;

  /// True if the task is running and none of its phases has passed 50%.
  bool is_before_halfway() const;

 private:
  using Completion = std::function<void()>;
  void launch(std::function<Completion(const Control&)> work, const ErrorCallback& on_error);

  QString title_;
  std::shared_ptr<TaskRun> run_;
};

/// Owns the thread pool and tracks the running tasks.
class TaskManager : public QObject {
  Q_OBJECT

 public:
  struct Activity {
    QString title;
    std::string phase;
    std::optional<double> progress;
  };

  static TaskManager& get_instance();

  QThreadPool& get_thread_pool() { return pool_; }
  bool is_idle() const { return runs_.empty(); }

  /// Returns the progress of the newest task that has a title.
  std::optional<Activity> get_activity() const;

  /// Each cancelled task fails with Status::Interrupted, unless it had already finished.
  void cancel_titled_tasks();

  /// Joins the pool's work and frees the results that were not yet delivered.
  void wait_until_done();

 signals:
  void started();

 private:
  friend class AsyncTask;
  TaskManager();

  QThreadPool pool_;
  std::vector<std::shared_ptr<TaskRun>> runs_;
};

/// Returns a shared pointer whose deleter runs on the pool, since freeing gigabytes would block the UI thread.
template <class T>
std::shared_ptr<const T> share_with_background_deleter(T value) {
  return {new T(std::move(value)),
          [](const T* pointer) { TaskManager::get_instance().get_thread_pool().start([pointer] { delete pointer; }); }};
}

}  // namespace tenon::gui
