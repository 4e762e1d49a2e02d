#include <format>

#include "host/cli/docgen/manual.hpp"

namespace tenon::cli {
namespace {

// Readline breaks words at `=` and `:`, so `--format=t` arrives as three.
constexpr std::string_view kBash = R"(_tenon() {{
  local word=${{COMP_WORDS[COMP_CWORD]}} option=${{COMP_WORDS[COMP_CWORD-1]}} offers=
  [[ $option == = ]] && option=${{COMP_WORDS[COMP_CWORD-2]}}
  [[ $word == = ]] && word=
  COMPREPLY=()
  if ((COMP_CWORD == 1)); then
    offers="{} --help --version"
  elif [[ $word == -* ]]; then
    case ${{COMP_WORDS[1]}} in
{}    esac
  else
    case $option in
{}    esac
  fi
  mapfile -t COMPREPLY < <(compgen -W "$offers" -- "$word")
}}
complete -o default -F _tenon tenon
)";

constexpr std::string_view kZsh = R"(#compdef tenon
if ((CURRENT == 2)); then
  local -a verbs=(
{}  )
  _describe command verbs
  return
fi
shift words
((CURRENT--))
case $words[1] in
{}esac
)";

/// Escapes `text` for a single-quoted string, inside the brackets of an _arguments specification.
std::string escape_zsh(std::string_view text) {
  std::string escaped;
  for (const char c : text) {
    if (c == '\\' || c == '[' || c == ']' || c == ':') escaped += '\\';
    escaped += c == '\'' ? "'\\''" : std::string{c};
  }
  return escaped;
}

std::string format_zsh_value(const JobOption& option) {
  if (option.is_flag()) return "";
  const std::string label = ":" + escape_zsh(option.placeholder) + ":";
  if (option.is_path()) return label + (option.syntax == OptionSyntax::DirectoryPath ? "_files -/" : "_files");
  return label + (option.get_choices().empty() ? " " : "(" + escape_zsh(join_names(option.get_choices(), " ")) + ")");
}

std::string format_zsh_option(const JobOption& option) {
  const std::string rest = std::format("[{}]{}' \\\n", escape_zsh(option.help), format_zsh_value(option));
  const bool flag = option.is_flag();
  std::string lines = std::format("      '*--{}{}{}", option.name, flag ? "" : "=", rest);
  if (option.letter != '\0') lines += std::format("      '*-{}{}{}", option.letter, flag ? "" : "+", rest);
  return lines;
}

/// Returns an empty string for an option whose value is a file, which bash completes by default.
std::string format_bash_value(const JobOption& option) {
  if (option.is_flag() || (option.is_path() && option.syntax != OptionSyntax::DirectoryPath)) return "";
  const std::string names =
      option.get_long_name() + (option.letter == '\0' ? "" : std::string{'|', '-', option.letter});
  if (option.syntax == OptionSyntax::DirectoryPath) {
    return std::format("      {}) compopt +o default -o dirnames 2>/dev/null ;;\n", names);
  }
  return std::format("      {}) compopt +o default 2>/dev/null; offers=\"{}\" ;;\n", names,
                     join_names(option.get_choices(), " "));
}

}  // namespace

std::string format_bash_completion() {
  std::vector<std::string_view> names;
  std::string options;
  for (const SubcommandInfo& subcommand : get_subcommands()) {
    names.push_back(subcommand.name);
    std::string candidates;
    for (const JobOption* option : get_job_options())
      candidates += accepts_option(subcommand.subcommand, *option) ? option->get_long_name() + " " : "";
    options += std::format("      {}) offers=\"{}\" ;;\n", subcommand.name, candidates);
  }
  std::string values;
  for (const JobOption* option : get_job_options()) values += format_bash_value(*option);
  return std::format(kBash, join_names(names, " "), options, values);
}

std::string format_zsh_completion() {
  std::string names;
  std::string cases;
  for (const SubcommandInfo& subcommand : get_subcommands()) {
    names += std::format("    '{}:{}'\n", subcommand.name, escape_zsh(subcommand.summary));
    cases += std::format("  {})\n    _arguments -S \\\n", subcommand.name);
    for (const JobOption* option : get_job_options())
      cases += accepts_option(subcommand.subcommand, *option) ? format_zsh_option(*option) : "";
    cases += "      '*:file:_files' ;;\n";
  }
  return std::format(kZsh, names, cases);
}

}  // namespace tenon::cli
