// The atomic counterpart of DeviceCounters, which a job's threads update.
#pragma once

#include <atomic>

#include "kernels/common/device_counters.hpp"
#include "kernels/cuda/runtime/cuda_utils.hpp"

namespace tenon::TENON_CUDA_NAMESPACE {

struct CallCounters {
  std::atomic<std::uint64_t> launches;
  std::atomic<std::uint64_t> waits;
  std::atomic<std::uint64_t> allocations;
  std::atomic<std::uint64_t> timing_events;
  std::atomic<std::uint64_t> host_copy_bytes;
  std::atomic<std::uint64_t> probed_rows;
  std::atomic<std::uint64_t> filtered_rows;
  std::atomic<std::uint64_t> merged_rows;

  void reset() {
    launches = waits = allocations = timing_events = host_copy_bytes = probed_rows = filtered_rows = merged_rows = 0;
  }

  DeviceCounters get_snapshot(std::uint64_t pinned_bytes) const {
    return {launches,        waits,       allocations,   timing_events, pinned_bytes,
            host_copy_bytes, probed_rows, filtered_rows, merged_rows};
  }
};

}  // namespace tenon::TENON_CUDA_NAMESPACE
