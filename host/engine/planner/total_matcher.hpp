// Decides which labelled rows of a file hold the total of other rows.
#pragma once

#include <array>
#include <map>
#include <optional>
#include <vector>

#include "host/io/sniffer/total_label.hpp"
#include "host/io/table.hpp"
#include "kernels/core/types/decimal.hpp"

namespace tenon {

/// Consumes a file's rows in order and keeps prefix sums of the aggregated columns, excluding labelled rows. The sum of
/// a run of rows is the difference of two snapshots. A labelled row is compared with the few runs that a report would
/// total: see `add_labelled_row`. Memory: one entry per labelled row.
class TotalMatcher {
 public:
  /// A row's value in each aggregated column; nullopt if the field is not a number.
  using Values = std::vector<std::optional<Decimal>>;

  struct LabelledRow {
    TotalRow row;
    bool is_total = false;
    bool is_certain = false;  // as TotalLabel::is_certain
    bool allows_one_row = false;
    std::uint16_t label_class = 0;
    Values values;  // released once the row is known to be a total
  };

  explicit TotalMatcher(std::size_t column_count);

  /// `starts_group` is true if the row's first field differs from that of the previous row.
  void add_data_row(const Values& values, bool starts_group);

  /// Adds a blank line or, if `is_row`, a row without values, such as a heading.
  void add_gap(bool is_row);

  /// Compares the row with the runs that end at it and start at the file's start, the last gap, the last group or the
  /// last labelled row of any level. Later calls compare it with the runs that start at it.
  void add_labelled_row(TotalRow row, const io::TotalLabel& label, bool names_row_above, const Values& values);

  /// Compares the unmatched labelled rows with the sum of all rows, and returns all labelled rows in file order.
  std::vector<LabelledRow> finish() &&;

 private:
  struct ColumnSum {
    long double data = 0;
    long double labelled = 0;  // sum of labelled rows that total no preceding run, and so may be data
  };

  struct Snapshot {
    std::uint64_t row_count = 0;
    std::vector<ColumnSum> sums;
  };

  /// A labelled row that may total the rows below it.
  struct OpenRow {
    std::size_t index = 0;
    Snapshot start;
    bool has_own_rows = false;  // data rows follow it directly, so it is the innermost level
    bool has_passed_gap = false;
  };

  bool totals_run(const LabelledRow& row, const Snapshot& start, bool is_inside_run = false) const;
  bool match_run(LabelledRow& row, const Snapshot& start, bool is_inside_run = false);
  void close_open_rows();

  Snapshot now_;
  const Snapshot file_start_;
  Snapshot last_gap_;
  Snapshot last_group_;
  Snapshot last_total_;
  std::array<Snapshot, 4> last_of_level_;  // level N is a labelled row that directly follows N others
  std::size_t level_ = 0;
  std::vector<int> scales_;  // per column, the maximum decimal count of a data row
  std::vector<OpenRow> open_rows_;
  std::vector<LabelledRow> rows_;
  std::map<std::pair<std::string_view, io::TotalLabel::Form>, std::uint16_t> label_classes_;
};

}  // namespace tenon
