#include "host/engine/inspect/column_stats.hpp"

#include <hwy/contrib/sort/vqsort.h>

#include <algorithm>
#include <utility>

#include "host/engine/plan/kernel_specs.hpp"
#include "host/engine/planner/input_binder.hpp"
#include "host/engine/planner/value_binder.hpp"
#include "kernels/common/buffer.hpp"
#include "kernels/common/hash.hpp"
#include "kernels/common/unicode_normalizer.hpp"

namespace tenon::inspection {
namespace {

/// The input of Haas and Stokes's first-order jackknife: the more values were seen only once, the more were not seen at
/// all. The sample consists of contiguous ranges, so a short run of equal values counts as one observation.
double get_singleton_fraction(const ColumnStats& stats) {
  if (!stats.has_duplicates()) return 1;
  const std::size_t max_run_length = std::max<std::size_t>(stats.row_hashes.size() / 512, 1);
  std::vector<std::uint64_t> observations;
  for (auto run = stats.row_hashes.begin(); run != stats.row_hashes.end();) {
    const auto end = std::find_if(run, stats.row_hashes.end(), [&](std::uint64_t hash) { return hash != *run; });
    if (*run != 0) observations.insert(observations.end(), std::cmp_greater(end - run, max_run_length) ? 2 : 1, *run);
    run = end;
  }
  hwy::Sorter()(observations.data(), observations.size(), hwy::SortAscending());
  std::size_t singleton_count = 0;
  for (std::size_t i = 0; i < observations.size(); ++i) {
    const bool is_first = i == 0 || observations[i - 1] != observations[i];
    singleton_count += is_first && (i + 1 == observations.size() || observations[i + 1] != observations[i]) ? 1 : 0;
  }
  return static_cast<double>(singleton_count) / static_cast<double>(observations.size());
}

}  // namespace

FieldHasher::FieldHasher(const Job& job, std::size_t input, std::span<const InferredFormat> formats) {
  for (const InferredFormat& format : formats) {
    specs_.push_back(compile_key_column(make_key_column(job, make_key_format(job, input, format)), pool_));
  }
  constants_ = pool_.text();
  is_verbatim_ = !compares_key_values(job) && !job.ignore_case && !job.ignore_width && !job.ignore_accents &&
                 !job.ignore_punctuation;
}

std::vector<std::uint64_t> FieldHasher::hash_column(const Rows& rows, std::size_t column) const {
  const Dialect dialect;
  UnicodeNormalizer normalizer;
  std::string padded;
  Buffer<char> key;
  std::vector<std::uint64_t> hashes(rows.size());
  for (std::size_t i = 0; i < rows.size(); ++i) {
    const std::string& text = rows[i][column];
    padded.resize(std::max(padded.size(), text.size() + kPadding));
    const Field field{{padded.data(), text.copy(padded.data(), text.size())}};
    Writer sink(key);
    if (encode_key_column(specs_[column], dialect, constants_, field, normalizer, sink) == KeyStatus::Null) continue;
    hashes[i] = hash_key({key.data(), sink.position()}) | 1;
  }
  return hashes;
}

std::shared_ptr<const ColumnStats> compute_hash_stats(std::vector<std::uint64_t> row_hashes, double sample_fraction) {
  auto stats = std::make_shared<ColumnStats>();
  stats->row_hashes = std::move(row_hashes);
  stats->sample_fraction = sample_fraction;
  std::vector<std::uint64_t>& distinct = stats->distinct;
  distinct = stats->row_hashes;
  std::erase(distinct, 0U);
  if (distinct.empty()) return stats;
  hwy::Sorter()(distinct.data(), distinct.size(), hwy::SortAscending());
  stats->non_null_count = distinct.size();
  for (std::size_t i = 0; i < distinct.size(); ++i) {
    if (i == 0 || distinct[i] != distinct[i - 1]) stats->row_counts.push_back(0);
    ++stats->row_counts.back();
  }
  distinct.erase(std::ranges::unique(distinct).begin(), distinct.end());

  if (sample_fraction < 1) stats->coverage = 1 - (1 - sample_fraction) * get_singleton_fraction(*stats);
  const auto row_count = static_cast<double>(stats->non_null_count);
  stats->uniqueness =
      std::min(1.0, static_cast<double>(distinct.size()) / stats->coverage * sample_fraction / row_count);
  return stats;
}

}  // namespace tenon::inspection
