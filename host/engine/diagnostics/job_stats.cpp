#include "host/engine/diagnostics/job_stats.hpp"

#include <algorithm>
#include <bit>
#include <chrono>

#include "host/engine/enum_names.hpp"

namespace tenon {
namespace {

Message append_row_count(const RowWarning& warning) {
  Message message = warning.first;
  if (warning.row_count == 1) return message;
  message.pattern += " ({} such rows)";
  message.arguments.push_back(std::to_string(warning.row_count));
  return message;
}

}  // namespace

RowBitmap::RowBitmap(const Table& table) {
  std::uint64_t max_line_count = 0;
  for (const TableFile& file : table.files) max_line_count += file.lines_before + file.source->size() + 1;
  void* words = should_fail(FaultPoint::Allocate) ? nullptr : std::calloc(max_line_count / 64 + 1 + kPadding / 8, 8);
  if (words == nullptr) throw std::bad_alloc();
  words_.reset(static_cast<std::uint64_t*>(words), std::free);
}

JobStats::JobStats(const Job& job, Tables tables, bool keeps_rejects)
    : tables_(std::move(tables)),
      input_names_(get_input_names(job)),
      keeps_rejects_(keeps_rejects),
      is_join_(job.command == Command::Join),
      is_chain_(job.is_chain()),
      counts_{std::vector<JobCounts::InputCounts>(tables_.size())},
      steps_(is_chain_ ? tables_.size() - 1 : 0),
      match_bitmaps_(tables_.size()) {}

RowSource JobStats::get_row_source(std::size_t input, std::uint64_t row_id) const {
  const std::uint64_t line = row_id & kRowIdLineMask;
  const std::vector<std::uint64_t>& starts = get_scan_stats(input).file_starts;
  const auto file = static_cast<std::size_t>(std::ranges::lower_bound(starts, line) - starts.begin()) - 1;
  return {input, tables_[input]->files[file].path, line - starts[file]};
}

void JobStats::copy_scan_stats(const JobStats& earlier) {
  for (std::size_t input = 0; input < tables_.size(); ++input) get_scan_stats(input) = earlier.get_scan_stats(input);
  suggestions_ = earlier.suggestions_;
}

void JobStats::count_marked_rows() {
  for (std::size_t input = 0; input < tables_.size(); ++input) {
    std::uint64_t& count = counts_.inputs[input].matched_rows = 0;
    for (const std::uint64_t word : get_match_bitmap(input)) count += static_cast<std::uint64_t>(std::popcount(word));
  }
}

void JobStats::match_all_rows() {
  for (JobCounts::InputCounts& input : counts_.inputs)
    input.matched_rows = input.scan.rows - input.scan.filtered - input.scan.rejected;
}

void JobStats::add_suggestion(MatchSuggestion suggestion, Message warning) {
  suggestions_.emplace_back(std::move(suggestion), std::move(warning));
}

void JobStats::add_hot_key(HotKey key) {
  std::vector<HotKey>& keys = counts_.hot_keys;
  const auto position = std::ranges::upper_bound(keys, key.rows_out, std::greater{}, &HotKey::rows_out);
  keys.insert(position, std::move(key));
  if (keys.size() > kMaxHotKeys) keys.pop_back();
}

void JobStats::add_time(const std::string& phase, Clock::time_point start, std::uint64_t row_count,
                        std::uint64_t bytes) {
  auto timing = std::ranges::find(counts_.timings, phase, &PhaseTiming::name);
  if (timing == counts_.timings.end()) timing = counts_.timings.insert(timing, {phase});
  timing->seconds += std::chrono::duration<double>(Clock::now() - start).count();
  timing->rows += row_count;
  timing->bytes += bytes;
}

bool JobStats::is_reported(std::size_t input, std::size_t index) const {
  const auto has_rows = [index](const JobCounts::InputCounts& counts) {
    return counts.scan.row_warnings[index].row_count != 0;
  };
  if (!has_rows(counts_.inputs[input]) || index == kNullWordValue) return false;
  if (index - kNullWordKey >= kNullKeyWordCount) return true;
  // A null word matters if an earlier input has it too. The left keys of a chain's later steps are not counted.
  return is_join_ &&
         ((is_chain_ && input > 1) || std::ranges::any_of(std::span(counts_.inputs).first(input), has_rows));
}

Report JobStats::make_report() const {
  Report report{.hot_keys = counts_.hot_keys, .stages = counts_.timings};
  for (std::size_t input = 0; input < tables_.size(); ++input) {
    const Table& table = *tables_[input];
    const auto& [scan, matched_rows, distinct_keys] = counts_.inputs[input];
    std::uint64_t bytes = 0;
    for (const TableFile& file : table.files) bytes += file.source->size();
    const SkippedLines& skipped = scan.skipped;
    // A run that stopped early has not reached all the lines that the sniffer blanked.
    const std::uint64_t blank_lines =
        scan.blank + skipped.blank - std::min(skipped.blanked, scan.blank + skipped.blank);
    report.inputs.push_back({input_names_[input], table.description, bytes, scan.rows, matched_rows,
                             scan.rows - scan.filtered - scan.rejected - matched_rows, scan.filtered, scan.rejected,
                             blank_lines, distinct_keys, skipped.title, skipped.comment, skipped.rule, skipped.footer});
    for (const Message& warning : table.warnings) report.warnings.emplace_back(warning).input = input;
    report.inputs.back().null_word_rows = scan.row_warnings[kNullWordValue].row_count;
    for (std::size_t index = 0; index < scan.row_warnings.size(); ++index) {
      if (is_reported(input, index)) report.warnings.push_back(append_row_count(scan.row_warnings[index]));
    }
  }
  for (const StepCounts& step : steps_) {
    const InputReport& first = report.inputs[0];
    const std::uint64_t rows = report.steps.empty() ? first.matched + first.unmatched : step.rows;
    report.steps.push_back({input_names_[report.steps.size() + 1], std::string(to_string(step.kind)), rows,
                            rows - std::min(rows, step.matched_rows)});
  }
  report.warnings.append_range(warnings_);
  for (const auto& [suggestion, warning] : suggestions_) {
    report.near_misses.push_back(suggestion);
    report.warnings.push_back(warning);
  }
  return report;
}

}  // namespace tenon
