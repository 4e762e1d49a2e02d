// Hash pre-aggregation before the shuffle. The first row of each key is retained with accumulators appended, and later
// rows are added to those.
//
// A chunk is first aggregated by itself. A hash table gives each key its leader, which is its first row, and the other
// rows add their values to the leader's totals with integer atomics, so the thread order does not affect the result. If
// a key's totals might not fit an accumulator, all of its rows in the chunk are retained instead.
// Then one chunk at a time looks its leaders up in a second table, of the rows retained so far, and adds each to a row
// of an earlier chunk if there is one. Only the remaining rows are copied into a batch.
// Memory: each retained row plus up to 56 bytes; per row of a chunk in progress, 44 bytes plus 48 per sum.
#pragma once

#include "kernels/cuda/row_block.hpp"

namespace tenon::TENON_CUDA_NAMESPACE {

/// As Backend::make_partial_aggregator.
std::unique_ptr<PartialAggregator> make_gpu_partial_aggregator(const std::shared_ptr<DeviceContext>& context,
                                                               const PartialAggregateOptions& options);

}  // namespace tenon::TENON_CUDA_NAMESPACE
