// Chooses range partition bounds of about equal weight from a sample of keys.
#pragma once

#include "kernels/backend.hpp"

namespace tenon {

class KeySample {
 public:
  void add(ByteSpan key, double weight);
  double get_weight() const { return weight_; }
  std::uint64_t bytes() const { return text_.size(); }

  /// Builds about `partitions` partitions. With 8 or more, the minimum and maximum key are in different partitions if
  /// they differ. A key that weighs more than two partitions gets its own.
  ConstPtr<RangePartitioner> build_partitioner(std::uint64_t partitions, std::uint32_t suffix);

  struct Key {
    std::uint64_t begin;
    std::uint32_t size;
    double weight;
    std::uint64_t code;
  };

 private:
  Buffer<char> text_;
  std::vector<Key> keys_;
  double weight_ = 0;
};

}  // namespace tenon
