// The CPU's SemiJoinFilter: looks up each probe row in a BuildHashTable, and compacts the chunk to the rows that pass.
//
// Memory: the encoded build rows plus at most kRowOverheadBytes per row.
#pragma once

#include "kernels/cpu/join/build_hash_table.hpp"

namespace tenon::cpu {

class HashSemiJoinFilter final : public SemiJoinFilter {
 public:
  explicit HashSemiJoinFilter(BuildHashTable table) : table_(std::move(table)) {}

  std::uint64_t filter_rows(ChunkScanner& scanner, bool keep_matches) override;
  std::vector<bool> contains_keys(ByteSpan rows, std::uint64_t row_count) const override;
  std::uint64_t count_matched_build_rows(const ParallelFor& parallel_for) const override {
    return table_.count_matches(true, parallel_for);
  }

 private:
  BuildHashTable table_;
};

}  // namespace tenon::cpu
