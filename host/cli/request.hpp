// A parsed command line.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "host/engine/job.hpp"

namespace tenon::cli {

/// The first three are in the order of Command.
enum class Subcommand : std::uint8_t { Join, Group, Union, Inspect, Run };

struct Request {
  std::optional<Subcommand> subcommand;  // not set for `tenon --help` and `tenon --version`
  Job job;
  std::string job_path;  // the job file of `tenon run`
  std::string save_job_path;
  bool dry_run = false;
  bool explain = false;
  bool quiet = false;
  bool help = false;
  bool version = false;
};

/// Parses the arguments after `tenon`, and loads the job file for `tenon run`. Throws Error. Does not call
/// validate_job.
Request parse_request(const std::vector<std::string>& arguments);

}  // namespace tenon::cli
