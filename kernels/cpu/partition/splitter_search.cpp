#include "kernels/cpu/partition/splitter_search.hpp"

#include "kernels/common/row_block.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/cpu/partition/splitter_search.cpp"
#include <hwy/foreach_target.h>
#include "kernels/cpu/simd/byte_mask-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace tenon::cpu::HWY_NAMESPACE {

constexpr std::size_t kBatchRows = 128;
constexpr std::size_t kPrefetchDistance = 2048;
constexpr std::uint64_t kMaxPrefix = ~std::uint64_t{0};

/// Returns the index of the last of `kBounds` ascending bounds that is <= `key_prefix`. Requires that the first is.
template <std::uint32_t kBounds>
HWY_INLINE std::uint32_t find_last_bound(const std::uint64_t* bounds, std::uint64_t key_prefix) {
  const hn::CappedTag<std::uint64_t, kBounds> tag;
  std::size_t above = 0;
#pragma GCC unroll 4
  for (std::size_t position = 0; position < kBounds; position += hn::Lanes(tag))
    above += hn::CountTrue(tag, hn::Lt(hn::Set(tag, key_prefix), hn::LoadU(tag, bounds + position)));
  return kBounds - 1 - static_cast<std::uint32_t>(above);
}

/// Descends one level of a splitter tree.
HWY_INLINE std::uint32_t descend(const SplitterTrees::Node* level, std::uint32_t index, std::uint64_t key_prefix) {
  return index * SplitterTrees::kFanOut +
         find_last_bound<SplitterTrees::kFanOut>(level[index].bounds.data(), key_prefix);
}

/// Finds the partitions of a batch of rows, one step at a time for the whole batch, so that their loads overlap. A key
/// that lacks a node's common prefix, or whose next bytes equal kMaxPrefix, goes to RangePartitioner's scalar search.
class BatchPartitionFinder {
 public:
  BatchPartitionFinder(const RangePartitioner& partitioner, const SplitterTrees& trees, const SplitterRadixTable& table)
      : partitioner_(partitioner), trees_(trees), table_(table) {}

  /// Stores `count` rows, starting at `encoded_row`, in `rows`, with their `partitions`. Returns the row after them.
  HWY_INLINE EncodedRow find_partitions(EncodedRow encoded_row, EncodedRow* rows, std::size_t count,
                                        std::uint32_t* partitions) {
    const PartitionerNode root = partitioner_.nodes[0];
    const ByteSpan prefix = partitioner_.text[root.prefix];
    const std::uint32_t suffix_bytes = partitioner_.suffix_bytes;
    const auto load_prefixes = [&](const auto& get_prefix) HWY_ATTR {
      for (std::size_t i = 0; i < count; ++i, encoded_row.data += encoded_row.size()) {
        rows[i] = encoded_row;
        prefetch_at_offset(encoded_row.data, kPrefetchDistance);
        key_prefixes_[i] = get_prefix(encoded_row.get_match_key(suffix_bytes));
      }
    };
    if (prefix.size == 0) {
      load_prefixes([](ByteSpan key) HWY_ATTR { return get_key_prefix(key, 0); });
    } else if (prefix.size == 1) {
      load_prefixes([first = prefix[0]](ByteSpan key)
                        HWY_ATTR { return HWY_LIKELY(key[0] == first) ? get_key_prefix(key, 1) : kMaxPrefix; });
    } else {
      load_prefixes([&](ByteSpan key) HWY_ATTR { return get_node_prefix(root, prefix.data, key); });
    }
    table_.first_bounds.empty() ? search_tree(count, partitions) : search_table(count, partitions);
    const std::uint32_t* targets = &partitioner_.targets[root.bounds.begin];
    std::uint32_t all = 0;
    for (std::size_t i = 0; i < count; ++i) {
      partitions[i] = HWY_LIKELY(key_prefixes_[i] != kMaxPrefix) ? targets[partitions[i]]
                                                                 : partitioner_.find_partition(rows[i].get_key());
      all |= partitions[i];
    }
    std::size_t pending_count = 0;
    for (std::size_t i = 0; all >= RangePartitioner::kNodeBit && i < count; ++i) {
      pending_rows_[pending_count] = static_cast<std::uint32_t>(i);
      pending_count += partitions[i] / RangePartitioner::kNodeBit;
    }
    while (pending_count != 0) pending_count = descend_pending_rows(rows, pending_count, partitions);
    return encoded_row;
  }

 private:
  HWY_INLINE static std::uint64_t get_node_prefix(const PartitionerNode& node, const char* prefix, ByteSpan key) {
    const std::size_t depth = std::size_t{node.depth} + node.prefix.size;
    const bool leaves = depth > key.size || has_difference(key.data + node.depth, prefix, node.prefix.size);
    return leaves ? kMaxPrefix : get_key_prefix(key, depth);
  }

  HWY_INLINE void search_table(std::size_t count, std::uint32_t* indexes) const {
    for (std::size_t i = 0; i < count; ++i) indexes[i] = table_.first_bounds[table_.get_slot_index(key_prefixes_[i])];
    const std::uint64_t* bounds = table_.bounds.data();
    for (std::size_t i = 0; i < count; ++i)
      indexes[i] += find_last_bound<SplitterRadixTable::kWindow>(bounds + indexes[i], key_prefixes_[i]);
  }

  /// kMaxPrefix is lowered by one, since it would pass the padding bounds of a level and index outside the next.
  HWY_INLINE void search_tree(std::size_t count, std::uint32_t* indexes) const {
    const SplitterTrees::Tree tree = trees_.trees[0];
    const SplitterTrees::Node* nodes = &trees_.nodes[tree.levels[0]];
    for (std::size_t i = 0; i < count; ++i) indexes[i] = descend(nodes, 0, min_value(key_prefixes_[i], kMaxPrefix - 1));
    for (std::uint32_t level = 1; level < tree.height; ++level) {
      nodes = &trees_.nodes[tree.levels[level]];
      for (std::size_t i = 0; i < count; ++i)
        indexes[i] = descend(nodes, indexes[i], min_value(key_prefixes_[i], kMaxPrefix - 1));
    }
  }

  /// Moves each of the `count` pending rows down one node. Returns how many are still pending.
  std::size_t descend_pending_rows(const EncodedRow* rows, std::size_t count, std::uint32_t* partitions) {
    for (std::size_t i = 0; i < count; ++i) {
      const PartitionerNode& node = partitioner_.nodes[partitions[pending_rows_[i]] & ~RangePartitioner::kNodeBit];
      key_prefixes_[i] = get_node_prefix(node, partitioner_.text.data + node.prefix.begin,
                                         rows[pending_rows_[i]].get_match_key(partitioner_.suffix_bytes));
    }
    std::size_t pending_count = 0;
    for (std::size_t i = 0; i < count; ++i) {
      const std::uint32_t row = pending_rows_[i];
      const std::uint32_t node = partitions[row] & ~RangePartitioner::kNodeBit;
      if (HWY_UNLIKELY(key_prefixes_[i] == kMaxPrefix)) {
        partitions[row] =
            partitioner_.resolve_target(partitions[row], rows[row].get_match_key(partitioner_.suffix_bytes));
        continue;
      }
      const SplitterTrees::Tree& tree = trees_.trees[node];
      std::uint32_t index = 0;
      for (std::uint32_t level = 0; level < tree.height; ++level)
        index = descend(&trees_.nodes[tree.levels[level]], index, key_prefixes_[i]);
      partitions[row] = partitioner_.targets[partitioner_.nodes[node].bounds.begin + index];
      pending_rows_[pending_count] = row;
      pending_count += partitions[row] / RangePartitioner::kNodeBit;
    }
    return pending_count;
  }

  const RangePartitioner& partitioner_;
  const SplitterTrees& trees_;
  const SplitterRadixTable& table_;
  std::array<std::uint64_t, kBatchRows> key_prefixes_;
  std::array<std::uint32_t, kBatchRows> pending_rows_;
};

void find_batch_partitions(const RangePartitioner& partitioner, const SplitterTrees& trees,
                           const SplitterRadixTable& table, EncodedRow encoded_row, std::size_t count, EncodedRow* rows,
                           std::uint32_t* partitions) {
  BatchPartitionFinder finder(partitioner, trees, table);
  for (std::size_t begin = 0; begin < count; begin += kBatchRows) {
    encoded_row =
        finder.find_partitions(encoded_row, rows + begin, min_value(kBatchRows, count - begin), partitions + begin);
  }
}

}  // namespace tenon::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tenon::cpu {

HWY_EXPORT(find_batch_partitions);

SplitterTrees::SplitterTrees(const RangePartitioner& partitioner) {
  for (const PartitionerNode& node : partitioner.nodes) {
    std::uint64_t stride = 1;
    Tree& tree = trees.emplace_back();
    while (stride * kFanOut < node.bounds.size) stride *= kFanOut;
    for (; stride != 0; stride /= kFanOut) {
      tree.levels[tree.height++] = static_cast<std::uint32_t>(nodes.size());
      for (std::uint64_t i = 0; i < node.bounds.size;) {
        for (std::uint64_t& bound : nodes.emplace_back().bounds) {
          bound = i < node.bounds.size ? partitioner.bounds[node.bounds.begin + i] : ~std::uint64_t{0};
          i += stride;
        }
      }
    }
  }
}

SplitterRadixTable::SplitterRadixTable(const RangePartitioner& partitioner) {
  const Span<const std::uint64_t> root_bounds =
      partitioner.nodes.empty() ? partitioner.bounds : partitioner.bounds[partitioner.nodes[0].bounds];
  if (root_bounds.size <= SplitterTrees::kFanOut || root_bounds.size > 0xFFFF) return;
  min_bound = root_bounds[1];
  shift = 64 - min_value(count_leading_zeros(root_bounds.end()[-1] - min_bound) + kBits, 64U);
  first_bounds.resize((1 << kBits) + 1);
  for (std::size_t slot = 0, next = 1; slot < first_bounds.size(); ++slot) {
    first_bounds[slot] = static_cast<std::uint16_t>(next - 1);
    while (next < root_bounds.size && get_slot_index(root_bounds[next]) == slot) ++next;
    if (next - first_bounds[slot] > kWindow) {
      first_bounds.clear();
      return;
    }
  }
  bounds.assign(root_bounds.begin(), root_bounds.end());
  bounds.resize(root_bounds.size + kWindow, ~std::uint64_t{0});
}

void find_row_partitions(const RangePartitioner& partitioner, const SplitterTrees& trees,
                         const SplitterRadixTable& table, EncodedRow first, std::uint64_t count, EncodedRow* rows,
                         std::uint32_t* partitions) {
  HWY_DYNAMIC_DISPATCH(find_batch_partitions)(partitioner, trees, table, first, count, rows, partitions);
}

}  // namespace tenon::cpu
#endif
