// Ranks the ways in which the inputs could be joined: by a key that all share, or as a chain with a key per step.
#pragma once

#include "host/engine/inspect/input_sample.hpp"

namespace tenon::inspection {

struct RankedKeys {
  std::vector<KeyCandidate> candidates;  // best first
  double best_score = 0;                 // see key_scoring.hpp
};

RankedKeys rank_keys(const std::vector<InputSample>& samples, CancellationToken cancel);

}  // namespace tenon::inspection
