// The CUDA back end. Each engine thread uses its own stream, so that file I/O, transfers and kernels of different
// threads overlap.
#include "kernels/backend.hpp"

#include "kernels/cuda/broadcast_join.hpp"
#include "kernels/cuda/chunk_scanner.hpp"
#include "kernels/cuda/emulated.hpp"
#include "kernels/cuda/key_groups.hpp"
#include "kernels/cuda/partial_aggregator.hpp"
#include "kernels/cuda/semi_join_filter.hpp"

namespace tenon::TENON_CUDA_NAMESPACE {
namespace {

class GpuBackend final : public Backend {
 public:
  explicit GpuBackend(const GpuOptions& options) : context_(DeviceContext::acquire(options)) {}

  Sizes get_sizes() const override { return context_->get_sizes(); }

  std::unique_ptr<ChunkScanner> make_scanner() override {
    const DeviceScope scope;
    return std::make_unique<GpuChunkScanner>(context_);
  }

  std::shared_ptr<const SortedPartition> sort(std::vector<RowBlockSlice> slices, std::uint64_t rows,
                                              std::uint32_t suffix_bytes) override {
    const ProfileRange range("sort");
    ScopedStreamLease lease(*context_);
    return std::make_shared<KeyGroups>(context_, lease.get_stream(), slices, rows, suffix_bytes);
  }

  std::unique_ptr<BroadcastJoin> make_broadcast_join(BuildRows rows, bool counts_every_match) override {
    return make_gpu_broadcast_join(context_, rows, counts_every_match);
  }

  std::unique_ptr<SemiJoinFilter> make_semi_join_filter(BuildRows rows, bool match_nulls,
                                                        const ParallelFor& /*parallel_for*/) override {
    return make_gpu_semi_join_filter(context_, rows, match_nulls);
  }

  std::unique_ptr<PartialAggregator> make_partial_aggregator(const PartialAggregateOptions& options) override {
    return make_gpu_partial_aggregator(context_, options);
  }

#ifndef TENON_EMULATED
  std::optional<double> get_kernel_seconds() const override { return context_->get_kernel_seconds(); }
#endif
  std::optional<DeviceCounters> get_device_counters() const override { return context_->get_counters(); }

 private:
  std::shared_ptr<DeviceContext> context_;
};

std::unique_ptr<Backend> make_backend(const GpuOptions& options) {
  const ProfileRange range("start");
  return std::make_unique<GpuBackend>(options);
}

constexpr GpuRuntime kRuntime{DeviceContext::start_context,
                              DeviceContext::is_context_started,
                              make_backend,
                              {.broadcast_join = true, .semi_join_filter = true, .partial_aggregate = true}};

}  // namespace
}  // namespace tenon::TENON_CUDA_NAMESPACE

#ifdef TENON_EMULATED
void tenon::register_emulated_gpu(std::size_t device_bytes) {
  emulated::set_device_bytes(device_bytes);
  emulated_gpu_runtime = &emulated::kRuntime;
}
#else
const tenon::GpuRuntime& tenon::get_gpu_runtime() { return gpu::kRuntime; }
#endif
