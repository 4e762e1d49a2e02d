#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <new>

#include "host/cli/cluster.hpp"
#include "host/cli/console.hpp"
#include "host/cli/help.hpp"
#include "host/cli/inspect_output.hpp"
#include "host/cli/progress.hpp"
#include "host/cli/request.hpp"
#include "host/cli/signals.hpp"
#include "host/cli/summary.hpp"
#include "host/engine/job_file.hpp"
#include "host/io/output.hpp"

namespace tenon::cli {
namespace {

/// Opens /dev/null on each closed standard descriptor. Otherwise the next file opened would get that descriptor and
/// receive the messages. The access mode is the opposite of the stream's, so that using the stream still fails.
void reserve_closed_standard_streams() {
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    if (fcntl(stream, F_GETFD) == -1) open("/dev/null", stream == STDIN_FILENO ? O_WRONLY : O_RDONLY);
  }
}

bool can_draw_progress() {
  const char* terminal = std::getenv("TERM");
  return isatty(STDERR_FILENO) != 0 && (terminal == nullptr || std::string_view(terminal) != "dumb");
}

/// Throws if an output other than --save-job would overwrite the job file.
void protect_job_file(const Request& request) {
  const Job& job = request.job;
  std::vector<std::string> outputs = {job.output.path, job.report_path, job.rejects_path};
  for (const Input& input : job.inputs) outputs.push_back(input.unmatched_path);
  std::erase(outputs, "");
  check_path_conflicts({request.job_path}, outputs);
}

/// Checks `directory` up front. The engine would report the error only at the first spill, possibly late in a long job.
void check_temp_dir(const std::string& directory) {
  if (directory.empty() || access((directory + '/').c_str(), W_OK) == 0) return;
  throw Error(Status::Failed, Message("--temp-dir cannot be used: {}", std::strerror(errno)).with_location(directory));
}

void warn_about_extension(const OutputOptions& output) {
  if (output.format || output.row_template || output.delimiter) return;
  if (output.path.ends_with(".json"))
    print_to_stderr("warning", output.path + ": it is written as CSV; .jsonl gives JSON lines");
  if (output.path.ends_with(".xls"))
    print_to_stderr("warning", output.path + ": it is written as CSV; .xlsx gives a workbook");
}

Report run_with_progress(const Request& request, Control control) {
  RunOptions options{.dry_run = request.dry_run};
  if (!request.save_job_path.empty()) {
    options.side_files.push_back({request.save_job_path, serialize_job(request.job, request.save_job_path)});
  }
  // Standard output is a terminal, or a pipe whose reader may write to the terminal.
  const bool is_result_on_terminal = request.job.output.path.empty() && lseek(STDOUT_FILENO, 0, SEEK_CUR) == -1;
  ProgressBar bar(is_result_on_terminal && !request.dry_run);
  if (!request.quiet && can_draw_progress())
    control.on_progress = [&bar](const Progress& progress) { bar.show(progress); };
  return run_job(request.job, control, options);
}

void run_request(const Request& request, const Control& control) {
  validate_job(request.job);
  if (request.subcommand == Subcommand::Run) protect_job_file(request);
  check_temp_dir(request.job.resources.temp_dir);
  if (request.explain) return print_to_stdout(explain_job(request.job, control, {.dry_run = request.dry_run}));
  configure_allocator(request.job.resources);
  const Report report = run_with_progress(request, control);
  if (request.dry_run) print_to_stdout(format_dry_run(report));
  if (!request.quiet) print_to_stderr(format_summary(request.job, report));
  for (const Message& warning : report.warnings) print_to_stderr("warning", warning.text());
  warn_about_extension(request.job.output);
}

/// Prints every readable input. Returns a failure status if any input cannot be read.
int inspect_inputs(Job job, const Control& control) {
  job.command = Command::Union;
  validate_job(job);
  const Inspection inspection = propose(job, control);
  print_to_stdout(format_inspection(inspection));
  int status = 0;
  for (const Preview& input : inspection.inputs) {
    for (const Message& warning : input.warnings) print_to_stderr("warning", warning.text());
    if (!input.fault) continue;
    print_to_stderr("error", input.fault->text());
    status = static_cast<int>(Status::Failed);
  }
  return status;
}

int execute_command(const std::vector<std::string>& arguments, const Control& control) {
  if (arguments.empty()) {
    print_to_stderr(format_help(std::nullopt));
    return static_cast<int>(Status::Usage);
  }
  if (arguments[0] == "cluster") {
    run_cluster(arguments, TENON_VERSION, control);
    return 0;
  }
  const Request request = parse_request(arguments);
  if (request.help) {
    print_to_stdout(format_help(request.subcommand));
  } else if (request.version) {
    print_to_stdout("tenon " TENON_VERSION "\n");
  } else if (request.subcommand == Subcommand::Inspect) {
    return inspect_inputs(request.job, control);
  } else {
    run_request(request, control);
  }
  return 0;
}

}  // namespace
}  // namespace tenon::cli

int main(int argc, char** argv) {
  using namespace tenon;
  cli::reserve_closed_standard_streams();
  const std::atomic<bool>* cancel = cli::install_signal_handlers();
  Status status = Status::Failed;
  try {
    return cli::execute_command({argv + std::min(argc, 1), argv + argc}, {.cancel = cancel});
  } catch (const Error& error) {
    // Ctrl+C also terminates the processes that write the inputs. Report the interrupt, not the resulting read error.
    status = cancel->load() ? Status::Interrupted : error.status();
    cli::print_to_stderr("error", status == Status::Interrupted ? "interrupted" : error.what());
  } catch (const std::bad_alloc&) {
    cli::print_to_stderr("error: out of memory; a lower --memory-limit makes rows spill to disk sooner\n");
  } catch (const std::exception& error) {
    cli::print_to_stderr("error", error.what());
  }
  return static_cast<int>(status);
}
