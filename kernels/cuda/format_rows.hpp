// Formats a batch of output rows, with one thread per row: find its source rows, aggregate them, measure,
// prefix sum, write.
// Memory: the text, and per row 12 bytes plus 24 for each source row.
#pragma once

#include "kernels/cuda/aggregate_tree.hpp"
#include "kernels/cuda/output_counts.hpp"

namespace tenon::TENON_CUDA_NAMESPACE {

/// A row index must fit in 64 bits together with an error's kind and column.
inline constexpr std::uint64_t kMaxBatchRows = std::uint64_t{1} << 23;

struct FormatRequest {
  OutputItems items;
  OutputProgram program;  // points to device memory
  TreeAggregator* aggregator;
  std::uint32_t max_source_rows;  // per output row
  bool copy_only;                 // true if every instruction copies stored fields unchanged
};

struct FormattedBatch {
  WriteResult written;
  DeviceArray<char> text;
  bool may_have_blank_rows;  // rows of only white space and delimiters, in a style that has quotes
};

/// Formats up to `rows` rows from `begin`, stopping before an error or after the row that reaches `bytes`. Waits for
/// their sizes, and leaves the writing kernel queued.
FormattedBatch format_row_batch(Stream& stream, const FormatRequest& request, std::uint64_t begin, std::uint64_t rows,
                                std::uint64_t bytes);

}  // namespace tenon::TENON_CUDA_NAMESPACE
