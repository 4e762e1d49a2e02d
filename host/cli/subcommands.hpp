// The subcommands and their options, for the parser, --help, the manual pages and shell completion.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "host/cli/request.hpp"
#include "host/engine/job_options.hpp"

namespace tenon::cli {

inline constexpr std::string_view kAbout =
    "Tenon joins text tables of any size. Cells come out as they went in, and every row is counted.";

struct Example {
  std::string_view purpose;
  std::string_view command;
};

struct SubcommandInfo {
  Subcommand subcommand;
  std::string_view name;
  std::string_view usage;  // what follows the name
  std::string_view summary;
  std::string_view description;
  std::vector<Example> examples;
};

/// Indexed by Subcommand.
const std::vector<SubcommandInfo>& get_subcommands();

/// A paragraph that the help and the manual pages show after the options.
struct Topic {
  std::string_view title;
  std::string_view text;
};
std::span<const Topic> get_topics();

/// `run` accepts every option here; the job file's command restricts them later.
bool accepts_option(Subcommand subcommand, const JobOption& option);

/// Returns "-d, --delimiter D".
std::string format_option_synopsis(const JobOption& option);

/// Returns the help text, followed by "[N:]" if the option can be restricted to one input.
std::string format_option_description(const JobOption& option);

}  // namespace tenon::cli
