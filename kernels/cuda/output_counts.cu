#include <algorithm>

#include "kernels/core/aggregate/accumulator.hpp"
#include "kernels/cuda/output_counts.hpp"
#include "kernels/cuda/runtime/atomic.cuh"
#include "kernels/cuda/runtime/launch.cuh"

namespace tenon::TENON_CUDA_NAMESPACE {

struct StatsSummary {
  std::uint64_t max_joined_rows;
  std::uint64_t max_many_to_many_rows;  // among many-to-many groups
  std::uint32_t many_to_many_keys;
  AtomicMin<std::uint32_t> max_many_to_many_group;
  PartitionStats::HotGroup hot[kMaxHotKeys + 1];  // the last is the largest many-to-many group; unused ones are zero
};

namespace {

struct InputCounts {
  std::uint64_t matched;
  std::uint32_t distinct;
  AtomicMin<std::uint32_t> repeated;
};

/// Every group updates its inputs' counts, so they are replicated to reduce contention among adjacent threads.
struct StripedCounts {
  InputCounts* counts;
  std::uint32_t copies;

  TENON_INLINE InputCounts& get_counts(std::uint32_t input, std::uint64_t item) const {
    return counts[input * copies + item % copies];
  }

  TENON_INLINE void add_run(const ReduceSpec& spec, const KeyRun& run, std::uint64_t group) const {
    InputCounts& input = get_counts(run.input, group);
    if (!run.is_null) atomic_add(input.distinct, 1);
    if (run.count > 1 && (!run.is_null || spec.match_nulls)) input.repeated.update(static_cast<std::uint32_t>(group));
  }
};

/// Rows of the inputs from `input_count` on are not pre-aggregated, and have no accumulators.
struct ReadInputRowCounts {
  const EncodedRow* encoded_rows;
  std::uint32_t input_count;
  std::uint64_t* row_counts;

  TENON_HOST_DEVICE void operator()(std::uint64_t row) const {
    const EncodedRow encoded_row = encoded_rows[row];
    row_counts[row] = encoded_row.get_input() < input_count ? AccumulatorHeader::from_row(encoded_row).row_count : 1;
  }
};

struct CountKeyGroups {
  ReduceSpec spec;
  KeyGroupTable groups;
  InputRowCounter row_counter;
  StripedCounts stripes;
  std::uint64_t* row_counts;
  StatsSummary* summary;

  TENON_HOST_DEVICE void operator()(std::uint64_t i) const {
    const KeyGroup group = groups[i];
    const OutputCardinality cardinality = compute_cardinality(spec, group);
    row_counts[i] = cardinality.total;
    for (const KeyRun& run : group) {
      if (run.input >= spec.input_count) break;
      stripes.add_run(spec, run, i);
      if (!cardinality.has_match) continue;
      atomic_add(stripes.get_counts(run.input, i).matched,
                 spec.has_accumulators ? row_counter.count_rows(run) : count_matched_rows(spec, cardinality, run));
    }
    atomic_max(summary->max_joined_rows, cardinality.joined);
    if (!is_many_to_many(spec, group, cardinality)) return;
    atomic_add(summary->many_to_many_keys, 1);
    atomic_max(summary->max_many_to_many_rows, cardinality.joined);
  }
};

struct FindAsofMatches {
  OutputItems items;
  StripedCounts stripes;
  std::uint32_t* match_indexes;
  std::uint32_t* is_matched;  // per row, 1 for a right row that is matched
  std::uint64_t* row_counts;

  TENON_HOST_DEVICE void operator()(std::uint64_t i) const {
    const KeyGroupTable& groups = items.groups;
    const KeyRun& run = groups.get_run(i);
    if (run.rows == &groups.encoded_rows[i]) stripes.add_run(items.spec, run, groups.get_group_index(i));
    row_counts[i] = 0;
    match_indexes[i] = 0;
    if (run.input != 0) return;
    if (const EncodedRow* match =
            find_asof_match(items.spec, groups[groups.get_group_index(i)], groups.encoded_rows[i])) {
      match_indexes[i] = static_cast<std::uint32_t>(match - groups.encoded_rows.data);
      atomic_or(is_matched[match_indexes[i]], 1);
    }
    KeyRun pair[2];
    row_counts[i] = compute_cardinality(items.spec, items.get_group(i, pair)).total;
  }
};

struct CountAsofMatches {
  const std::uint32_t* match_indexes;
  const std::uint32_t* is_matched;
  StripedCounts stripes;

  TENON_HOST_DEVICE void operator()(std::uint64_t i) const {
    if (match_indexes[i] != 0 || is_matched[i] != 0) atomic_add(stripes.get_counts(is_matched[i], i).matched, 1);
  }
};

/// Computes sort keys that put the groups with the most joined rows first.
struct RankKeyGroups {
  ReduceSpec spec;
  KeyGroupTable groups;
  std::uint64_t* sort_keys;
  std::uint32_t* order;
  StatsSummary* summary;

  TENON_HOST_DEVICE void operator()(std::uint64_t i) const {
    const OutputCardinality cardinality = compute_cardinality(spec, groups[i]);
    sort_keys[i] = summary->max_joined_rows - cardinality.joined;
    order[i] = static_cast<std::uint32_t>(i);
    if (cardinality.joined == summary->max_many_to_many_rows && is_many_to_many(spec, groups[i], cardinality)) {
      summary->max_many_to_many_group.update(static_cast<std::uint32_t>(i));
    }
  }
};

struct GatherHotKeys {
  const std::uint64_t* sort_keys;
  const std::uint32_t* order;
  StatsSummary* summary;

  TENON_HOST_DEVICE void operator()(std::uint64_t i) const {
    summary->hot[i] = {order[i], summary->max_joined_rows - sort_keys[i]};
    if (i == 0 && summary->max_many_to_many_group.has_value()) {
      summary->hot[kMaxHotKeys] = {summary->max_many_to_many_group.value(), summary->max_many_to_many_rows};
    }
  }
};

void add_stripes(const std::vector<InputCounts>& stripes, std::uint32_t copies, PartitionStats& stats) {
  for (std::size_t i = 0; i < stripes.size(); ++i) {
    PartitionStats::Input& input = stats.inputs[i / copies];
    input.matched += stripes[i].matched;
    input.distinct += stripes[i].distinct;
    if (!stripes[i].repeated.has_value()) continue;
    input.repeated = min_value<std::uint64_t>(input.repeated.value_or(kCountSaturated), stripes[i].repeated.value());
  }
}

}  // namespace

OutputCounts::OutputCounts(Stream& stream, const ReduceSpec& spec, const KeyGroups& partition)
    : spec_(spec), groups_(partition.get_table()), match_indexes_(stream), ends_(stream), input_row_ends_(stream) {
  const KeyGroupTable& groups = groups_;
  stats_.inputs.resize(spec.input_count);
  if (groups.size == 0) return;
  const auto copies = static_cast<std::uint32_t>(
      std::clamp<std::uint64_t>(1024 / spec.input_count, 1, min_value<std::uint64_t>(groups.size, 256)));
  DeviceArray<InputCounts> counts(stream);
  DeviceArray<StatsSummary> device_summary(stream);
  counts.reset_filled(0, std::uint64_t{spec.input_count} * copies);
  device_summary.reset_filled(0, 1);
  const StripedCounts stripes{counts.data(), copies};
  if (spec.has_accumulators) {
    input_row_ends_.reset(groups.encoded_rows.size);
    launch(stream, input_row_ends_.size(),
           ReadInputRowCounts{groups.encoded_rows.data, spec.input_count, input_row_ends_.data()});
    inclusive_scan(stream, input_row_ends_.span());
  }
  ends_.reset(spec.asof ? groups.encoded_rows.size : groups.size);
  if (spec.asof) {
    DeviceArray<std::uint32_t> is_matched(stream);
    is_matched.reset_filled(0, ends_.size());
    match_indexes_.reset(ends_.size());
    launch(stream, ends_.size(),
           FindAsofMatches{get_items(), stripes, match_indexes_.data(), is_matched.data(), ends_.data()});
    launch(stream, ends_.size(), CountAsofMatches{match_indexes_.data(), is_matched.data(), stripes});
  } else {
    launch(stream, ends_.size(),
           CountKeyGroups{spec, groups, get_row_counter(), stripes, ends_.data(), device_summary.data()});
  }
  inclusive_scan(stream, ends_.span());
  StatsSummary summary{};
  std::vector<InputCounts> host_counts(counts.size());
  stream.download({{&summary, device_summary.data(), sizeof summary},
                   {&stats_.output_row_count, ends_.view().end() - 1, sizeof(std::uint64_t)},
                   {host_counts.data(), counts.data(), counts.size() * sizeof(InputCounts)}});
  add_stripes(host_counts, copies, stats_);
  if (summary.max_joined_rows > 1) find_hot_keys(stream, partition, summary.max_joined_rows, device_summary.data());
}

void OutputCounts::find_hot_keys(Stream& stream, const KeyGroups& partition, std::uint64_t max_joined_rows,
                                 StatsSummary* device_summary) {
  constexpr std::uint32_t kMaxSampledRuns = 8;
  RadixSorter sorter(stream);
  sorter.reset(groups_.size);
  launch(stream, groups_.size, RankKeyGroups{spec_, groups_, sorter.get_keys(), sorter.get_order(), device_summary});
  sorter.sort(get_varying_bits(max_joined_rows));
  launch(stream, min_value<std::uint64_t>(groups_.size, kMaxHotKeys),
         GatherHotKeys{sorter.get_keys(), sorter.get_order(), device_summary});
  const std::uint64_t sampled_count = partition.get_max_sizes().group_runs <= kMaxSampledRuns ? kMaxHotKeys + 1 : 0;
  const DeviceArray<RunSample> samples =
      sample_key_groups(stream, partition, spec_, {device_summary->hot, sampled_count});
  StatsSummary summary{};
  samples_.resize(samples.size());
  stream.download({{&summary, device_summary, sizeof summary},
                   {samples_.data(), samples.data(), samples.size() * sizeof(RunSample)}});
  for (std::uint64_t i = 0; i < sampled_count; ++i) sampled_groups_.push_back(summary.hot[i].group);
  for (const PartitionStats::HotGroup& key : std::span(summary.hot).first(kMaxHotKeys)) {
    if (key.output_row_count > 1) stats_.hot_groups.push_back(key);
  }
  stats_.many_to_many_keys = summary.many_to_many_keys;
  if (summary.max_many_to_many_group.has_value()) stats_.worst_many_to_many = summary.hot[kMaxHotKeys];
}

std::span<const RunSample> OutputCounts::find_samples(std::uint64_t group) const {
  const auto found = std::ranges::find(sampled_groups_, group);
  if (found == sampled_groups_.end()) return {};
  const std::size_t samples_per_key = samples_.size() / sampled_groups_.size();
  return std::span(samples_).subspan((found - sampled_groups_.begin()) * samples_per_key, samples_per_key);
}

}  // namespace tenon::TENON_CUDA_NAMESPACE
