// SIMD search of a RangePartitioner's bounds, for many rows at a time. It gives the same partitions as the scalar
// search.
#pragma once

#include "kernels/backend.hpp"

namespace tenon::cpu {

/// The bounds as 16-way search trees. A node is searched with a few vector comparisons.
struct SplitterTrees {
  static constexpr std::uint32_t kFanOut = 16;

  struct Tree {
    std::uint32_t height = 0;
    std::array<std::uint32_t, 8> levels{};  // each level's first index in `nodes`, from the root down
  };

  explicit SplitterTrees(const RangePartitioner& partitioner = {});

  /// Aligned so that no vector load crosses a cache line.
  struct alignas(64) Node {
    std::array<std::uint64_t, kFanOut> bounds;
  };

  std::vector<Tree> trees;  // one per node of the partitioner
  std::vector<Node> nodes;  // each level has every 16th bound of the next, and is padded with the maximum value
};

/// A radix table for the root node, built if its bounds are evenly spread. The leading bits of a key prefix select a
/// window of kWindow bounds to compare it with.
struct SplitterRadixTable {
  static constexpr std::uint32_t kBits = 14;
  static constexpr std::uint32_t kWindow = 8;

  explicit SplitterRadixTable(const RangePartitioner& partitioner = {});

  TENON_INLINE std::uint64_t get_slot_index(std::uint64_t key_prefix) const {
    return min_value((max_value(key_prefix, min_bound) - min_bound) >> shift, std::uint64_t{1} << kBits);
  }

  std::vector<std::uint16_t>
      first_bounds;                   // per slot, the index of a bound <= its prefixes; empty if there is no table
  std::vector<std::uint64_t> bounds;  // followed by kWindow maximum values
  std::uint64_t min_bound = 0;
  unsigned shift = 0;
};

/// Stores `count` consecutive rows, starting at `first`, in `rows`, with their `partitions`. Requires a partitioner
/// that has nodes.
void find_row_partitions(const RangePartitioner& partitioner, const SplitterTrees& trees,
                         const SplitterRadixTable& table, EncodedRow first, std::uint64_t count, EncodedRow* rows,
                         std::uint32_t* partitions);

}  // namespace tenon::cpu
