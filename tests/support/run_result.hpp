// Runs a job in the working directory and captures its status, report and files.
#pragma once

#include <functional>

#include "tests/support/backends.hpp"
#include "tests/support/temp_directory.hpp"

namespace tenon::test {

/// The output path of a job that specifies none.
inline const std::string kOutputPath = "result";

/// Parses the arguments after `tenon`, which are split at spaces outside single quotes.
Job parse_job(std::string_view command);

struct RunResult {
  int status = 0;
  std::string error;
  FileContents files;  // created or modified by the run; the directory is restored afterwards
  Report report;

  /// The result, or "status N: " and the error.
  std::string get_output() const;

  /// A line per input: "a: 4 rows, 2 matched, 1 unmatched, 1 rejected". Counts of 0 after `rows` are left out.
  std::string format_counts() const;

  /// A line per warning.
  std::string format_warnings() const;

  /// Formats everything that must be equal across run configurations.
  std::string format_all() const;

  /// Returns a description if a row is not accounted for or a failed run changed a file; otherwise an empty string.
  std::string find_invariant_violation() const;
};

RunResult capture_run_result(const std::function<Report()>& run);

/// Runs the job through run_job.
RunResult run_once(Job job, const RunConfig& config, const RunOptions& options = {});

/// Runs the job through Result::open and Result::save, like the app, including the unmatched and rejected rows.
RunResult open_and_save(Job job, const RunConfig& config);

}  // namespace tenon::test
