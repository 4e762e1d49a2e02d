// The columns of an input that may be part of a join key, with what key inference needs to know about each.
#pragma once

#include <memory>

#include "host/engine/inspect/input_sample.hpp"
#include "host/engine/inspect/name_affinity.hpp"

namespace tenon::inspection {

/// Indexes into InputSample::rows.
using RowIndexes = std::vector<std::uint32_t>;

struct CandidateColumn {
  const InputSample* sample = nullptr;
  std::size_t input = 0;
  std::size_t index = 0;
  std::shared_ptr<const ColumnStats> stats;
  std::shared_ptr<const RowIndexes> row_indexes;  // the rows behind `stats`; null for all rows of the sample
  ColumnName name;
  double key_likelihood = 1;           // from 0 to 1, by type, length and null fraction
  std::vector<std::int64_t> integers;  // the distinct sampled values, ascending; empty unless nearly all are integers
  double distinct_scale = 1;           // the input's distinct values per sampled one, within the sampled range
  double density = 0;                  // the probability that an unrelated value of its type and range is in it
  std::size_t min_length = 0;
  std::size_t max_length = 0;

  std::string_view get_field(std::size_t row) const {
    return trim_field(sample->rows[row_indexes ? (*row_indexes)[row] : row][index]);
  }
};

/// One side of a join key. The statistics are of the tuples, over the same rows for every column.
struct KeySide {
  std::vector<const CandidateColumn*> columns;
  std::shared_ptr<const ColumnStats> stats;
};

/// Returns, for each input, its most plausible key columns in table order. Their number is bounded, since every
/// column of one input is compared with every column of another.
std::vector<std::vector<CandidateColumn>> select_candidate_columns(const std::vector<InputSample>& samples,
                                                                   CancellationToken cancel);

inline KeySide make_key_side(const CandidateColumn& column) { return {{&column}, column.stats}; }

/// Returns `side` with `column` appended.
KeySide extend_key_side(const KeySide& side, const CandidateColumn& column);

}  // namespace tenon::inspection
