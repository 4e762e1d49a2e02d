// The encoded rows that each output row of a batch is made from.
#pragma once

#include "kernels/core/join/key_group.hpp"
#include "kernels/cuda/runtime/cuda_utils.hpp"

namespace tenon::TENON_CUDA_NAMESPACE {

/// The source rows of one output row, by ascending input. They are stored column-major, so that adjacent threads'
/// accesses coalesce.
struct SourceRows {
  KeyRun* first;
  std::uint64_t stride;
  std::uint32_t count;

  TENON_INLINE KeyRun& operator[](std::uint32_t i) const { return first[i * stride]; }
  TENON_INLINE KeyRun any() const { return *first; }

  TENON_INLINE KeyRun of(std::uint32_t input) const {
    for (std::uint32_t begin = 0, end = count; begin < end;) {
      const std::uint32_t middle = (begin + end) / 2;
      const KeyRun& run = (*this)[middle];
      if (run.input == input) return run;
      if (run.input < input) {
        begin = middle + 1;
      } else {
        end = middle;
      }
    }
    return {nullptr, 0, input, false};
  }
};

struct SourceRowTable {
  KeyRun* runs;
  std::uint32_t* counts;
  std::uint64_t rows;

  TENON_INLINE SourceRows operator[](std::uint64_t row) const { return {runs + row, rows, counts[row]}; }
};

}  // namespace tenon::TENON_CUDA_NAMESPACE
