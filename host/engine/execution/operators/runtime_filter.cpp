#include "host/engine/execution/operators/runtime_filter.hpp"

#include <algorithm>

#include "host/engine/execution/operators/scan_source.hpp"
#include "host/engine/execution/operators/streaming_stage.hpp"
#include "kernels/common/row_block.hpp"

namespace tenon {
namespace {

/// Returns nothing if the keys exceed `budget`, or if the input has an invalid row: one in the first input must be
/// reported first.
std::optional<BuildRows> collect_keys(const StageContext& stage, bool is_counted, std::uint64_t& budget) {
  StagePlan keys{.inputs = stage.plan.inputs, .reduce = stage.plan.reduce};
  keys.inputs[1].is_counted = is_counted;
  keys.layout = RowLayout(keys, stage.plan.layout.get_delimiter());
  try {
    return collect_rows({stage.execution, keys, stage.stats, stage.inputs}, 1, 2,
                        stage.get_resources().get_cached_chunk_bytes(), SemiJoinFilter::kRowOverheadBytes, budget);
  } catch (const ReplanRequired&) {
    return std::nullopt;
  } catch (const Error& error) {
    if (error.status() != Status::Failed || error.message().line == 0) throw;
    return std::nullopt;
  }
}

}  // namespace

std::unique_ptr<RuntimeFilter> RuntimeFilter::try_build(const StageContext& stage) {
  constexpr std::uint64_t kSampleRowCount = 256;
  const auto start = JobStats::Clock::now();
  const bool is_anti_join = stage.plan.reduce.join_kind == JoinKind::Anti;
  const std::uint64_t budget = stage.get_resources().get_build_budget() / 2;
  std::uint64_t unused_budget = budget;
  std::optional<BuildRows> rows = collect_keys(stage, is_anti_join, unused_budget);
  if (!rows) {
    stage.stats.get_scan_stats(*stage.plan.inputs[1].input) = {};
    return nullptr;
  }
  const std::uint64_t row_count = rows->row_count;
  auto filter = std::make_unique<RuntimeFilter>(
      stage.get_resources().backend->make_semi_join_filter(std::move(*rows), stage.plan.reduce.match_nulls,
                                                           stage.execution.get_parallel_for()),
      budget - unused_budget, is_anti_join);
  stage.stats.add_time("map", start, is_anti_join ? row_count : 0, is_anti_join ? stage.inputs[1].get_byte_count() : 0);
  if (is_anti_join) return filter;
  const std::uint64_t sample_bytes =
      std::min<std::uint64_t>(kSampleRowCount * estimate_input_row_bytes(stage.inputs[0]), 1 << 20);
  const double kept_fraction =
      filter->sample_kept_rows(stage, sample_bytes, 8, [](EncodedRow /*row*/, double /*weight*/) {});
  return 3 * kept_fraction <= 2 ? std::move(filter) : nullptr;
}

double RuntimeFilter::sample_kept_rows(const StageContext& stage, std::uint64_t bytes, std::uint64_t rows_per_range,
                                       const std::function<void(EncodedRow, double)>& callback) const {
  constexpr std::size_t kBatchBytes = 1 << 20;
  Buffer<char> rows;
  std::vector<double> weights;
  double sampled_count = 0;
  double kept_count = 0;
  const auto test_rows = [&] {
    const std::vector<bool> has_match = keys_->contains_keys(make_span(rows), weights.size());
    std::size_t index = 0;
    for_each_row(make_span(rows), [&](EncodedRow row) {
      if (has_match[index] != is_anti_join_) {
        callback(row, weights[index]);
        ++kept_count;
      }
      ++index;
    });
    rows.reset(0);
    weights.clear();
  };
  sample_input(stage, 0, bytes, rows_per_range, [&](EncodedRow row, double weight) {
    rows.resize(rows.size() + row.size());
    std::copy_n(row.data, row.size(), rows.end() - row.size());
    weights.push_back(weight);
    ++sampled_count;
    if (rows.size() >= kBatchBytes) test_rows();
  });
  if (!weights.empty()) test_rows();
  return kept_count / std::max(sampled_count, 1.0);
}

void RuntimeFilter::finish(StageContext& stage) const {
  stage.has_filtered_keys = true;
  if (!is_anti_join_) return;
  stage.has_filtered_matches = dropped_count_ != 0;
  stage.stats.add_matched(*stage.plan.inputs[0].input, dropped_count_);
  stage.stats.add_matched(*stage.plan.inputs[1].input,
                          keys_->count_matched_build_rows(stage.execution.get_parallel_for()));
}

}  // namespace tenon
