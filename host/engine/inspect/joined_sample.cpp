#include "host/engine/inspect/joined_sample.hpp"

#include <algorithm>
#include <numeric>

namespace tenon::inspection {

JoinedSample::JoinedSample(const InputSample& first) : is_complete_(first.sample_fraction == 1) {
  RowIndexes rows(first.rows.size());
  std::ranges::iota(rows, 0U);
  row_indexes_.push_back(std::make_shared<const RowIndexes>(std::move(rows)));
}

std::vector<std::uint64_t> JoinedSample::gather_hashes(const CandidateColumn& column) const {
  const std::vector<std::uint64_t>& source = column.sample->column_stats[column.index]->row_hashes;
  const RowIndexes& rows = *row_indexes_[column.input];
  std::vector<std::uint64_t> hashes(rows.size());
  std::ranges::transform(rows, hashes.begin(), [&](std::uint32_t row) { return source[row]; });
  return hashes;
}

CandidateColumn JoinedSample::gather_column(const CandidateColumn& column) const {
  constexpr double kUnknownFraction = 0.5;
  CandidateColumn gathered = column;
  gathered.row_indexes = row_indexes_[column.input];
  gathered.stats = compute_hash_stats(gather_hashes(column), is_complete_ ? 1 : kUnknownFraction);
  return gathered;
}

JoinedSample JoinedSample::join_input(const JoinKey& key) const {
  constexpr std::size_t kMaxJoinedRows = 200'000;
  std::vector<std::uint64_t> left_hashes = gather_hashes(*key.left.columns[0]);
  for (const CandidateColumn* column : std::span(key.left.columns).subspan(1)) {
    std::ranges::transform(left_hashes, gather_hashes(*column), left_hashes.begin(), combine_hashes);
  }
  const std::vector<std::uint64_t>& right_hashes = key.right.stats->row_hashes;
  RowIndexes by_hash(right_hashes.size());
  std::ranges::iota(by_hash, 0U);
  const auto get_hash = [&](std::uint32_t row) { return right_hashes[row]; };
  std::ranges::sort(by_hash, {}, get_hash);

  RowIndexes left_rows;
  RowIndexes right_rows;
  for (std::uint32_t row = 0; row < left_hashes.size() && left_rows.size() < kMaxJoinedRows; ++row) {
    if (left_hashes[row] == 0) continue;
    right_rows.append_range(std::ranges::equal_range(by_hash, left_hashes[row], {}, get_hash));
    left_rows.resize(right_rows.size(), row);
  }

  JoinedSample joined;
  joined.is_complete_ = is_complete_ && key.right.stats->sample_fraction == 1 && left_rows.size() < kMaxJoinedRows;
  for (const auto& source : row_indexes_) {
    RowIndexes rows(left_rows.size());
    std::ranges::transform(left_rows, rows.begin(), [&](std::uint32_t row) { return (*source)[row]; });
    joined.row_indexes_.push_back(std::make_shared<const RowIndexes>(std::move(rows)));
  }
  joined.row_indexes_.push_back(std::make_shared<const RowIndexes>(std::move(right_rows)));
  return joined;
}

}  // namespace tenon::inspection
