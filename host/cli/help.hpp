// The text of --help.
#pragma once

#include <optional>
#include <string>

#include "host/cli/request.hpp"

namespace tenon::cli {

/// Returns the help of `subcommand`, or the overview if it is not set.
std::string format_help(std::optional<Subcommand> subcommand);

}  // namespace tenon::cli
