// Match suggestions for an aggregation whose chunks were pre-aggregated. The partial results hold every key in few
// rows, so they show a rare variant of a key that a sample of the tables would miss.
#pragma once

#include "host/engine/execution/stage_context.hpp"

namespace tenon {

/// Does nothing unless the stage has StagePlan::suggests_from_inputs.
void add_preaggregated_suggestions(const StageContext& stage);

}  // namespace tenon
