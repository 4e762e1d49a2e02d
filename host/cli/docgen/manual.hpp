// The manual pages and shell completions, written from the tables of commands and options.
#pragma once

#include <string>
#include <string_view>

#include "host/cli/subcommands.hpp"

namespace tenon::cli {

/// tenon(1), in roff.
std::string format_overview_page(std::string_view version);

/// tenon-join(1) and the like.
std::string format_subcommand_page(const SubcommandInfo& subcommand, std::string_view version);

std::string format_app_page(std::string_view version);

std::string format_bash_completion();
std::string format_zsh_completion();

}  // namespace tenon::cli
