#include "host/engine/backend_factory.hpp"

#include "kernels/cpu/backend.hpp"

namespace tenon {

std::unique_ptr<Backend> make_cpu_backend(bool use_slabs, std::uint64_t input_bytes, bool general_path) {
  return cpu::make_backend({.use_slabs = use_slabs, .general_path = general_path}, input_bytes);
}

BackendCapabilities get_cpu_capabilities() { return cpu::kCapabilities; }

const GpuRuntime* find_gpu_runtime(bool is_emulated) {
#ifdef TENON_HAS_CUDA
  if (!is_emulated) return &get_gpu_runtime();
#endif
  return is_emulated ? emulated_gpu_runtime : nullptr;
}

std::unique_ptr<HostScanner> make_host_scanner(bool use_slabs) {
  return cpu::make_chunk_scanner({.use_slabs = use_slabs});
}

Buffer<EncodedRow> sort_host_rows(const RowBlockSlice& slice, std::uint64_t row_count) {
  return cpu::sort_host_rows(slice, row_count);
}

std::shared_ptr<const SortedPartition> make_host_partition(HostKeyGroup group) {
  return cpu::make_host_partition(std::move(group));
}

}  // namespace tenon
