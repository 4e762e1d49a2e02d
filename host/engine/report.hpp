// The statistics and warnings of a run. The counts account for every input row.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "host/io/error.hpp"
#include "kernels/common/device_counters.hpp"

namespace tenon {

/// How a column was found to write its numbers or dates.
struct ColumnFormat {
  std::string column;
  std::string format;  // "1,234.5", "1234,5" or a date order such as "mdy"

  bool operator==(const ColumnFormat&) const = default;
};

/// rows = matched + unmatched + filtered + rejected.
struct InputReport {
  std::string name;
  std::string description;  // the detected format and dialect
  std::uint64_t bytes = 0;
  std::uint64_t rows = 0;
  std::uint64_t matched = 0;
  std::uint64_t unmatched = 0;
  std::uint64_t filtered = 0;
  std::uint64_t rejected = 0;
  std::uint64_t blank_lines = 0;

  /// Excludes null keys; 0 for a job without keys. Always set for a report file, a dry run and a Result, except for the
  /// first input of a Result in input order.
  std::optional<std::uint64_t> distinct_keys;

  // Each line of an input belongs to the header or a row, or is counted in `blank_lines` or a member below.
  std::uint64_t title_lines = 0;    // above the table: detected titles, a `sep=` line and the lines of --skip
  std::uint64_t comment_lines = 0;  // --comment
  std::uint64_t rule_lines = 0;     // rules, borders and Markdown fences
  std::uint64_t footer_lines = 0;   // below the table: SQL row counts and the lines of --skip-footer

  std::uint64_t null_word_rows = 0;   // rows in which NA, NULL or the like was read as a missing number or date
  std::vector<ColumnFormat> formats;  // the inferred formats other than plain numbers and ISO 8601
};

/// One step of a chain.
struct JoinStepReport {
  std::string input;            // the name of the input that it joins
  std::string kind;             // "inner", "left", "right", "full", "semi" or "anti"
  std::uint64_t rows = 0;       // of the result of the steps before
  std::uint64_t unmatched = 0;  // those of `rows` that found no match in `input`

  bool operator==(const JoinStepReport&) const = default;
};

/// A key that produces more than one result row.
struct HotKey {
  std::string key;  // the normalized key, its parts joined by ", "
  std::uint64_t rows_out = 0;
  std::vector<std::uint64_t> rows_in;  // per input; for a chain, the two sides of the binary join
};

/// An option that would match more rows or merge groups. Each one is also reported as a warning.
struct MatchSuggestion {
  std::string option;  // such as "--ignore-case", "--dates" or "--match-nulls"; two options are separated by a space
  std::uint64_t rows = 0;
  bool exact = false;              // false if `rows` is estimated from a sample
  std::vector<std::string> dates;  // for "--dates", the order per input: "ymd", "dmy" or "mdy"
};

/// The wall-clock time of one pass over the rows.
struct PhaseTiming {
  std::string name;  // "open", "map" (read, parse, encode, partition) or "reduce" (sort, join, format, write)
  double seconds = 0;
  std::uint64_t rows = 0;
  std::uint64_t bytes = 0;
};

struct Report {
  std::string device;         // "cpu", "gpu" or "emulated gpu"
  std::string device_reason;  // why the device was chosen; empty if there was no alternative
  std::uint64_t rows_out = 0;
  std::uint64_t bytes_out = 0;  // before compression
  std::uint64_t spilled_bytes = 0;
  bool reader_closed = false;  // the output pipe closed and the run stopped early, so its counts are incomplete
  double seconds = 0;
  std::optional<double> kernel_seconds;  // on a GPU, with Tuning::time_kernels
  std::optional<DeviceCounters> device_counters;
  std::optional<double> serial_seconds;  // for a run on one CPU thread: the time that is not parallelizable
  std::vector<InputReport> inputs;
  std::vector<HotKey> hot_keys;  // the ten with the most output rows, descending; complete if distinct_keys is set
  std::vector<MatchSuggestion> near_misses;
  std::vector<Message> warnings;
  std::vector<PhaseTiming> stages;
  std::vector<JoinStepReport> steps;  // empty unless the job is a chain
};

/// Returns the contents of a --report file.
std::string serialize_report(const Report& report);

}  // namespace tenon
