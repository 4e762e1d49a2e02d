#include <algorithm>
#include <format>

#include "host/cli/docgen/manual.hpp"

namespace tenon::cli {
namespace {

/// Escapes `text` so that roff renders it verbatim and examples can be pasted into a shell.
std::string escape_roff(std::string_view text) {
  std::string escaped = text.starts_with('.') ? "\\&" : "";
  for (const char c : text) {
    escaped += c == '\\' ? "\\e" : c == '-' ? "\\-" : c == '\'' ? "\\(aq" : c == '"' ? "\\(dq" : std::string{c};
  }
  return escaped;
}

std::string to_upper_case(std::string_view text) {
  std::string capitals(text);
  std::ranges::transform(capitals, capitals.begin(), [](unsigned char c) { return std::toupper(c); });
  return capitals;
}

std::string format_page_header(std::string_view name, std::string_view summary, std::string_view version) {
  return std::format(".TH {} 1 \"\" \"Tenon {}\" \"User Commands\"\n.nh\n.ad l\n.SH NAME\n{} \\- {}\n.SH SYNOPSIS\n",
                     escape_roff(to_upper_case(name)), version, escape_roff(name), escape_roff(summary));
}

std::string format_synopsis(const SubcommandInfo& subcommand) {
  return std::format(".B tenon {}\n{}\n.br\n", subcommand.name, escape_roff(subcommand.usage));
}

std::string format_example(const Example& example) {
  return std::format(".TP\n{}:\n.B {}\n", escape_roff(example.purpose), escape_roff(example.command));
}

std::string format_options(Subcommand subcommand) {
  std::string text = ".SH OPTIONS\n";
  for (const OptionSection& section : get_option_sections()) {
    std::string items;
    for (const JobOption& option : section.options) {
      if (accepts_option(subcommand, option))
        items += std::format(".TP\n.B {}\n{}\n", escape_roff(format_option_synopsis(option)),
                             escape_roff(format_option_description(option)));
    }
    if (!items.empty()) text += std::format(".SS {}\n{}", section.title, items);
  }
  return text;
}

std::string format_topics() {
  std::string text;
  for (const Topic& topic : get_topics())
    text += std::format(".SH {}\n{}\n", to_upper_case(topic.title), escape_roff(topic.text));
  return text;
}

constexpr std::string_view kSeeAlso = ".SH SEE ALSO\n.BR tenon (1)\n";

}  // namespace

std::string format_overview_page(std::string_view version) {
  std::string text = format_page_header("tenon", "join, total and stack text tables", version);
  for (const SubcommandInfo& subcommand : get_subcommands()) text += format_synopsis(subcommand);
  text += std::format(".SH DESCRIPTION\n{}\n", escape_roff(kAbout));
  for (const SubcommandInfo& subcommand : get_subcommands()) {
    text += std::format(".TP\n.BR tenon\\-{} (1)\n{}\n", subcommand.name, escape_roff(subcommand.description));
  }
  text += format_topics() + ".SH EXAMPLES\n";
  for (const SubcommandInfo& subcommand : get_subcommands()) text += format_example(subcommand.examples.front());
  return text + ".SH SEE ALSO\n.BR tenon\\-gui (1),\nand the manual in\n.IR /usr/share/doc/tenon .\n";
}

std::string format_subcommand_page(const SubcommandInfo& subcommand, std::string_view version) {
  std::string text = format_page_header("tenon-" + std::string(subcommand.name), subcommand.summary, version) +
                     format_synopsis(subcommand);
  text += std::format(".SH DESCRIPTION\n{}\n", escape_roff(subcommand.description));
  if (subcommand.subcommand != Subcommand::Run) text += format_options(subcommand.subcommand);
  text += format_topics() + ".SH EXAMPLES\n";
  for (const Example& example : subcommand.examples) text += format_example(example);
  return text.append(kSeeAlso);
}

std::string format_app_page(std::string_view version) {
  return (format_page_header("tenon-gui", "join text tables in a window", version) +
          ".B tenon\\-gui\n[INPUT... | JOB.json]\n.SH DESCRIPTION\n"
          "Opens the inputs and proposes how to join them, or opens a saved job. "
          "The app runs the same jobs as the command, and writes the same bytes.\n")
      .append(kSeeAlso);
}

}  // namespace tenon::cli
