// Estimates of a table's rows and keys, from a sample.
#pragma once

#include "host/engine/plan/stage_plan.hpp"

namespace tenon {

struct KeyEstimate {
  double row_count = 0;  // of the rows that pass the filters
  double key_count = 0;
  double row_bytes = 0;  // the mean size of an encoded row
  double key_bytes = 0;
};

/// For input `index` of `stage`, which scans `table`. Samples about four times the square root of its row count.
KeyEstimate estimate_keys(const Table& table, const StagePlan& stage, std::uint32_t index);

}  // namespace tenon
