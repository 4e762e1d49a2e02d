#include "kernels/cpu/join/output_counts.hpp"

#include "kernels/core/aggregate/accumulator.hpp"

namespace tenon::cpu {
namespace {

void insert_hot_key(PartitionStats& stats, const PartitionStats::HotGroup& key) {
  const auto position = std::upper_bound(stats.hot_groups.begin(), stats.hot_groups.end(), key,
                                         [](const PartitionStats::HotGroup& a, const PartitionStats::HotGroup& b) {
                                           return a.output_row_count > b.output_row_count;
                                         });
  stats.hot_groups.insert(position, key);
  if (stats.hot_groups.size() > kMaxHotKeys) stats.hot_groups.pop_back();
}

TENON_INLINE void record_run(const ReduceSpec& spec, const KeyRun& run, std::uint32_t group,
                             PartitionStats::Input& input) {
  input.distinct += run.is_null ? 0 : 1;
  record_duplicate_key(spec, run, group, input);
}

void count_asof_rows(const ReduceSpec& spec, const KeyGroups& groups, PartitionStats& stats,
                     Buffer<OutputRange>& ranges) {
  std::vector<bool> is_matched;
  for (std::uint32_t i = 0; i < groups.size(); ++i) {
    const KeyGroup group = groups[i];
    for (const KeyRun& run : group) record_run(spec, run, i, stats.inputs[run.input]);
    if (group[0].input != 0) continue;
    is_matched.assign(group.end()[-1].count, false);
    for (std::uint32_t stride = 0; stride * kAsofStride < group[0].count; ++stride) {
      const std::uint64_t first_rank = stats.output_row_count;
      for_each_asof_pair(spec, groups, group, stride, [&](KeyGroup row_pair, std::uint64_t right_index) {
        stats.output_row_count += compute_cardinality(spec, row_pair).total;
        if (row_pair.size == 1) return true;
        auto seen = is_matched[right_index];
        ++stats.inputs[0].matched;
        stats.inputs[1].matched += seen ? 0 : 1;
        seen = true;
        return true;
      });
      if (stats.output_row_count != first_rank) ranges.push_back({first_rank, i, stride});
    }
  }
}

void count_group_rows(const ReduceSpec& spec, const KeyGroups& groups, PartitionStats& stats,
                      Buffer<OutputRange>& ranges) {
  ranges.reset(groups.size() + 1);
  OutputRange* range = ranges.data();
  PartitionStats::Input* inputs = stats.inputs.data();
  std::uint64_t output_row_count = 0;
  std::uint64_t hot_threshold = 1;
  for (std::uint32_t i = 0, count = static_cast<std::uint32_t>(groups.size()); i < count; ++i) {
    const KeyGroup group = groups[i];
    const OutputCardinality cardinality = compute_cardinality(spec, group);
    *range = {output_row_count, i, 0};
    range += cardinality.total != 0 ? 1 : 0;
    output_row_count = saturating_add(output_row_count, cardinality.total);
    for (const KeyRun& run : group) {
      if (run.input >= spec.input_count) break;
      inputs[run.input].matched += spec.has_accumulators && cardinality.has_match
                                       ? count_aggregated_rows(run)
                                       : count_matched_rows(spec, cardinality, run);
      record_run(spec, run, i, inputs[run.input]);
    }
    if (cardinality.joined > hot_threshold || is_many_to_many(spec, group, cardinality))
      hot_threshold = record_hot_key(spec, group, i, stats);
  }
  stats.output_row_count = output_row_count;
  ranges.resize(static_cast<std::size_t>(range - ranges.data()));
}

}  // namespace

std::uint64_t record_hot_key(const ReduceSpec& spec, KeyGroup group, std::uint64_t index, PartitionStats& stats) {
  const OutputCardinality cardinality = compute_cardinality(spec, group);
  const auto hot_threshold = [&] {
    return stats.hot_groups.size() == kMaxHotKeys ? stats.hot_groups.back().output_row_count : 1;
  };
  if (cardinality.joined > hot_threshold()) insert_hot_key(stats, {index, cardinality.joined});
  if (is_many_to_many(spec, group, cardinality)) {
    ++stats.many_to_many_keys;
    const bool worst = !stats.worst_many_to_many || cardinality.joined > stats.worst_many_to_many->output_row_count;
    if (worst) stats.worst_many_to_many = {index, cardinality.joined};
  }
  return hot_threshold();
}

PartitionStats count_output_rows(const ReduceSpec& spec, const KeyGroups& groups, Buffer<OutputRange>& ranges) {
  PartitionStats stats{.inputs = std::vector<PartitionStats::Input>(spec.input_count)};
  (spec.asof ? count_asof_rows : count_group_rows)(spec, groups, stats, ranges);
  return stats;
}

KeyGroupInfo make_key_group_info(const ReduceSpec& spec, KeyGroup group, std::uint32_t suffix_bytes) {
  KeyGroupInfo rows{std::string(to_string_view(group.end()[-1].rows->get_match_key(suffix_bytes))),
                    compute_cardinality(spec, group).total};
  for (const KeyRun& run : group) {
    KeyGroupInfo::Input& input = rows.inputs.emplace_back(KeyGroupInfo::Input{run.input, run.count});
    for (std::uint64_t i = 0; run.rows != nullptr && i < min_value<std::uint64_t>(run.count, 2); ++i) {
      Buffer<char>& copy = input.encoded_rows.emplace_back();
      copy.reset(run.rows[i].size());
      std::copy_n(run.rows[i].data, copy.size(), copy.data());
    }
  }
  return rows;
}

}  // namespace tenon::cpu
