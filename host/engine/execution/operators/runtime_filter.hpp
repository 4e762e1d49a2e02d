// Semi-join reduction, for an inner, semi or anti join that outputs few rows of its first input.
//
// The second input's keys are put in an exact hash set, and rows of the first that would give no output are dropped
// before the shuffle. An anti join then does not shuffle its second input at all. Memory: the keys and their set,
// within half of the build budget; if they need more, the stage runs without the filter.
#pragma once

#include <atomic>
#include <functional>

#include "host/engine/execution/stage_context.hpp"

namespace tenon {

class RuntimeFilter {
 public:
  /// Reads the second input's keys. Returns null if they do not fit, or if a sample shows that few rows would be
  /// dropped.
  static std::unique_ptr<RuntimeFilter> try_build(const StageContext& stage);

  RuntimeFilter(std::unique_ptr<SemiJoinFilter> keys, std::uint64_t memory_bytes, bool is_anti_join)
      : keys_(std::move(keys)), memory_bytes_(memory_bytes), is_anti_join_(is_anti_join) {}

  /// The number of inputs that must still be shuffled.
  std::uint32_t get_input_count() const { return is_anti_join_ ? 1 : 2; }
  std::uint64_t get_memory_bytes() const { return memory_bytes_; }

  /// As sample_input for the first input, without the rows that the filter drops. Returns the fraction that it kept.
  double sample_kept_rows(const StageContext& stage, std::uint64_t bytes, std::uint64_t rows_per_range,
                          const std::function<void(EncodedRow, double)>& callback) const;

  /// Filters the rows that `scanner` has just encoded. Thread-safe.
  void filter_rows(ChunkScanner& scanner) { dropped_count_ += keys_->filter_rows(scanner, !is_anti_join_); }

  /// Records the matches that the reduction will not see.
  void finish(StageContext& stage) const;

 private:
  std::unique_ptr<SemiJoinFilter> keys_;
  std::uint64_t memory_bytes_;
  bool is_anti_join_;
  std::atomic<std::uint64_t> dropped_count_ = 0;
};

}  // namespace tenon
