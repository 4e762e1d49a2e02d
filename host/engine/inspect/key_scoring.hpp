// Scores a pair of key sides as a foreign key (the child) and the key that it refers to (the parent).
//
// The score multiplies four kinds of evidence: the fraction of child keys that the parent has; how unlikely that is by
// chance; the column names; and the parent's uniqueness. It is about 1 for a certain key, and higher if the names
// agree too.
#pragma once

#include "host/engine/inspect/join_trial.hpp"

namespace tenon::inspection {

/// A score from which a key is unlikely to be a coincidence.
inline constexpr double kGoodScore = 0.45;

/// A score below which a key is not listed.
inline constexpr double kMinScore = 0.02;

struct Reference {
  KeySide child;
  KeySide parent;
  Containment containment;
  bool is_child_unique = false;  // among the keys that match
  bool is_parent_unique = false;
  double fanout = 1;        // rows per matching key, on the side that has fewer
  double plausibility = 0;  // the score without the uniqueness factor
  double score = 0;
  bool are_names_related = false;
};

Reference score_reference(KeySide child, KeySide parent, const SampleOverlap& overlap);

/// The plausibility that one column pair of a key would have if the parent contained every child value.
double get_pair_evidence(const CandidateColumn& child, const CandidateColumn& parent);

/// True if both columns come from the same table, which the job lists twice.
bool is_same_table(const CandidateColumn& a, const CandidateColumn& b);

}  // namespace tenon::inspection
