// Applies the options of a command line to a job, as the option table describes them.
#pragma once

#include "host/cli/argument_parser.hpp"
#include "host/cli/value_parsers.hpp"

namespace tenon::cli {

/// One occurrence of an option.
struct OptionValue {
  const JobOption* option = nullptr;
  std::string text;                  // without its `N:`
  std::optional<std::size_t> input;  // the index of the input that `N:` names

  std::string get_name() const { return option->get_long_name(); }
};

/// All occurrences of the options that set one member, in command-line order.
using OptionValues = std::span<const OptionValue>;

/// Sets the members of `job`, whose inputs must exist. An option replaces the value that `job` had from a job file.
/// Options that are not part of a job are only checked.
void apply_options(Job& job, std::span<const RawOption> options);

/// The handlers of --on and --asof.
void set_keys(Job& job, OptionValues values);
void set_asof(Job& job, OptionValues values);

}  // namespace tenon::cli
