// A left-deep join that is built one input at a time, and the preferences that choose each step's key.
#pragma once

#include "host/engine/inspect/joined_sample.hpp"

namespace tenon::inspection {

class JoinPath {
 public:
  explicit JoinPath(const InputSample& first) : joined_(first), has_repeated_rows_{false} {}

  /// Sorts `keys` for the next step, best first. Removes likely coincidences and, if a good key multiplies no rows,
  /// the keys that do.
  void rank_next_keys(std::vector<JoinKey>& keys) const;

  /// Adds the next input, unless the join would then have no rows.
  bool try_append(const JoinKey& key);

  /// Returns the earliest column that the steps so far equate with `column`.
  const CandidateColumn* find_root_column(const CandidateColumn* column) const;

  const std::vector<JoinKey>& get_steps() const { return steps_; }
  const JoinedSample& get_joined_sample() const { return joined_; }
  bool is_many_to_many() const { return is_many_to_many_; }
  bool is_good() const { return is_good_; }

  /// The lowest preference of any step.
  double get_score() const { return score_; }

 private:
  bool multiplies_rows(const JoinKey& key) const;
  bool is_good_step(const JoinKey& key) const;
  double get_reuse_factor(const JoinKey& key) const;
  double get_preference(const JoinKey& key) const;

  std::vector<JoinKey> steps_;
  JoinedSample joined_;
  std::vector<bool> has_repeated_rows_;  // per input: one of its rows can be in several result rows
  bool is_many_to_many_ = false;
  bool is_good_ = true;
  double score_ = std::numeric_limits<double>::infinity();
};

}  // namespace tenon::inspection
