// A sorted partition of at most two inputs, which is the common case. It stores no key runs.
//
// Memory: 8 bytes per row and 8 per key group, beyond the encoded rows.
#pragma once

#include "kernels/common/row_block.hpp"
#include "kernels/cpu/join/key_groups.hpp"

namespace tenon::cpu {

struct BinaryKeyGroups final : SortedPartition, std::enable_shared_from_this<BinaryKeyGroups> {
  struct Start {
    std::uint32_t row;
    std::uint32_t rights;  // 2 x the count of right rows before the group, plus 1 if its key is null
  };

  /// One key group: its left rows, followed by its right rows.
  struct Rows {
    const EncodedRow* first;
    std::uint64_t lefts;
    std::uint64_t rights;
    bool is_null;

    /// Returns the group in the generic form, using `runs` as its storage.
    KeyGroup to_key_group(std::array<KeyRun, 2>& runs) const {
      runs = {{{first, lefts, 0, is_null}, {first + lefts, rights, 1, is_null}}};
      return {runs.data() + (lefts == 0 ? 1 : 0), lefts != 0 && rights != 0 ? 2U : 1U};
    }
  };

  struct Arrays {
    Buffer<EncodedRow> rows;
    Buffer<Start> starts;
    std::shared_ptr<const void> owner;  // keeps alive any rows that are not in the slices
  };

  static std::shared_ptr<const BinaryKeyGroups> from_arrays(std::vector<RowBlockSlice> slices, Arrays arrays);

  std::size_t get_array_bytes() const { return rows.size * sizeof(EncodedRow) + starts.size * sizeof(Start); }

  /// Returns a copy whose arrays are in `block`. Requires that all rows are in its slices.
  std::shared_ptr<const BinaryKeyGroups> copy_to(const std::shared_ptr<HostRowBlock>& block) const;

  std::vector<RowBlockSlice> slices;
  std::shared_ptr<const void> owner;  // of the arrays, each of which is followed by kPadding bytes
  Span<const EncodedRow> rows;
  Span<const Start> starts;  // one per key group, then the end of the last

  std::size_t size() const { return starts.size - 1; }

  TENON_INLINE Rows operator[](std::size_t i) const {
    const Start start = starts[i];
    const Start end = starts[i + 1];
    const std::uint32_t rights = (end.rights >> 1) - (start.rights >> 1);
    return {rows.data + start.row, end.row - start.row - rights, rights, (start.rights & 1) != 0};
  }

  std::shared_ptr<const PartitionResult> reduce(const ConstPtr<ReduceSpec>& spec) const override;
};

}  // namespace tenon::cpu
