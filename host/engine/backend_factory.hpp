// The only part of the engine that names a back end. All else uses the interfaces of kernels/backend.hpp.
#pragma once

#include "kernels/backend.hpp"

namespace tenon {

/// With `use_slabs`, each scanner may hold up to SlabAllocator::kSlabBytes of unused memory in return for speed.
/// `general_path` is TuningOptions::general_path.
std::unique_ptr<Backend> make_cpu_backend(bool use_slabs, std::uint64_t input_bytes, bool general_path = false);
BackendCapabilities get_cpu_capabilities();

/// Returns the entry points of the CUDA back end or, with `is_emulated`, of its build for the host. Null if it is not
/// linked.
const GpuRuntime* find_gpu_runtime(bool is_emulated);

// These run on the host, whatever the job's device.

std::unique_ptr<HostScanner> make_host_scanner(bool use_slabs = false);

/// Returns the `row_count` rows of `slice`, which is in host memory, stably sorted by key.
Buffer<EncodedRow> sort_host_rows(const RowBlockSlice& slice, std::uint64_t row_count);

/// Returns a sorted partition whose only key group is `group`.
std::shared_ptr<const SortedPartition> make_host_partition(HostKeyGroup group);

}  // namespace tenon
