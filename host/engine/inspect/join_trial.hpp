// Tries a join key on the samples, and estimates what it would do on the whole inputs.
#pragma once

#include "host/engine/inspect/candidate_columns.hpp"

namespace tenon::inspection {

/// The equi-join of two samples.
struct SampleOverlap {
  double key_count = 0;  // distinct keys that both have
  double child_row_count = 0;
  double parent_row_count = 0;

  SampleOverlap swap_sides() const { return {key_count, parent_row_count, child_row_count}; }
};

SampleOverlap intersect_samples(const ColumnStats& child, const ColumnStats& parent);

/// How much of a child key (the foreign key) is in the whole of its parent's input.
struct Containment {
  double key_fraction = 0;
  double row_fraction = 0;
  bool is_decided = true;  // false if nothing matched, but too little of the parent was read to expect a match
};

/// Exact if the parent's sample is complete. Else looks the child's keys up in a sorted parent, or scales `overlap`.
Containment estimate_containment(const KeySide& child, const KeySide& parent, const SampleOverlap& overlap);

/// Hashes `column` in a much larger sample of its input, for a child that is too small to meet the usual one.
std::shared_ptr<const ColumnStats> scan_key_column(const CandidateColumn& column, CancellationToken cancel);

}  // namespace tenon::inspection
