// A job file stores paths relative to itself, so that a directory with the job and its inputs can be moved.
#pragma once

#include <string>

#include "host/engine/job.hpp"

namespace tenon {

/// Returns `job` with paths relative to the directory of `job_path` instead of the working directory.
Job relativize_job_paths(Job job, const std::string& job_path);

/// The inverse of relativize_job_paths. The resulting paths are absolute if `job_path` is.
Job resolve_job_paths(Job job, const std::string& job_path);

}  // namespace tenon
