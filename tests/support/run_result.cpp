#include "tests/support/run_result.hpp"

#include <format>
#include "host/cli/request.hpp"
#include "host/engine/planner/output_options.hpp"
#include "host/engine/result.hpp"

namespace tenon::test {
namespace {

Job prepare_job(Job job, const RunConfig& config) {
  if (job.output.path.empty()) job.output.path = kOutputPath;
  return config.apply_to(std::move(job));
}

}  // namespace

Job parse_job(std::string_view command) {
  std::vector<std::string> words(1);
  bool quoted = false;
  for (const char c : command) {
    if (c == '\'') {
      quoted = !quoted;
    } else if (c == ' ' && !quoted) {
      words.emplace_back();
    } else {
      words.back() += c;
    }
  }
  std::erase(words, "");
  return cli::parse_request(words).job;
}

std::string RunResult::get_output() const {
  if (status != 0) return "status " + std::to_string(status) + ": " + error;
  return files.contains(kOutputPath) ? files.at(kOutputPath) : "(no result)";
}

std::string RunResult::format_counts() const {
  const auto format_nonzero = [](std::uint64_t rows, const char* kind) {
    return rows ? ", " + std::to_string(rows) + kind : "";
  };
  std::string lines;
  for (const InputReport& input : report.inputs) {
    lines += input.name + ": " + std::to_string(input.rows) + " rows" + format_nonzero(input.matched, " matched") +
             format_nonzero(input.unmatched, " unmatched") + format_nonzero(input.filtered, " filtered") +
             format_nonzero(input.rejected, " rejected") + "\n";
  }
  return lines;
}

std::string RunResult::format_warnings() const {
  std::string lines;
  for (const Message& warning : report.warnings) lines += warning.text() + "\n";
  return lines;
}

std::string RunResult::format_all() const {
  std::string all = status != 0 ? get_output() + "\n" : std::to_string(report.rows_out) + " rows out\n";
  for (const auto& [path, bytes] : files) all.append("--- ").append(path).append("\n").append(bytes);
  for (const JoinStepReport& step : report.steps)
    all += std::format("--- {} join of {}: {} of {} unmatched\n", step.kind, step.input, step.unmatched, step.rows);
  return all + "---\n" + format_counts() + format_warnings();
}

std::string RunResult::find_invariant_violation() const {
  if (status != 0 && !files.empty()) return "a failed run changed " + files.begin()->first;
  for (const InputReport& input : report.inputs) {
    // Each count is also bounded, because an unsigned underflow would still satisfy the sum.
    if (input.rows != input.matched + input.unmatched + input.filtered + input.rejected || input.matched > input.rows ||
        input.unmatched > input.rows) {
      return "the counts do not add up: " + format_counts();
    }
  }
  return "";
}

RunResult capture_run_result(const std::function<Report()>& run) {
  const FileContents before = read_working_directory();
  RunResult run_result;
  try {
    run_result.report = run();
  } catch (const Error& error) {
    run_result.status = static_cast<int>(error.status());
    run_result.error = error.what();
  }
  run_result.files = restore_working_directory(before);
  return run_result;
}

RunResult run_once(Job job, const RunConfig& config, const RunOptions& options) {
  job = prepare_job(std::move(job), config);
  return capture_run_result([&] { return run_job(job, config.make_control(), options); });
}

RunResult open_and_save(Job job, const RunConfig& config) {
  job = prepare_job(std::move(job), config);
  const Control control = config.make_control();
  return capture_run_result([&] {
    const Result::Pointer result = Result::open(job, control);
    result->save(job.output, {}, control);
    for (std::size_t i = 0; i < job.inputs.size(); ++i) {
      const std::string& path = job.inputs[i].unmatched_path;
      if (!path.empty())
        result->get_unmatched_rows(i, control)->save(get_side_file_options(path, job.output), {}, control);
    }
    if (!job.rejects_path.empty())
      result->get_rejected_rows(control)->save(get_side_file_options(job.rejects_path, job.output), {}, control);
    return result->report();
  });
}

}  // namespace tenon::test
