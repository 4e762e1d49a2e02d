#include "host/engine/execution/execution_context.hpp"

#include <algorithm>

#include "host/engine/backend_factory.hpp"
#include "kernels/common/row_block.hpp"

namespace tenon {
namespace {

constexpr std::uint64_t kMebibyte = 1 << 20;

/// A chunk in flight needs this many times its size: for its text, its index, and two copies of its encoded rows.
constexpr std::uint64_t kChunkOverhead = 6;

/// The pinned pool holds a chunk per worker and an eighth more for staging, within a quarter of the work budget.
GpuOptions make_gpu_options(const ExecutionResources& resources, std::uint64_t input_bytes,
                            const TuningOptions& tuning) {
  constexpr std::uint64_t kMinPinnedBytes = 64 << 10;
  const std::uint64_t worker_count =
      std::min<std::uint64_t>(2 * std::uint64_t{resources.thread_count}, GpuOptions::kMaxWorkers);
  const std::uint64_t chunk_bytes = std::min(worker_count * std::max(GpuOptions::kMaxChunkBytes, tuning.chunk_bytes),
                                             saturating_add(saturating_multiply(input_bytes, 2), 4 * kMebibyte));
  const std::uint64_t max_bytes = std::max(resources.get_work_budget() / 4, kMinPinnedBytes);
  return {.pinned_bytes = std::min(chunk_bytes + chunk_bytes / 8, max_bytes),
          .max_pinned_bytes = max_bytes,
          .general_path = tuning.general_path,
          .time_kernels = tuning.time_kernels};
}

/// Lowers the back end's preferred sizes until the items in flight fit the work budget.
void fit_sizes(ExecutionResources& resources, const TuningOptions& tuning) {
  Backend::Sizes& sizes = resources.sizes = resources.backend->get_sizes();
  const std::uint64_t budget = resources.get_work_budget();
  const std::uint64_t max_workers =
      resources.thread_count == 1 && resources.device == Device::Cpu ? 1 : 2 * std::uint64_t{resources.thread_count};
  sizes.workers = static_cast<std::uint32_t>(std::min({max_workers, resources.count_affordable_chunks(kMebibyte / 4),
                                                       sizes.workers == 0 ? max_workers : sizes.workers}));
  const std::uint64_t worker_budget = budget / sizes.workers;
  resources.memory_manager = std::make_shared<MemoryManager>(
      resources.spill_context, resources.get_shuffle_budget() + budget, std::max(worker_budget, kMebibyte));
  if (const std::optional<DeviceCounters> counters = resources.backend->get_device_counters())
    resources.pinned_reservation = resources.memory_manager->reserve_bytes(counters->pinned_bytes);

  const auto choose_size = [](std::uint64_t requested, std::uint64_t preferred, std::uint64_t max_size) {
    return requested != 0 ? requested : std::min(preferred, std::max<std::uint64_t>(max_size, 256));
  };
  resources.device_max_partition_bytes = sizes.max_partition_bytes;
  sizes.chunk_bytes = choose_size(tuning.chunk_bytes, sizes.chunk_bytes, worker_budget / kChunkOverhead);
  sizes.max_partition_bytes = choose_size(0, sizes.max_partition_bytes, worker_budget);
  sizes.partition_bytes = choose_size(tuning.partition_bytes, sizes.partition_bytes, sizes.max_partition_bytes / 4);
  sizes.output_batch_bytes = choose_size(tuning.window_bytes, sizes.output_batch_bytes, worker_budget / 4);
  if (tuning.window_bytes != 0) sizes.device_output_batch_bytes = tuning.window_bytes;
  if (tuning.card_bytes != 0) sizes.resident_bytes = std::min(sizes.resident_bytes, tuning.card_bytes);
}

}  // namespace

std::uint64_t ExecutionResources::count_affordable_chunks(std::uint64_t chunk_bytes) const {
  return std::max<std::uint64_t>(2, get_work_budget() / (kChunkOverhead * chunk_bytes));
}

std::shared_ptr<const ExecutionResources> make_execution_resources(Device device, std::uint32_t thread_count,
                                                                   std::uint64_t input_bytes,
                                                                   const std::shared_ptr<SpillContext>& spill_context,
                                                                   const TuningOptions& tuning) {
  TENON_ASSERT(device != Device::Auto);
  ExecutionResources resources{
      .spill_context = spill_context,
      .device = device,
      .thread_count = thread_count,
      .max_row_bytes = static_cast<std::uint32_t>(get_max_row_bytes(spill_context->memory_limit))};
  if (device == Device::Cpu) {
    resources.uses_slabs = resources.get_shuffle_budget() / thread_count >= 8 * SlabAllocator::kSlabBytes;
    resources.backend = make_cpu_backend(resources.uses_slabs, input_bytes, tuning.general_path);
  } else if (const GpuRuntime* runtime = find_gpu_runtime(device == Device::EmulatedGpu)) {
    resources.backend = runtime->make_backend(make_gpu_options(resources, input_bytes, tuning));
  } else {
    throw DeviceError("this build has no CUDA back end");
  }
  fit_sizes(resources, tuning);
  return std::make_shared<ExecutionResources>(std::move(resources));
}

Error make_gpu_error(const DeviceError& error) {
  return {Status::Failed, Message("the GPU cannot be used: {}; --device cpu gives the same result", error.what())
                              .with_suggested_option("--device")};
}

}  // namespace tenon
