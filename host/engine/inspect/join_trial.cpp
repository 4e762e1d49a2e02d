#include "host/engine/inspect/join_trial.hpp"

#include <algorithm>
#include <cmath>

namespace tenon::inspection {
namespace {

constexpr std::size_t kLookupCount = 48;

/// Lookups stop after this many if none has matched.
constexpr std::size_t kMaxInitialMisses = 12;

constexpr std::uint64_t kScanBytes = std::uint64_t{32} << 20;
constexpr std::uint64_t kScanRangeBytes = std::uint64_t{256} << 10;

/// The child columns that pair with the parent's leading sort columns.
std::vector<const CandidateColumn*> get_seek_columns(const KeySide& child, const KeySide& parent) {
  std::vector<const CandidateColumn*> columns;
  const InputSample& sample = *parent.columns[0]->sample;
  for (const SortedColumn& sorted : sample.sort_order) {
    const auto found = std::ranges::find(parent.columns, sorted.index, &CandidateColumn::index);
    if (found == parent.columns.end()) break;
    const CandidateColumn* column = child.columns[found - parent.columns.begin()];
    // A seek compares spellings, which are not enough if different ones can be equal keys.
    const bool is_comparable = sorted.is_integer ? !column->integers.empty() : sample.hasher->is_verbatim();
    if (!is_comparable) break;
    columns.push_back(column);
  }
  return columns;
}

/// The result is valid until the next call.
const SeekResult& seek_cached_rows(const InputSample& sample, const std::vector<std::string_view>& values) {
  constexpr std::size_t kMaxCachedSeeks = 8 * kLookupCount;
  if (sample.seek_cache.size() > kMaxCachedSeeks) sample.seek_cache.clear();
  const auto [entry, is_new] = sample.seek_cache.try_emplace(std::vector<std::string>(values.begin(), values.end()));
  if (is_new) entry->second = seek_rows(*sample.table, sample.sort_order, values);
  return entry->second;
}

bool contains_key(const KeySide& parent, const Rows& rows, std::uint64_t key_hash) {
  const FieldHasher& hasher = *parent.columns[0]->sample->hasher;
  std::vector<std::uint64_t> hashes = hasher.hash_column(rows, parent.columns[0]->index);
  for (const CandidateColumn* column : std::span(parent.columns).subspan(1)) {
    std::ranges::transform(hashes, hasher.hash_column(rows, column->index), hashes.begin(), combine_hashes);
  }
  return std::ranges::contains(hashes, key_hash);
}

/// Looks up evenly spaced child rows in the parent's file. Returns the fraction found, or nothing if the parent is not
/// sorted by enough of the key.
std::optional<double> look_up_keys(const KeySide& child, const KeySide& parent) {
  const std::vector<const CandidateColumn*> seek_columns = get_seek_columns(child, parent);
  if (seek_columns.empty()) return std::nullopt;
  const InputSample& sample = *parent.columns[0]->sample;
  const std::vector<std::uint64_t>& hashes = child.stats->row_hashes;
  const std::size_t lookup_count = std::min(kLookupCount, hashes.size());
  std::size_t hit_count = 0;
  std::size_t miss_count = 0;
  std::vector<std::string_view> values(seek_columns.size());
  for (std::size_t lookup = 0; lookup < lookup_count && (hit_count > 0 || miss_count < kMaxInitialMisses); ++lookup) {
    // A stride that is coprime to the count spreads the first lookups over the whole sample too.
    const std::size_t slot = lookup_count == kLookupCount ? lookup * 29 % kLookupCount : lookup;
    const auto end = hashes.begin() + static_cast<std::ptrdiff_t>(hashes.size() * (slot + 1) / lookup_count);
    const auto hash = std::find_if(hashes.begin() + static_cast<std::ptrdiff_t>(hashes.size() * slot / lookup_count),
                                   end, [](std::uint64_t value) { return value != 0; });
    if (hash == end) continue;
    if (std::ranges::binary_search(parent.stats->distinct, *hash)) {
      ++hit_count;
      continue;
    }
    std::ranges::transform(seek_columns, values.begin(),
                           [&](const CandidateColumn* column) { return column->get_field(hash - hashes.begin()); });
    const SeekResult& found = seek_cached_rows(sample, values);
    if (contains_key(parent, found.rows, *hash)) {
      ++hit_count;
    } else if (found.is_complete) {
      ++miss_count;
    } else if (!found.rows.empty()) {
      return std::nullopt;
    }
  }
  if (hit_count + miss_count == 0) return std::nullopt;
  return static_cast<double>(hit_count) / static_cast<double>(hit_count + miss_count);
}

}  // namespace

SampleOverlap intersect_samples(const ColumnStats& child, const ColumnStats& parent) {
  if (child.distinct.size() > parent.distinct.size()) return intersect_samples(parent, child).swap_sides();
  const bool is_much_smaller = child.distinct.size() * 16 < parent.distinct.size();
  SampleOverlap overlap;
  std::size_t j = 0;
  for (std::size_t i = 0; i < child.distinct.size() && j < parent.distinct.size();) {
    const std::uint64_t key = child.distinct[i];
    if (is_much_smaller) {
      j = std::ranges::lower_bound(parent.distinct, key) - parent.distinct.begin();
      if (j == parent.distinct.size()) break;
    }
    const std::uint64_t other = parent.distinct[j];
    if (key == other) {
      overlap.key_count += 1;
      overlap.child_row_count += child.row_counts[i];
      overlap.parent_row_count += parent.row_counts[j];
    }
    i += key <= other ? 1 : 0;
    j += other <= key ? 1 : 0;
  }
  return overlap;
}

Containment estimate_containment(const KeySide& child, const KeySide& parent, const SampleOverlap& overlap) {
  const auto key_count = static_cast<double>(child.stats->distinct.size());
  if (key_count == 0) return {};
  const Containment sampled{overlap.key_count / key_count,
                            overlap.child_row_count / static_cast<double>(child.stats->non_null_count)};
  if (parent.stats->sample_fraction == 1 || sampled.key_fraction == 1) return sampled;
  if (const auto found = look_up_keys(child, parent)) {
    // Rows rather than keys were looked up, and one frequent key must not stand for many.
    const double max_key_fraction = sampled.key_fraction + std::max(0.0, *found - sampled.row_fraction);
    return {std::min(1.0, max_key_fraction), std::max(*found, sampled.row_fraction)};
  }
  const double coverage = parent.stats->coverage;
  const double expected_count = key_count * coverage;
  if (overlap.key_count == 0) return {.is_decided = expected_count >= 3 || coverage == 1};
  // One standard deviation is added, so that sampling noise does not count against a key whose values all match.
  const double scale = (1 + std::sqrt((1 - coverage) / overlap.key_count)) / coverage;
  return {std::min(1.0, sampled.key_fraction * scale), std::min(1.0, sampled.row_fraction * scale)};
}

std::shared_ptr<const ColumnStats> scan_key_column(const CandidateColumn& column, CancellationToken cancel) {
  const Table& table = *column.sample->table;
  std::vector<std::uint64_t> hashes;
  std::uint64_t scanned_bytes = 0;
  const auto append_range = [&](const TextSample& range) {
    cancel.throw_if_cancelled();
    scanned_bytes += range.text.size();
    hashes.append_range(column.sample->hasher->hash_column(parse_full_rows(table, range), column.index));
  };
  std::ranges::for_each(sample_text(table, kScanBytes, kScanBytes / kScanRangeBytes), append_range);
  const double fraction =
      std::min(1.0, static_cast<double>(scanned_bytes) / static_cast<double>(table.get_data_size()));
  return compute_hash_stats(std::move(hashes), fraction * (table.is_truncated ? kAssumedHeadFraction : 1));
}

}  // namespace tenon::inspection
