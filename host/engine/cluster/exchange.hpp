// The shuffle between machines. Map tasks cut encoded rows into blocks by coarse key range, and Spark carries the
// blocks. A reduce task puts its blocks back in file order, and cuts its range into partitions of the usual size.
#pragma once

#include <optional>

#include "host/engine/cluster/jvm_channel.hpp"
#include "host/engine/cluster/splits.hpp"
#include "host/engine/execution/shuffle/shuffle_buffer.hpp"

namespace tenon::cluster {

/// Samples the stage's inputs, of which `splits` gives the sizes. The bounds are for `task_count` reduce tasks, or else
/// for one per `task_bytes`.
PartitionBounds choose_bounds(const StageContext& stage, const Splits& splits, std::uint64_t task_bytes,
                              std::optional<std::uint32_t> task_count);

void send_rows(const StageContext& stage, const PartitionBounds& bounds, std::uint32_t task, JvmChannel& channel);

std::shared_ptr<ShuffleBuffer> receive_rows(const ExecutionContext& context, const StagePlan& stage,
                                            JvmChannel& channel);

}  // namespace tenon::cluster
