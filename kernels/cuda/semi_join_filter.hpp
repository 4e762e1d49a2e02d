// The exact set of a build side's keys, which drops probe rows between their encoding and the shuffle.
//
// One thread per row inserts the build side into a hash table. One thread per probe row looks its key up, and marks the
// first build row of that key as matched. A dropped row is not copied: its pointer becomes null.
// Memory: the encoded build rows plus 36 bytes per row, and 16 bytes per row of a chunk while it is filtered.
#pragma once

#include "kernels/cuda/row_block.hpp"

namespace tenon::TENON_CUDA_NAMESPACE {

/// As Backend::make_semi_join_filter. Waits for the device.
std::unique_ptr<SemiJoinFilter> make_gpu_semi_join_filter(const std::shared_ptr<DeviceContext>& context,
                                                          const BuildRows& rows, bool match_nulls);

}  // namespace tenon::TENON_CUDA_NAMESPACE
