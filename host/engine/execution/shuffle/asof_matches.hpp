// Computes the matches of an as-of join for one key group that is larger than memory.
//
// Left rows are in file order, so one binary search per row would access random pages of the mapped right rows.
// Instead, each batch of left rows is sorted by time and searched in that order, and its matches are copied
// contiguously. Memory: one batch, within the work budget. Disk: 16 bytes per left row, plus each batch's distinct
// matches.
#pragma once

#include "host/engine/execution/execution_context.hpp"

namespace tenon {

/// Sets `group.asof_matches`. The group's encoded rows take `row_bytes` in a mapping of `file`.
void precompute_asof_matches(const ExecutionContext& context, const ReduceSpec& spec, std::uint64_t row_bytes,
                             TempFile& file, HostKeyGroup& group);

}  // namespace tenon
