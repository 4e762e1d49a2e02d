// Hash join for a build side that fits in device memory. Output keeps the order of the probe side, so no shuffle is
// needed.
//
// The build side is sorted into key groups, and a hash table maps each key to its group. A probe runs one thread per
// row, and gives each row a key group of its own: the row, followed by the build side's runs of its key. The usual
// kernels then count and format those groups.
// Memory: the build side as KeyGroups, plus 24 bytes per distinct key. A probed slice takes 36 bytes per row and 24 per
// matching run, and 40 more per row during the probe.
#pragma once

#include "kernels/cuda/row_block.hpp"

namespace tenon::TENON_CUDA_NAMESPACE {

/// As Backend::make_broadcast_join. Waits for the device.
std::unique_ptr<BroadcastJoin> make_gpu_broadcast_join(const std::shared_ptr<DeviceContext>& context,
                                                       const BuildRows& rows, bool counts_every_match);

}  // namespace tenon::TENON_CUDA_NAMESPACE
