// The entry points of the CPU back end.
#pragma once

#include "kernels/backend.hpp"

namespace tenon::cpu {

struct Options {
  bool use_slabs = false;     // each scanner may hold SlabAllocator::kSlabBytes of unused memory in return for speed
  bool general_path = false;  // turns the fast paths off, so that tests can compare them with the generic code
};

inline constexpr BackendCapabilities kCapabilities{
    .broadcast_join = true, .join_pipeline = true, .semi_join_filter = true, .partial_aggregate = true};

std::unique_ptr<Backend> make_backend(const Options& options, std::uint64_t input_bytes);
std::unique_ptr<HostScanner> make_chunk_scanner(const Options& options);

/// Returns the `row_count` rows of `slice`, which is in host memory, stably sorted by key.
Buffer<EncodedRow> sort_host_rows(const RowBlockSlice& slice, std::uint64_t row_count);

std::shared_ptr<const SortedPartition> make_host_partition(HostKeyGroup group);

}  // namespace tenon::cpu
