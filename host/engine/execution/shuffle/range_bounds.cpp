#include "host/engine/execution/shuffle/range_bounds.hpp"

#include "host/engine/plan/constant_pool.hpp"

namespace tenon {
namespace {

using Key = KeySample::Key;

struct PartitionerArrays {
  RangePartitioner plan;
  StringPool pool;
  Buffer<PartitionerNode> nodes;
  Buffer<std::uint64_t> bounds;
  Buffer<std::uint32_t> targets;
};

/// Builds the partitioner's radix tree in one pass over the sample in key order, filling partitions up to a weight
/// quota.
class PartitionerBuilder {
 public:
  PartitionerBuilder(const char* text, double quota, PartitionerArrays& arrays)
      : text_(text), quota_(quota), arrays_(arrays) {}

  std::uint32_t partitions() const { return current_ + 1; }

  /// Adds the node for `keys`, which share their first `depth` bytes, and returns its index with the node bit set.
  std::uint32_t add_node(std::span<Key> keys, std::size_t depth) {
    const ByteSpan first = text_of(keys[0]);
    std::size_t shared = first.size;
    for (const Key& key : keys) shared = get_common_prefix_size(first.first(shared), text_of(key), depth);
    const auto index = static_cast<std::uint32_t>(arrays_.nodes.size());
    arrays_.nodes.push_back({});
    PartitionerNode node{.depth = static_cast<std::uint32_t>(depth),
                         .prefix = arrays_.pool.add(to_string_view(first.first(shared).subspan(depth))),
                         .below = current_};
    const Bounds bounds = shared == first.size ? Bounds{{0, isolate()}} : split(keys, shared);
    node.above = current_;
    node.bounds = {static_cast<std::uint32_t>(arrays_.bounds.size()), static_cast<std::uint32_t>(bounds.size())};
    for (const auto& [code, target] : bounds) arrays_.bounds.push_back(code), arrays_.targets.push_back(target);
    arrays_.nodes[index] = node;
    return index | RangePartitioner::kNodeBit;
  }

 private:
  using Bounds = std::vector<std::pair<std::uint64_t, std::uint32_t>>;

  ByteSpan text_of(const Key& key) const { return {text_ + key.begin, key.size}; }

  std::uint32_t isolate() {
    filled_ = 0;
    return (current_ += 2) - 1;
  }

  Bounds split(std::span<Key> keys, std::size_t depth) {
    for (Key& key : keys) key.code = get_key_prefix(text_of(key), depth);
    std::ranges::sort(keys, {}, &Key::code);
    Bounds bounds{{0, current_}};
    const auto bound = [&](std::uint64_t code, std::uint32_t target) {
      (bounds.back().first == code ? bounds.back() : bounds.emplace_back()) = {code, target};
    };
    for (std::size_t count = 0; !keys.empty(); keys = keys.subspan(count)) {
      const std::uint64_t code = keys[0].code;
      double weight = 0;
      for (count = 0; count < keys.size() && keys[count].code == code; ++count) weight += keys[count].weight;
      if (weight > 2 * quota_) {
        bound(code, keys[0].size <= depth + 8 ? isolate() : add_node(keys.first(count), depth + 8));
        if (code + 1 != 0) bound(code + 1, current_);
        continue;
      }
      if (filled_ >= quota_) {
        filled_ = 0;
        bound(code, ++current_);
      }
      filled_ += weight;
    }
    return bounds;
  }

  const char* text_;
  double quota_;
  PartitionerArrays& arrays_;
  std::uint32_t current_ = 0;
  double filled_ = 0;
};

}  // namespace

void KeySample::add(ByteSpan key, double weight) {
  keys_.push_back({text_.size(), static_cast<std::uint32_t>(key.size), weight});
  text_.resize(text_.size() + key.size);
  std::copy(key.begin(), key.end(), text_.end() - key.size);
  weight_ += weight;
}

ConstPtr<RangePartitioner> KeySample::build_partitioner(std::uint64_t partitions, std::uint32_t suffix) {
  const auto arrays = std::make_shared<PartitionerArrays>();
  PartitionerBuilder builder(text_.data(), weight_ / static_cast<double>(std::max<std::uint64_t>(partitions, 1)),
                             *arrays);
  if (partitions > 1 && text_.size() != 0) builder.add_node(keys_, 0);
  arrays->plan = {make_span(arrays->nodes), make_span(arrays->bounds), make_span(arrays->targets),
                  arrays->pool.text(),      builder.partitions(),      suffix};
  return alias_spec(arrays);
}

}  // namespace tenon
