#include "host/cli/summary.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <format>
#include <ranges>
#include <utility>

#include "host/cli/console.hpp"
#include "host/io/terminal_escape.hpp"

namespace tenon::cli {
namespace {

constexpr std::size_t kMaxListedInputs = 12;
constexpr std::size_t kMaxListedFormats = 8;

constexpr std::array<std::pair<std::uint64_t InputReport::*, std::string_view>, 5> kLineCounts = {{
    {&InputReport::title_lines, "title line"},
    {&InputReport::comment_lines, "comment line"},
    {&InputReport::rule_lines, "rule line"},
    {&InputReport::footer_lines, "footer line"},
    {&InputReport::blank_lines, "blank line"},
}};

std::string format_row_counts(const InputReport& input, bool matches) {
  std::string text = pluralize(input.rows, "row");
  if (matches) text += std::format(", {} matched", input.matched);
  if (input.unmatched != 0) text += std::format(", {} unmatched", input.unmatched);
  if (input.filtered != 0) text += std::format(", {} filtered", input.filtered);
  if (input.rejected != 0) text += std::format(", {} rejected", input.rejected);
  const char* separator = "; ";
  for (const auto& [count, noun] : kLineCounts) {
    if (input.*count != 0) text += std::exchange(separator, ", ") + pluralize(input.*count, noun);
  }
  if (input.null_word_rows != 0)
    text += std::format("; {} with NA or the like, read as missing", pluralize(input.null_word_rows, "row"));
  for (const auto& [column, format] : input.formats | std::views::take(kMaxListedFormats))
    text += std::format("; {} read as {}", escape_for_terminal(column), format);
  if (input.formats.size() > kMaxListedFormats)
    text += "; " + pluralize(input.formats.size() - kMaxListedFormats, "more format");
  return text;
}

/// Returns at most kMaxListedInputs entries. If there are more inputs, the last entry is the sum of the remaining ones.
std::vector<InputReport> get_listed_inputs(const Report& report) {
  std::vector<InputReport> inputs = report.inputs;
  if (inputs.size() <= kMaxListedInputs) return inputs;
  InputReport rest{.name = pluralize(inputs.size() - kMaxListedInputs + 1, "more input")};
  for (; inputs.size() >= kMaxListedInputs; inputs.pop_back()) {
    for (const auto count : {&InputReport::rows, &InputReport::matched, &InputReport::unmatched, &InputReport::filtered,
                             &InputReport::rejected}) {
      rest.*count += inputs.back().*count;
    }
    for (const auto& [count, noun] : kLineCounts) rest.*count += inputs.back().*count;
  }
  inputs.push_back(rest);
  return inputs;
}

std::string append_note(const std::string& text, const std::string& note) {
  return escape_for_terminal(note.empty() ? text : text + " (" + note + ")");
}

}  // namespace

std::string format_summary(const Job& job, const Report& report) {
  const bool matches = job.command != Command::Union && job.inputs.size() > 1;
  std::string text;
  for (const InputReport& input : get_listed_inputs(report)) {
    text += append_note(input.name, input.description) +
            (report.reader_closed ? "" : ": " + format_row_counts(input, matches)) + '\n';
  }
  if (report.reader_closed) return text + "result: stopped early, because its reader closed it\n";
  for (std::size_t i = 0; i < report.steps.size(); ++i) {
    const JoinStepReport& step = report.steps[i];
    if (step.unmatched == 0) continue;
    text += std::format("step {} ({} join of {}): {} of {} found no match\n", i + 1, step.kind,
                        escape_for_terminal(step.input), step.unmatched, pluralize(step.rows, "row"));
  }
  const std::string time = report.seconds < 1 ? std::format("{:.0f} ms", std::ceil(report.seconds * 1000))
                                              : std::format("{:.1f} s", report.seconds);
  text += std::format("result: {} in {} on {}", pluralize(report.rows_out, "row"), time,
                      append_note(report.device, report.device_reason));
  if (report.spilled_bytes != 0) text += std::format("; {} spilled to disk", format_byte_size(report.spilled_bytes));
  return text + '\n';
}

std::string format_dry_run(const Report& report) {
  using std::to_string;
  std::vector<std::vector<std::string>> rows = {
      {"input", "rows", "matched", "unmatched", "filtered", "rejected", "distinct keys"}};
  for (const InputReport& in : report.inputs) {
    rows.push_back({in.name, to_string(in.rows), to_string(in.matched), to_string(in.unmatched), to_string(in.filtered),
                    to_string(in.rejected), in.distinct_keys ? to_string(*in.distinct_keys) : ""});
  }
  if (std::ranges::none_of(report.inputs, [](const InputReport& in) { return in.distinct_keys.value_or(0) > 0; })) {
    for (auto& row : rows) row.pop_back();
  }
  std::string text =
      std::format("The result has {}.\n\n{}", pluralize(report.rows_out, "row"), format_table(rows, "lrrrrrr"));
  if (report.hot_keys.empty()) return text;
  rows = {{"key", "rows", "from"}};
  for (const HotKey& key : report.hot_keys) {
    rows.push_back({quote_value(key.key), to_string(key.rows_out), format_product(key.rows_in)});
  }
  return text + "\nThe keys that multiply most:\n\n" + format_table(rows, "lrl");
}

}  // namespace tenon::cli
