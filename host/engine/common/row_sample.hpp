// A deterministic sample of a table's rows, encoded on the host.
#pragma once

#include <functional>

#include "host/engine/plan/stage_plan.hpp"

namespace tenon {

/// The mean size of a table's first rows.
std::uint64_t estimate_row_bytes(const Table& table);

class RowSample {
 public:
  /// Samples about `bytes` of `table`, or all of a smaller one, in ranges of about `rows_per_range` rows of
  /// `row_bytes`. The table must outlive the sample.
  RowSample(const Table& table, std::uint64_t row_bytes, std::uint64_t bytes, std::uint64_t rows_per_range);

  /// The sampled fraction of the table's bytes.
  double get_fraction() const { return fraction_; }

  /// Encodes the sample as input `index` of `stage`, and calls `callback` with each row. Rows that are filtered out or
  /// invalid are skipped.
  void for_each_row(const StagePlan& stage, std::uint32_t index, const std::function<void(EncodedRow)>& callback) const;

 private:
  struct SampleRange {
    TextSample sample;  // a long range's text is not held, and is read again for each use
    std::uint64_t size;
  };

  const Table* table_;
  std::vector<SampleRange> ranges_;
  double fraction_ = 1;
};

}  // namespace tenon
