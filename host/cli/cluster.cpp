#include "host/cli/cluster.hpp"

#include "host/cli/console.hpp"
#include "host/cli/request.hpp"
#include "host/cli/summary.hpp"
#include "host/cli/value_parsers.hpp"
#include "host/engine/cluster/cluster.hpp"
#include "host/io/output.hpp"

namespace tenon::cli {
namespace {

constexpr std::uint64_t kMinTaskBytes = 1 << 10;

Request parse_cluster_request(const std::vector<std::string>& arguments) {
  Request request = parse_request(arguments);
  if (request.help || request.version || request.subcommand != Subcommand::Run)
    throw_usage_error("tenon-spark runs a saved job");
  if (request.dry_run) throw_usage_error("--dry-run cannot run on a cluster");
  if (request.explain) throw_usage_error("--explain cannot run on a cluster");
  if (!request.save_job_path.empty()) throw_usage_error("--save-job cannot run on a cluster");
  cluster::validate_cluster_job(request.job);
  for (const std::string& path : {request.job.report_path, request.job.rejects_path}) {
    if (!path.empty()) check_path_conflicts({request.job_path}, {path});
  }
  return request;
}

}  // namespace

void run_cluster(const std::vector<std::string>& arguments, const std::string& version, const Control& control) {
  if (arguments.size() == 6 && arguments[1] == "task") {
    const auto parse_argument = [&](std::size_t i) {
      return static_cast<std::uint32_t>(parse_unsigned(arguments[i]).value_or(0));
    };
    return cluster::run_worker(
        {parse_argument(2), std::max(parse_argument(3), 1U), parse_argument(4) > 0, parse_argument(5) > 0}, version,
        control);
  }
  if (arguments.size() < 5 || (arguments[1] != "check" && arguments[1] != "lead"))
    throw_usage_error("tenon cluster is called by tenon-spark; see tenon-spark --help");
  const std::uint64_t task_bytes = parse_byte_size(arguments[2]).value_or(0);
  if (task_bytes < kMinTaskBytes)
    throw_usage_error("--task-size takes a size from 1K, such as 256M, not {}", quote_value(arguments[2]));
  const Request request = parse_cluster_request({arguments.begin() + 3, arguments.end()});
  if (arguments[1] == "check") return;
  const Report report = cluster::run_coordinator(request.job, task_bytes, version, control);
  if (!request.quiet) print_to_stderr(format_summary(request.job, report));
  for (const Message& warning : report.warnings) print_to_stderr("warning", warning.text());
}

}  // namespace tenon::cli
