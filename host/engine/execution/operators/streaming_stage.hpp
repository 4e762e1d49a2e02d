// Runs a stage that needs no shuffle: each chunk is scanned, reduced and written before much of the next is read.
//
// A broadcast join or a join pipeline first builds hash tables from all inputs but the first, whose chunks then probe
// them, so output keeps the order of the first input. Memory: the build rows and their tables. If those exceed the
// build budget, ReplanRequired is thrown and the job runs as a sort-merge join.
#pragma once

#include "host/engine/execution/output/result_writer.hpp"
#include "host/engine/execution/stage_context.hpp"

namespace tenon {

void run_streaming_stage(const StageContext& stage, ResultWriter& writer);

/// Encodes all rows of inputs [first, end). Subtracts their size, plus `row_overhead_bytes` each, from `budget`, and
/// throws ReplanRequired if that is not enough.
BuildRows collect_rows(const StageContext& stage, std::uint32_t first, std::uint32_t end, std::uint64_t max_chunk_bytes,
                       std::uint64_t row_overhead_bytes, std::uint64_t& budget);

std::unique_ptr<BroadcastJoin> build_broadcast_join(const StageContext& stage);

}  // namespace tenon
