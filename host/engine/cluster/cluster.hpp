// A job on a Spark cluster. A coordinator process on the driver plans it, has Spark run rounds of tasks, and merges
// their statistics. Each task is a worker process on an executor. Both talk to their JVM on standard input and output.
#pragma once

#include "host/engine/run.hpp"
#include "host/io/spill_context.hpp"

namespace tenon::cluster {

/// A usage error that names the first option that cannot run on a cluster. Opens no file.
void validate_cluster_job(const Job& job, io::RemoteFileSystem* remote = nullptr);

/// `task_bytes` is about how much each task is given. Tasks must be of the same `version`.
Report run_coordinator(const Job& job, std::uint64_t task_bytes, const std::string& version, const Control& control);

/// What Spark says about a task.
struct TaskInfo {
  std::uint32_t task = 0;
  std::uint32_t cores = 1;
  bool has_gpu = false;  // Spark has assigned it one
  bool retried = false;
};

/// Throws Error if another attempt might succeed. An error in the data is sent to the coordinator instead.
void run_worker(const TaskInfo& task_info, const std::string& version, const Control& control);

}  // namespace tenon::cluster
