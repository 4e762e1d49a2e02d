// Sorts a partition by key: a radix sort on eight bytes of each key, repeated on later bytes for the rows that tie.
// Memory: up to 56 bytes per row.
#pragma once

#include "kernels/cuda/row_block.hpp"

namespace tenon::TENON_CUDA_NAMESPACE {

/// Sorts the row pointers in the device array `rows` stably by key. The rows' bytes are not moved.
void sort_encoded_rows(Stream& stream, Span<EncodedRow> rows);

}  // namespace tenon::TENON_CUDA_NAMESPACE
