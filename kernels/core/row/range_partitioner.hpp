// Maps a normalized key to its range partition through a trie. Each node skips a common prefix and then does a binary
// search on the next eight key bytes. Memory: 12 bytes per bound, plus the nodes and their prefixes.
#pragma once

#include "kernels/core/row/normalized_key.hpp"

namespace tenon {

struct PartitionerNode {
  std::uint32_t depth = 0;  // key bytes consumed by the node's ancestors
  OffsetRange prefix;       // the following bytes, common to all sampled keys under this node
  OffsetRange bounds;       // the minimum search prefix of each target; the first is 0
  std::uint32_t below = 0;  // the partitions of keys that sort below and above the prefix
  std::uint32_t above = 0;
};

/// Monotonic: a greater key never maps to an earlier partition. Without nodes there is one partition.
struct RangePartitioner {
  static constexpr std::uint32_t kNodeBit = 0x80000000;

  Span<const PartitionerNode> nodes;
  Span<const std::uint64_t> bounds;
  Span<const std::uint32_t> targets;  // parallel to `bounds`: a partition, or kNodeBit and a child node index
  ByteSpan text;
  std::uint32_t partition_count = 1;
  std::uint32_t suffix_bytes = 0;  // trailing key bytes that are ignored

  template <class Visitor>
  void visit_spans(Visitor&& visit) {
    visit(nodes), visit(bounds), visit(targets), visit(text);
  }

  /// Returns -1 or 1 if `key` sorts below or above the node's prefix, or 0 if it has the prefix.
  TENON_INLINE int compare_prefix(const PartitionerNode& node, ByteSpan key) const {
    const ByteSpan prefix = text[node.prefix];
    const ByteSpan rest = key.subspan(min_value<std::size_t>(node.depth, key.size));
    const std::size_t same = get_common_prefix_size(rest, prefix, 0);
    if (same == prefix.size) return 0;
    return same == rest.size || to_byte(rest[same]) < to_byte(prefix[same]) ? -1 : 1;
  }

  TENON_INLINE static std::uint64_t get_search_prefix(const PartitionerNode& node, ByteSpan key) {
    return get_key_prefix(key, std::size_t{node.depth} + node.prefix.size);
  }

  /// Descends from `target` to the key's partition.
  TENON_INLINE std::uint32_t resolve_target(std::uint32_t target, ByteSpan key) const {
    while ((target & kNodeBit) != 0) {
      const PartitionerNode& node = nodes[target & ~kNodeBit];
      if (const int side = compare_prefix(node, key); side != 0) return side < 0 ? node.below : node.above;
      target = targets[node.bounds.begin + find_upper_bound(bounds[node.bounds], get_search_prefix(node, key)) - 1];
    }
    return target;
  }

  TENON_INLINE std::uint32_t find_partition(ByteSpan key) const {
    return nodes.empty() ? 0 : resolve_target(kNodeBit, key.first(key.size - suffix_bytes));
  }
};

}  // namespace tenon
