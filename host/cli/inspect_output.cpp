#include "host/cli/inspect_output.hpp"

#include <algorithm>
#include <cmath>
#include <format>

#include "host/cli/console.hpp"
#include "host/engine/command_line.hpp"
#include "host/io/terminal_escape.hpp"

namespace tenon::cli {
namespace {

using Lines = std::vector<std::vector<std::string>>;

/// Rounds to 100% or 0% only if `fraction` is exactly 1 or 0, so that a nearly unique key is not shown as unique.
std::string format_percent(double fraction) {
  const double rounded_percent = std::round(fraction * 100);
  if (rounded_percent == 100 && fraction < 1 - 1e-9) return ">99%";
  return rounded_percent == 0 && fraction > 0 ? "<1%" : std::format("{}%", rounded_percent);
}

std::string format_row_count(const Preview& input) {
  if (input.rows_exact) return pluralize(input.rows, "row");
  std::uint64_t unit = 1;
  while (input.rows / unit >= 100) unit *= 10;
  if (input.head_only) return "more than " + pluralize(input.rows / unit * unit, "row");
  return "about " + pluralize((input.rows + unit / 2) / unit * unit, "row");
}

std::string format_kind(const ColumnProfile& column) {
  if (!column.ambiguous_value.empty())
    return std::format("{} (ambiguous: {})", column.kind, quote_value(column.ambiguous_value));
  return column.format.empty() ? column.kind : std::format("{} ({})", column.kind, column.format);
}

std::string format_input(const Preview& input) {
  Lines lines = {{"#", "column", "holds", "missing", "distinct", "example"}};
  for (const ColumnProfile& column : input.columns) {
    const bool empty = column.kind == "empty";
    lines.push_back({std::to_string(lines.size()), input.has_header ? column.name : "", format_kind(column),
                     format_percent(column.missing), empty ? "" : format_percent(column.distinct),
                     empty ? "" : quote_value(column.example)});
  }
  if (!input.has_header) {
    for (auto& line : lines) line.erase(line.begin() + 1);
  }
  const std::string title = std::format("{} ({}): {}", input.name, input.description, format_row_count(input));
  std::string text = escape_for_terminal(title) + "\n" + format_table(lines, input.has_header ? "rllrrl" : "rlrrl");
  if (input.header_assumed) text += "  If these names are really a row of data, add --no-header.\n";
  return text + '\n';
}

/// Returns the --on options of `proposal` as command-line text.
std::string format_key_options(const KeyCandidate& proposal) {
  Job job{.inputs = std::vector<Input>(proposal.keys.size(), {.path = "-"})};
  apply_key_candidate(job, proposal);
  const std::string line = format_command_line(job);
  const std::size_t begin = line.find("--on");
  return line.substr(begin, line.size() - begin - 2 * job.inputs.size());
}

const char* get_caveat(const KeyCandidate& key) {
  if (key.is_many_to_many) return "many-to-many: multiplies rows";
  if (key.is_good) return "";
  return key.overlap == 0 ? "no match in the sample" : "may match by chance";
}

std::string format_key_candidates(const Inspection& inspection) {
  const bool is_single_input = inspection.inputs.size() == 1;
  if (inspection.keys.empty()) {
    return is_single_input ? "No column tells the rows apart.\n"
                           : "No good key was found: no join that was tried on the sample matches enough rows. Choose "
                             "the columns with --on.\n";
  }
  Lines lines = {{"key", "unique", is_single_input ? "" : "overlap", ""}};
  for (const KeyCandidate& key : inspection.keys) {
    const std::string overlap = is_single_input ? "" : key.overlap == 0 ? "unknown" : format_percent(key.overlap);
    lines.push_back({format_key_options(key), format_percent(key.uniqueness), overlap, get_caveat(key)});
  }
  const bool exact = std::ranges::all_of(inspection.inputs, &Preview::rows_exact);
  const char* title = inspection.keys[0].is_good ? "Likely keys" : "No good key was found. The closest";
  return std::format("{}{}:\n{}", title, exact ? "" : ", estimated from samples", format_table(lines, "lrrl"));
}

}  // namespace

std::string format_inspection(const Inspection& inspection) {
  std::string text;
  bool complete = true;
  for (const Preview& input : inspection.inputs) {
    complete = complete && !input.columns.empty();
    if (!input.columns.empty()) text += format_input(input);
  }
  return complete ? text + format_key_candidates(inspection) + '\n' + format_command_line(inspection.job) + '\n' : text;
}

}  // namespace tenon::cli
