// What a job runs on: its back end, its threads, and the batch sizes that fit its memory limit.
#pragma once

#include <algorithm>
#include <functional>
#include <mutex>

#include "host/engine/common/pipeline.hpp"
#include "host/engine/common/resource_limits.hpp"
#include "host/engine/execution/memory_manager.hpp"
#include "host/engine/run.hpp"
#include "kernels/backend.hpp"

namespace tenon {

struct ExecutionResources {
  std::shared_ptr<SpillContext> spill_context;
  std::shared_ptr<MemoryManager> memory_manager;
  std::unique_ptr<Backend> backend;
  std::shared_ptr<void> pinned_reservation;  // counts a GPU's pinned pool against the memory limit
  Device device = Device::Cpu;
  Backend::Sizes sizes;                          // lowered to fit the limit; `workers` is the number of items in flight
  std::uint64_t device_max_partition_bytes = 0;  // Sizes::max_partition_bytes before it was lowered
  std::uint32_t thread_count = 1;
  std::uint32_t max_row_bytes = 0;
  bool uses_slabs = false;  // there is enough memory for each thread to allocate it in huge pages

  std::uint64_t get_shuffle_budget() const { return tenon::get_shuffle_budget(*spill_context); }
  std::uint64_t get_work_budget() const { return tenon::get_work_budget(*spill_context); }

  /// The memory for a hash table and its rows, which a GPU must hold itself.
  std::uint64_t get_build_budget() const {
    return device == Device::Cpu ? get_shuffle_budget() : std::min(get_shuffle_budget(), sizes.resident_bytes);
  }

  /// The chunk size for a scan whose rows are consumed at once: on the CPU, one that stays in a core's own cache.
  std::uint64_t get_cached_chunk_bytes() const { return device == Device::Cpu ? 256 << 10 : sizes.chunk_bytes; }

  /// How many chunks of `chunk_bytes` can be in flight.
  std::uint64_t count_affordable_chunks(std::uint64_t chunk_bytes) const;
};

/// `device` is not Device::Auto. Throws DeviceError if it is a GPU that cannot be started.
std::shared_ptr<const ExecutionResources> make_execution_resources(Device device, std::uint32_t thread_count,
                                                                   std::uint64_t input_bytes,
                                                                   const std::shared_ptr<SpillContext>& spill_context,
                                                                   const TuningOptions& tuning);

/// The error to report for a GPU failure that the job cannot recover from.
Error make_gpu_error(const DeviceError& error);

/// One call into the engine. It must be destroyed on the thread that created it.
class ExecutionContext {
 public:
  ExecutionContext(std::shared_ptr<const ExecutionResources> resources, const Control& control)
      : resources_(std::move(resources)), control_(control), scope_(resources_->memory_manager.get()) {}

  const ExecutionResources& get_resources() const { return *resources_; }
  const std::shared_ptr<const ExecutionResources>& get_shared_resources() const { return resources_; }
  std::uint32_t get_slot_count() const { return resources_->sizes.workers; }
  CancellationToken get_cancellation() const { return {control_.cancel}; }

  /// Runs `steps` over `item_count` items, with as many in flight as the resources allow.
  void run_pipeline(std::uint64_t item_count, const std::vector<PipelineStep>& steps) const {
    tenon::run_pipeline(item_count, get_slot_count(), get_cancellation(), steps);
  }

  ParallelFor get_parallel_for() const {
    return [this](std::uint64_t count, const std::function<void(std::uint64_t)>& body) {
      run_pipeline(count, {{PipelineStep::Parallel, [&](WorkItem item) { body(item.index); }}});
    };
  }

  void report_progress(std::string_view phase, std::uint64_t done, std::uint64_t total) const {
    if (!control_.on_progress) return;
    const std::lock_guard lock(mutex_);
    control_.on_progress({phase, done, total});
  }

 private:
  std::shared_ptr<const ExecutionResources> resources_;
  const Control& control_;
  MemoryTracker::Scope scope_;
  mutable std::mutex mutex_;
};

}  // namespace tenon
