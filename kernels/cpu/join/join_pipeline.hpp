// The CPU's JoinPipeline: several broadcast hash joins with no intermediate result.
//
// A slice of probe rows passes through the steps one column at a time. Each step adds a column with the hash table slot
// of every row's match, and an inner step then drops the rows that have none. Consecutive rows that have the same key,
// or that take their key from the same build rows, share one lookup. Duplicate build keys are never expanded: a probe
// row only has the product of its match counts, and the output is formatted from the encoded rows on request.
//
// Memory: the encoded build rows plus at most kRowOverheadBytes per row. A slice's result has 8 bytes per probe row and
// input, and 8 more per probe row if a step can multiply rows.
#pragma once

#include "kernels/backend.hpp"

namespace tenon::cpu {

/// Implements Backend::make_join_pipeline.
std::unique_ptr<JoinPipeline> build_join_pipeline(ConstPtr<JoinPipelineSpec> spec, std::vector<BuildRows> build_sides,
                                                  bool use_slabs, const ParallelFor& parallel_for);

}  // namespace tenon::cpu
