// The inner join of the first inputs' samples, as row indexes. It shows whether a chain has rows, and supplies keys
// whose columns come from several inputs.
#pragma once

#include "host/engine/inspect/key_search.hpp"

namespace tenon::inspection {

class JoinedSample {
 public:
  explicit JoinedSample(const InputSample& first);

  /// Joins the next input, `key.right`'s. Keeps a bounded number of rows.
  JoinedSample join_input(const JoinKey& key) const;

  /// True if the join of the whole inputs has no rows.
  bool is_known_empty() const { return is_complete_ && row_indexes_[0]->empty(); }

  /// Returns `column` over the joined rows.
  CandidateColumn gather_column(const CandidateColumn& column) const;

 private:
  JoinedSample() = default;
  std::vector<std::uint64_t> gather_hashes(const CandidateColumn& column) const;

  std::vector<std::shared_ptr<const RowIndexes>> row_indexes_;  // per input
  bool is_complete_ = true;
};

}  // namespace tenon::inspection
