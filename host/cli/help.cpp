#include "host/cli/help.hpp"

#include <format>

#include "host/cli/subcommands.hpp"

namespace tenon::cli {
namespace {

constexpr std::size_t kWidth = 100;
constexpr std::size_t kOptionWidth = 28;

/// Returns `prefix` followed by `text`, wrapped into lines that start at column `indent`.
std::string wrap_text(std::string_view prefix, std::string_view text, std::size_t indent) {
  std::string lines = std::format("{:{}}", prefix, indent);
  if (prefix.size() > indent) lines += std::format("\n{:{}}", "", indent);
  while (text.size() > kWidth - indent) {
    const std::size_t space = text.rfind(' ', kWidth - indent);
    if (space == std::string_view::npos) break;
    lines += std::format("{}\n{:{}}", text.substr(0, space), "", indent);
    text.remove_prefix(space + 1);
  }
  return lines.append(text) + '\n';
}

std::string format_example(const Example& example) {
  return std::format("  {}:\n    {}\n", example.purpose, example.command);
}

std::string format_options(Subcommand subcommand) {
  std::string text;
  for (const OptionSection& section : get_option_sections()) {
    std::string lines;
    for (const JobOption& option : section.options) {
      if (!accepts_option(subcommand, option)) continue;
      lines += wrap_text("  " + format_option_synopsis(option) + "  ", format_option_description(option), kOptionWidth);
    }
    if (!lines.empty()) text += std::format("\n{}:\n{}", section.title, lines);
  }
  return text;
}

std::string format_topics() {
  std::string text;
  for (const Topic& topic : get_topics()) text += std::format("\n{}:\n{}", topic.title, wrap_text("", topic.text, 2));
  return text;
}

std::string format_overview() {
  std::string text = std::format("{}\n\nUsage:\n", kAbout);
  for (const SubcommandInfo& info : get_subcommands()) {
    text += std::format("  tenon {:8}{:36}{}\n", info.name, info.usage, info.summary);
  }
  text += "\nExamples:\n";
  for (const SubcommandInfo& info : get_subcommands()) text += format_example(info.examples.front());
  return text + "\ntenon COMMAND --help lists a command's options, and tenon --version shows the version.\n";
}

}  // namespace

std::string format_help(std::optional<Subcommand> subcommand) {
  if (!subcommand) return format_overview();
  const SubcommandInfo& info = get_subcommands()[static_cast<std::size_t>(*subcommand)];
  std::string text =
      std::format("Usage: tenon {} {}\n\n{}\nExamples:\n", info.name, info.usage, wrap_text("", info.description, 0));
  for (const Example& example : info.examples) text += format_example(example);
  return *subcommand == Subcommand::Run ? text : text + format_options(*subcommand) + format_topics();
}

}  // namespace tenon::cli
