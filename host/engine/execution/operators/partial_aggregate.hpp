// Hash pre-aggregation: rows are aggregated by key as they are scanned, and only one row per key, with accumulators
// appended, is shuffled.
//
// Memory: the retained rows and their hash table. They are flushed to the shuffle at the end of each input, and when
// they reach a quarter of the build budget. Chunks are read in rounds that fit even if no key repeats.
#pragma once

#include "host/engine/execution/shuffle/shuffle_buffer.hpp"
#include "host/engine/execution/stage_context.hpp"

namespace tenon {

/// Aggregates the job's inputs of a stage whose layout has accumulators. Returns the number of rows scanned.
std::uint64_t scan_and_aggregate(const StageContext& stage, const ConstPtr<RangePartitioner>& partitioner,
                                 ShuffleBuffer& buffer);

}  // namespace tenon
