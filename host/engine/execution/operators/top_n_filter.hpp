// Drops rows that cannot be among the first N of a sort.
//
// The threads share a heap of the N smallest keys so far, cut to 256 bytes, and drop rows whose key is above its top.
// Which rows are dropped depends on timing, but the sorted result does not. Memory: the heap, and the surviving rows of
// a chunk. The filter turns itself off if most rows survive, as when they tie or arrive in descending order.
#pragma once

#include <atomic>
#include <mutex>

#include "kernels/backend.hpp"

namespace tenon {

/// Thread-safe.
class TopNFilter {
 public:
  explicit TopNFilter(std::uint64_t row_limit) : row_limit_(row_limit) {}

  /// Replaces `slice`, which has `row_count` rows in host memory, by the rows that survive.
  void prune_rows(RowBlockSlice& slice, std::uint64_t& row_count);

 private:
  /// Requires the lock.
  std::string get_threshold() const;

  static constexpr std::uint64_t kTrialRowCount = 1 << 15;
  static constexpr std::size_t kMaxKeyBytes = 256;

  const std::uint64_t row_limit_;
  std::atomic<std::uint64_t> seen_count_ = 0;
  std::atomic<std::uint64_t> kept_count_ = 0;
  std::mutex mutex_;
  std::vector<std::string> smallest_keys_;  // a max-heap
};

}  // namespace tenon
