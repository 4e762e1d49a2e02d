// Encoded rows that stay in device memory between the scan and the sort.
#pragma once

#include "kernels/cuda/runtime/device_context.hpp"

namespace tenon::TENON_CUDA_NAMESPACE {

/// Rows have variable size, so the block stores each row's end offset to give threads random access.
struct DeviceRowBlock final : RowBlock {
  DeviceRowBlock(std::shared_ptr<DeviceContext> owner, Stream& stream)
      : context(std::move(owner)), bytes(stream), ends(stream) {}

  void copy_to_host(std::uint64_t offset, std::span<char> out) const override;

  std::shared_ptr<DeviceContext> context;
  DeviceArray<char> bytes;
  DeviceArray<std::uint64_t> ends;
};

/// Stores a pointer to each row of `slices`, which are of DeviceRowBlocks and hold `out.size` rows in all.
void list_encoded_rows(Stream& stream, std::span<const RowBlockSlice> slices, Span<EncodedRow> out);

/// Encoded rows in device memory, with random access.
struct DeviceRows {
  /// Takes the `row_count` rows of `source`, in any kind of block. Queues the upload of those that are not on this
  /// device.
  DeviceRows(const std::shared_ptr<DeviceContext>& context, Stream& stream, const std::vector<RowBlockSlice>& source,
             std::uint64_t row_count);

  std::vector<RowBlockSlice> slices;  // own the rows' bytes
  DeviceArray<EncodedRow> pointers;
};

}  // namespace tenon::TENON_CUDA_NAMESPACE
