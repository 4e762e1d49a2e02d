// The statistics that account for every input row while a job runs, with its warnings and timings.
#pragma once

#include <array>
#include <atomic>
#include <chrono>
#include <optional>
#include <span>

#include "host/engine/diagnostics/row_errors.hpp"
#include "host/engine/report.hpp"
#include "host/engine/result_types.hpp"
#include "host/engine/run.hpp"
#include "kernels/backend.hpp"

namespace tenon {

inline constexpr std::uint64_t kRowIdLineMask = (std::uint64_t{1} << kRowIdLineBits) - 1;

/// A bit per line of a table. Its pages take memory only once they are written. Copies share the bits.
class RowBitmap {
 public:
  explicit RowBitmap(const Table& table);

  /// Thread-safe.
  void set_line(std::uint64_t line) const {
    const std::atomic_ref word(words_.get()[line / 64]);
    const std::uint64_t bit = std::uint64_t{1} << line % 64;
    if ((word.load(std::memory_order_relaxed) & bit) == 0) word.fetch_or(bit, std::memory_order_relaxed);
  }

  std::span<const std::uint64_t> get_words(std::uint64_t line_count) const {
    return {words_.get(), line_count / 64 + 1};
  }

 private:
  std::shared_ptr<std::uint64_t> words_;
};

/// What scanning one input found. It does not depend on the kind of join.
struct ScanStats {
  // The indexes in `row_warnings` after those of the row issues.
  static constexpr std::size_t kRejectedTotals = kRowIssueCount;
  static constexpr std::size_t kKeptTotals = kRowIssueCount + 1;

  std::uint64_t rows = 0;  // without blank lines
  std::uint64_t blank = 0;
  std::uint64_t filtered = 0;
  std::uint64_t rejected = 0;
  SkippedLines skipped;
  std::array<RowWarning, kKeptTotals + 1> row_warnings;
  std::vector<std::uint64_t> file_starts;  // the table's line before each file's first
  std::uint64_t lines = 0;
  std::shared_ptr<Spool> rejects;  // as CSV without a header
};

/// The counts of a job that add up over the tasks of a cluster.
struct JobCounts {
  struct InputCounts {
    ScanStats scan;
    std::uint64_t matched_rows = 0;
    std::optional<std::uint64_t> distinct_keys;
  };

  std::vector<InputCounts> inputs;
  std::vector<HotKey> hot_keys;
  std::vector<PhaseTiming> timings;
};

/// Only `mark_row` and `add_matched` are thread-safe.
class JobStats {
 public:
  using Clock = std::chrono::steady_clock;

  JobStats(const Job& job, Tables tables, bool keeps_rejects);

  const Tables& get_tables() const { return tables_; }
  void replace_table(std::size_t input, std::shared_ptr<const Table> table) { tables_[input] = std::move(table); }
  bool keeps_rejects() const { return keeps_rejects_; }
  const JobCounts& get_counts() const { return counts_; }

  ScanStats& get_scan_stats(std::size_t input) { return counts_.inputs[input].scan; }
  const ScanStats& get_scan_stats(std::size_t input) const { return counts_.inputs[input].scan; }
  RowSource get_row_source(std::size_t input, std::uint64_t row_id) const;

  /// Takes the scan statistics and suggestions of another run with the same inputs and keys.
  void copy_scan_stats(const JobStats& earlier);

  void add_matched(std::size_t input, std::uint64_t row_count) {
    std::atomic_ref(counts_.inputs[input].matched_rows) += row_count;
  }

  void add_distinct(std::size_t input, std::uint64_t key_count) {
    std::optional<std::uint64_t>& total = counts_.inputs[input].distinct_keys;
    total = total.value_or(0) + key_count;
  }

  /// Must precede `mark_row` for that input. Clears its bitmap.
  void enable_match_bitmap(std::size_t input) { match_bitmaps_[input].emplace(*tables_[input]); }
  void mark_row(std::size_t input, std::uint64_t row_id) const {
    match_bitmaps_[input]->set_line(row_id & kRowIdLineMask);
  }
  std::span<const std::uint64_t> get_match_bitmap(std::size_t input) const {
    return match_bitmaps_[input]->get_words(get_scan_stats(input).lines);
  }

  /// Sets each input's matched rows to the number that are marked.
  void count_marked_rows();

  /// Sets each input's matched rows to the number that were neither filtered nor rejected.
  void match_all_rows();

  /// Record how many left rows reach the chain's step that joins `input`, if there is one, and how many find a match.
  void set_step_rows(std::size_t input, std::uint64_t row_count) {
    if (input <= steps_.size()) steps_[input - 1].rows = row_count;
  }
  void set_step_matches(std::size_t input, JoinKind kind, std::uint64_t row_count) {
    steps_[input - 1].kind = kind;
    steps_[input - 1].matched_rows = row_count;
  }

  void warn(Message warning) { warnings_.push_back(std::move(warning)); }
  void add_suggestion(MatchSuggestion suggestion, Message warning);
  void add_hot_key(HotKey key);

  /// The fewest output rows that a key needs to be listed as hot.
  std::uint64_t get_min_hot_rows() const {
    return counts_.hot_keys.size() < kMaxHotKeys ? 2 : counts_.hot_keys.back().rows_out + 1;
  }

  /// Adds the time since `start` to `phase`.
  void add_time(const std::string& phase, Clock::time_point start, std::uint64_t row_count, std::uint64_t bytes);

  /// The counts, warnings and timings. The caller adds the rest.
  Report make_report() const;

 private:
  struct StepCounts {
    JoinKind kind = JoinKind::Inner;
    std::uint64_t rows = 0;  // of the first step, the scan statistics have them
    std::uint64_t matched_rows = 0;
  };

  /// Whether the report has a warning for the rows of `input` that are counted at `index` of `row_warnings`.
  bool is_reported(std::size_t input, std::size_t index) const;

  Tables tables_;
  std::vector<std::string> input_names_;
  bool keeps_rejects_;
  bool is_join_;
  bool is_chain_;
  JobCounts counts_;
  std::vector<StepCounts> steps_;  // empty unless the job is a chain
  std::vector<std::optional<RowBitmap>> match_bitmaps_;
  std::vector<Message> warnings_;
  std::vector<std::pair<MatchSuggestion, Message>> suggestions_;
};

}  // namespace tenon
