#include "kernels/cuda/runtime/device_context.hpp"

#include <algorithm>
#include <future>
#include <string>

namespace tenon::TENON_CUDA_NAMESPACE {
namespace {

constexpr int kMinComputeCapability = 75;
constexpr std::size_t kMaxCachedUploads = 64;
constexpr std::uint64_t kMiB = std::uint64_t{1} << 20;

/// An idle context keeps slabs of at most this fraction of the device's memory.
constexpr std::uint64_t kIdleMemoryDivisor = 16;

std::atomic<bool> context_started = false;

/// Never destroyed: at exit the CUDA runtime may already be gone, and the driver frees everything faster.
std::atomic<DeviceContext*> idle_context = nullptr;

int get_attribute(cudaDeviceAttr which) {
  int value = 0;
  TENON_CHECK(cudaDeviceGetAttribute, &value, which, kDevice);
  return value;
}

std::uint64_t get_free_device_bytes() {
  std::size_t free = 0;
  std::size_t total = 0;
  TENON_CHECK(cudaMemGetInfo, &free, &total);
  return free;
}

/// A quarter of the memory is for batches, and another quarter for their row offsets if rows are very short. The other
/// half is for the workers: each needs up to 64 times a chunk of one-byte rows, or twice a partition.
Backend::Sizes compute_sizes(std::uint64_t memory) {
  const auto workers =
      static_cast<std::uint32_t>(std::clamp<std::uint64_t>(memory / (512 * kMiB), 4, GpuOptions::kMaxWorkers));
  const std::uint64_t worker_bytes = memory / 2 / workers;
  const std::uint64_t chunk = std::clamp<std::uint64_t>(worker_bytes / 64, 4096, GpuOptions::kMaxChunkBytes);
  const std::uint64_t max_partition = std::clamp<std::uint64_t>(worker_bytes / 4, chunk, 1024 * kMiB);
  return {.chunk_bytes = chunk,
          .partition_bytes = std::min(max_partition / 4, 64 * kMiB),
          .max_partition_bytes = max_partition,
          .output_batch_bytes = std::min(chunk, 8 * kMiB),
          .device_output_batch_bytes = std::clamp(worker_bytes / 8, chunk, 256 * kMiB),
          .resident_bytes = memory / 4,
          .workers = workers};
}

}  // namespace

void DeviceContext::start_context() {
  int device_count = 0;
  TENON_CHECK(cudaGetDeviceCount, &device_count);
  if (device_count == 0) check_cuda_status(cudaErrorNoDevice, "cudaGetDeviceCount");
  const int major = get_attribute(cudaDevAttrComputeCapabilityMajor);
  const int minor = get_attribute(cudaDevAttrComputeCapabilityMinor);
  if (major * 10 + minor < kMinComputeCapability) {
    throw DeviceError("the GPU has compute capability " + std::to_string(major) + "." + std::to_string(minor) +
                      ", and 7.5 or later is needed");
  }
  TENON_CHECK(cudaInitDevice, kDevice, 0, 0);
  context_started = true;
}

bool DeviceContext::is_context_started() { return context_started; }

std::shared_ptr<DeviceContext> DeviceContext::acquire(const GpuOptions& options) {
  std::unique_ptr<DeviceContext, decltype(&recycle)> context(idle_context.exchange(nullptr), recycle);
  const std::uint64_t pinned_bytes = context && context->resources_.pinned ? context->resources_.pinned->size() : 0;
  std::future<std::unique_ptr<PinnedPool>> new_pool;
  if (pinned_bytes < options.pinned_bytes || pinned_bytes > options.max_pinned_bytes) {
    const std::launch policy = context_started ? std::launch::deferred : std::launch::async | std::launch::deferred;
    new_pool = std::async(policy, [size = options.pinned_bytes] { return std::make_unique<PinnedPool>(size); });
  }
  start_context();
  const DeviceScope scope;
  const std::uint64_t free_bytes = get_free_device_bytes();
  if (!context) context.reset(new DeviceContext(free_bytes));
  StreamResources& resources = context->resources_;
  resources.counters.reset();
  context->use_generic_path_ = options.general_path;
  context->sizes_ = compute_sizes(free_bytes + resources.heap.get_reserved_bytes());
  if (new_pool.valid()) {
    resources.pinned.reset();
    std::unique_ptr<PinnedPool> pool = new_pool.get();
    ++resources.counters.allocations;
    pool->pin();
    resources.pinned = std::move(pool);
  }
  if (options.time_kernels) resources.timer = std::make_unique<KernelTimer>();
  return context;
}

void DeviceContext::recycle(DeviceContext* context) noexcept {
  const DeviceScope scope(std::nothrow);
  context->cached_uploads_.clear();
  context->resources_.timer.reset();
  context->resources_.heap.trim(context->sizes_.resident_bytes * 4 / kIdleMemoryDivisor);
  delete idle_context.exchange(context);
}

std::optional<double> DeviceContext::get_kernel_seconds() const {
  return resources_.timer ? std::optional(resources_.timer->get_busy_seconds()) : std::nullopt;
}

std::shared_ptr<const void> DeviceContext::find_cached_upload(const void* address) {
  // A new spec may reuse the address of a destroyed one.
  cached_uploads_.remove_if([](const CachedUpload& upload_cached) { return upload_cached.host.expired(); });
  const auto found = std::ranges::find(cached_uploads_, address, &CachedUpload::address);
  return found == cached_uploads_.end() ? nullptr : found->device;
}

void DeviceContext::cache_upload(CachedUpload upload) {
  cached_uploads_.push_front(std::move(upload));
  if (cached_uploads_.size() > kMaxCachedUploads) cached_uploads_.pop_back();
}

StreamLease::StreamLease(DeviceContext& context) : context_(&context) {
  {
    const std::lock_guard lock(context.stream_mutex_);
    if (!context.idle_streams_.empty())
      leased_.splice(leased_.end(), context.idle_streams_, context.idle_streams_.begin());
  }
  if (leased_.empty()) leased_.emplace_back(context.resources_);
}

StreamLease::~StreamLease() {
  get_stream().drain();
  const std::lock_guard lock(context_->stream_mutex_);
  context_->idle_streams_.splice(context_->idle_streams_.begin(), leased_);
}

}  // namespace tenon::TENON_CUDA_NAMESPACE
