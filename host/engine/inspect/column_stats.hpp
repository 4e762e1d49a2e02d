// Hashes of a sample's fields, and estimates of the whole column from them.
#pragma once

#include <memory>

#include "host/engine/inspect/sorted_search.hpp"
#include "host/engine/job.hpp"
#include "host/engine/plan/constant_pool.hpp"
#include "kernels/common/format_inference.hpp"

namespace tenon::inspection {

/// Hashes the fields of one input with the key encoder, under the specs that the binder gives its columns as keys.
class FieldHasher {
 public:
  /// `formats` has one element per column.
  FieldHasher(const Job& job, std::size_t input, std::span<const InferredFormat> formats);

  /// Returns a hash per row: 0 for null, else odd.
  std::vector<std::uint64_t> hash_column(const Rows& rows, std::size_t column) const;

  /// True if no option makes different spellings equal.
  bool is_verbatim() const { return is_verbatim_; }

 private:
  std::vector<KeyColumnSpec> specs_;
  StringPool pool_;
  ByteSpan constants_;  // in pool_
  bool is_verbatim_ = false;
};

/// The hash of a key with one more column; 0 if either part is null.
inline std::uint64_t combine_hashes(std::uint64_t prefix, std::uint64_t next) {
  constexpr std::uint64_t kOddMultiplier = 0x9E3779B97F4A7C15;
  return prefix == 0 || next == 0 ? 0 : (prefix * kOddMultiplier + next) | 1;
}

/// Statistics of a column, or of the tuples of several.
struct ColumnStats {
  std::vector<std::uint64_t> row_hashes;
  std::vector<std::uint64_t> distinct;    // the non-null hashes, ascending
  std::vector<std::uint32_t> row_counts;  // per distinct hash
  std::size_t non_null_count = 0;
  double sample_fraction = 1;  // of the input's rows
  double uniqueness = 0;       // distinct values per non-null row, in the whole input
  double coverage = 1;         // the fraction of the input's distinct values that the sample has

  bool has_duplicates() const { return distinct.size() < non_null_count; }
};

std::shared_ptr<const ColumnStats> compute_hash_stats(std::vector<std::uint64_t> row_hashes, double sample_fraction);

}  // namespace tenon::inspection
