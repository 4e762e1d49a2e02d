// Formatting of a Job as the equivalent command line.
#pragma once

#include <string>
#include <vector>

#include "host/engine/job.hpp"

namespace tenon {

/// Returns the arguments after `tenon`.
std::vector<std::string> make_command_arguments(const Job& job);

/// Returns the whole command, quoted for a POSIX shell.
std::string format_command_line(const Job& job);

}  // namespace tenon
