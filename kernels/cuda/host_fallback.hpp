// Host fallback for rows whose keys or filtered fields need normalization. All other rows are encoded on the device.
#pragma once

#include "kernels/backend.hpp"
#include "kernels/cuda/runtime/cuda_utils.hpp"

namespace tenon::TENON_CUDA_NAMESPACE {

/// A row that is rejected or must be encoded on the host.
struct ListedRow {
  FlaggedRow flagged;
  std::uint64_t row;
};

struct HostEncodedRows {
  struct RowOffset {
    std::uint64_t row;
    std::uint64_t offset;  // in `bytes`
  };
  std::vector<RowOffset> offsets;
  Buffer<char> bytes;
  std::uint64_t dropped_count = 0;  // rows that the device kept because it could not evaluate a filter
};

/// Validates and encodes the listed rows that have kNeedsHost, and adds their issues, which the device omitted, to
/// `diagnostics`.
HostEncodedRows encode_rows_on_host(const ScanSpec& spec, ByteSpan text, std::span<const ListedRow> rows,
                                    ChunkDiagnostics& diagnostics);

}  // namespace tenon::TENON_CUDA_NAMESPACE
