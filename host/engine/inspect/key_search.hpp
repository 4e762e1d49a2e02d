// Searches two sets of columns for join keys: every pair of single columns, then keys of several columns.
#pragma once

#include "host/engine/inspect/key_scoring.hpp"

namespace tenon::inspection {

/// A way to join a right input to a left one, whichever of them holds the foreign key.
struct JoinKey {
  KeySide left;
  KeySide right;
  double score = 0;
  double overlap = 0;  // 0 if the samples could not decide
  bool is_left_unique = false;
  bool is_right_unique = false;
  double fanout = 1;  // see Reference
  double plausibility = 0;
  bool are_names_related = false;
};

/// Tries one given key, in both directions.
JoinKey try_join_key(const KeySide& left, const KeySide& right);

/// Holds the trials of every column pair, from which keys of several columns are built.
class KeySearch {
 public:
  /// Both spans must outlive the search and its results.
  KeySearch(std::span<const CandidateColumn> left, std::span<const CandidateColumn> right, CancellationToken cancel);

  void append_single_column_keys(std::vector<JoinKey>& keys) const;

  /// Beam search: extends a key by one matching column pair at a time, while its parent side has duplicates.
  void append_composite_keys(std::vector<JoinKey>& keys) const;

  /// Tries the most plausible pairs that the samples could not decide again, on a larger sample of the parent.
  void append_rescanned_keys(std::vector<JoinKey>& keys) const;

 private:
  std::vector<Reference> left_to_right_;
  std::vector<Reference> right_to_left_;  // of the same pairs
  CancellationToken cancel_;
};

}  // namespace tenon::inspection
