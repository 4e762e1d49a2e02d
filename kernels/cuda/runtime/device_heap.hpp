// Suballocates device memory from a few large slabs, so that a job's steady state makes no allocation call.
#pragma once

#include <mutex>
#include <vector>

#include "kernels/cuda/runtime/call_counters.hpp"
#include "kernels/cuda/runtime/range_allocator.hpp"

namespace tenon::TENON_CUDA_NAMESPACE {

/// Thread-safe. Calls that reach the driver need a DeviceScope.
class DeviceHeap {
 public:
  /// Ranges that queued work of one stream may still use. The heap's mutex guards them.
  using Deferred = RangeAllocator::Ranges;

  /// Slabs double in size from 1/256 of `device_bytes` up to 1/32.
  DeviceHeap(std::size_t device_bytes, CallCounters& counters) : device_bytes_(device_bytes), counters_(&counters) {}

  /// Throws DeviceError if the device is out of memory.
  void* allocate(std::size_t size);

  /// Frees `memory` at once unless `busy` is set. Then it stays in `deferred` until `free_deferred`.
  void free(void* memory, const std::atomic<bool>& busy, Deferred& deferred) noexcept;
  void free_deferred(Deferred& deferred) noexcept;

  /// Returns unused slabs to the driver, the newest first, until at most `max_bytes` are held.
  void trim(std::size_t max_bytes) noexcept;

  std::size_t get_reserved_bytes() const;

 private:
  struct Slab {
    UniqueHandle<void*, cudaFree> memory;
    std::size_t size;
  };

  void add_slab(std::size_t min_size);
  void trim_locked(std::size_t max_bytes) noexcept;

  std::size_t device_bytes_;
  CallCounters* counters_;
  mutable std::mutex mutex_;
  std::vector<Slab> slabs_;
  std::size_t reserved_bytes_ = 0;
  RangeAllocator ranges_;
};

}  // namespace tenon::TENON_CUDA_NAMESPACE
