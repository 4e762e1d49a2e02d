// The matched rows of a cluster job's inputs.
//
// Each task writes the ids of the rows that it finds matched to a log in the staging directory, 8 bytes per row. The
// coordinator merges the logs into one bit per line, and hands the tasks that write unmatched rows their part of that.
#pragma once

#include "host/engine/cluster/splits.hpp"

namespace tenon::cluster {

class MatchedLines {
 public:
  /// The tables' lines must be numbered, and the tables must outlive it.
  explicit MatchedLines(const Tables& tables);

  /// Sets the bit of each make_match_id value in `log`.
  void add_log(const RandomAccessSource& log, CancellationToken cancel);

  std::uint64_t count_rows(std::size_t input) const;

  /// Sets `matched_lines` in all splits of job input `input`, which are in order.
  void attach_to_splits(std::size_t input, Splits& splits) const;

 private:
  /// The index of the file whose range of line numbers holds `line`.
  std::size_t find_file(std::size_t input, std::uint64_t line) const;

  const Tables& tables_;
  std::vector<std::vector<std::vector<std::uint64_t>>> words_;  // per input and file, up to its last matched line
};

}  // namespace tenon::cluster
