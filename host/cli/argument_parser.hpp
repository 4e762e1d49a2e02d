// Splits a command line into options and operands, with getopt_long.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "host/cli/subcommands.hpp"

namespace tenon::cli {

struct RawOption {
  const JobOption* option = nullptr;
  std::optional<std::string> value;
};

struct ParsedArguments {
  std::vector<RawOption> options;
  std::vector<std::string> operands;
};

/// Options may appear anywhere before `--`. Not reentrant.
ParsedArguments parse_arguments(std::vector<std::string> arguments);

/// Returns the last occurrence of the option called `name`, or null.
const RawOption* find_last_option(std::span<const RawOption> options, std::string_view name);

/// Returns the element of `names` that `typed` is most likely a typo for, or an empty string.
std::string_view find_closest_name(std::string_view typed, NameList names);

}  // namespace tenon::cli
