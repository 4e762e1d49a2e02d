// Stable sort of encoded rows by normalized key.
//
// Memory: 36 bytes per row during the sort, and 12 in its result.
#pragma once

#include "kernels/backend.hpp"

namespace tenon::cpu {

/// Lets a caller group sorted rows without reading them: the row's header flags, and whether its key differs from the
/// previous row's.
struct SortedRowFlags {
  std::uint16_t header_flags;
  std::uint16_t is_group_start;
};

struct SortedRows {
  std::vector<RowBlockSlice> slices;  // on the host
  Buffer<EncodedRow> rows;
  Buffer<SortedRowFlags> flags;
  std::uint32_t key_count = 0;
  std::uint32_t last_input = 0;
};

/// Sorts pointers to the `count` rows of `slices`, whose input indexes are in ascending order.
SortedRows sort_encoded_rows(std::vector<RowBlockSlice> slices, std::uint64_t count);

}  // namespace tenon::cpu
