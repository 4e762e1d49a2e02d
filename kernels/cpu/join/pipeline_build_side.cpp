#include "kernels/cpu/join/pipeline_build_side.hpp"

namespace tenon::cpu {
namespace {

void add_saturating_atomic(std::uint64_t& counter, std::uint64_t value) {
  const std::atomic_ref total(counter);
  std::uint64_t expected = total.load(std::memory_order_relaxed);
  while (!total.compare_exchange_weak(expected, saturating_add(expected, value), std::memory_order_relaxed)) {
  }
}

/// Returns true if a key with `output_row_count` rows ranks before `other` in a list of hot keys.
bool is_hotter(std::uint64_t output_row_count, std::string_view key, const KeyGroupInfo& other) {
  return output_row_count != other.output_row_count ? output_row_count > other.output_row_count : key < other.key;
}

}  // namespace

PipelineBuildSide::PipelineBuildSide(BuildHashTable table, const JoinPipelineSpec& spec,
                                     const ParallelFor& parallel_for)
    : table_(std::move(table)),
      multiple_(spec.multiple),
      counts_every_match_(spec.counts_every_match),
      can_multiply_(multiple_ == DuplicateMatchPolicy::All && table_.has_duplicate_keys()) {
  if (counts_every_match_ || table_.has_duplicate_keys()) group_rows(parallel_for);
}

void PipelineBuildSide::group_rows(const ParallelFor& parallel_for) {
  const std::vector<RowBlockSlice>& slices = table_.get_slices();
  const Span<Slot> slots = table_.get_slots();

  // Per row: first the index of its slot, and then that of its group.
  std::vector<Buffer<std::uint32_t>> row_indexes(slices.size());
  parallel_for(slices.size(), [&](std::uint64_t slice) {
    table_.probe_rows(get_host_rows(slices[slice]), [&](Span<EncodedRow> rows, Slot** found) {
      for (std::size_t i = 0; i < rows.size; ++i)
        row_indexes[slice].push_back(static_cast<std::uint32_t>(found[i] - slots.data));
    });
  });

  slot_groups_.reset(slots.size);
  std::ranges::fill(slot_groups_, 0);
  groups_.reserve(table_.count_non_null_keys() + 2);
  groups_.push_back({.row_count = 1});
  for (Buffer<std::uint32_t>& indexes : row_indexes) {
    for (std::uint32_t& index : indexes) {
      std::uint32_t& group = slot_groups_[index];
      if (group == 0 && slots[index] != 0) {
        group = static_cast<std::uint32_t>(groups_.size());
        groups_.push_back({});
      }
      // A row with a null key that cannot match is in no group.
      groups_[group].row_count += group != 0 ? 1 : 0;
      index = group;
    }
  }

  std::uint32_t row_count = 0;
  for (Group& group : groups_) group.first_row = std::exchange(row_count, row_count + group.row_count);
  rows_.reset(row_count);
  rows_[0] = {nullptr};
  for (Group& group : std::span(groups_).subspan(1)) group.row_count = 0;
  for (std::size_t slice = 0; slice < slices.size(); ++slice) {
    const std::uint32_t* index = row_indexes[slice].data();
    for_each_row(get_host_rows(slices[slice]), [&](EncodedRow row) {
      Group& group = groups_[*index];
      if (*index++ != 0) rows_[group.first_row + group.row_count++] = row;
    });
  }

  for (Slot& slot : slots) {
    const Group& group = groups_[get_group_index(&slot)];
    if (group.row_count == 1) continue;
    const std::uint32_t selected = multiple_ == DuplicateMatchPolicy::Last ? group.row_count - 1 : 0;
    slot = PointerHashTable::replace_pointer(slot, rows_[group.first_row + selected].data);
  }
}

void PipelineBuildSide::count_probe_rows(Span<Slot* const> slots, const std::uint64_t* weights) {
  if (groups_.size() == 0) return;
  const auto add_to_group = [&](std::size_t index, std::uint64_t count) {
    if (index != 0 && (counts_every_match_ || groups_[index].row_count > 1))
      add_saturating_atomic(groups_[index].probe_row_count, count);
  };

  // With few keys the slice is counted locally, so that threads do not contend for the counters.
  std::vector<std::uint64_t> local_counts(groups_.size() <= slots.size ? groups_.size() : 0);
  for (std::size_t i = 0; i < slots.size; ++i) {
    const std::uint32_t index = get_group_index(slots[i]);
    const std::uint64_t weight = weights == nullptr ? 1 : weights[i];
    if (local_counts.empty()) {
      add_to_group(index, weight);
    } else {
      local_counts[index] = saturating_add(local_counts[index], weight);
    }
  }
  for (std::size_t index = 0; index < local_counts.size(); ++index) {
    if (local_counts[index] != 0) add_to_group(index, local_counts[index]);
  }
}

JoinStepStats PipelineBuildSide::compute_stats(const ParallelFor& parallel_for) const {
  JoinStepStats stats{.matched_build_rows = table_.count_matches(can_multiply_, parallel_for),
                      .distinct_build_keys = table_.count_non_null_keys()};
  for (const Group& group : groups_) {
    const std::uint64_t output_row_count =
        saturating_multiply(group.probe_row_count, can_multiply_ ? group.row_count : 1);
    if (output_row_count <= 1) continue;
    const std::string_view key = to_string_view(rows_[group.first_row].get_key());
    const auto ranks_before = [&](const KeyGroupInfo& other) { return is_hotter(output_row_count, key, other); };
    const auto make_info = [&] {
      KeyGroupInfo info{std::string(key), output_row_count};
      info.inputs.push_back({0, group.probe_row_count});
      info.inputs.push_back({1, group.row_count});
      return info;
    };
    if (stats.hot_keys.size() < kMaxHotKeys || ranks_before(stats.hot_keys.back())) {
      stats.hot_keys.insert(std::ranges::find_if(stats.hot_keys, ranks_before), make_info());
      if (stats.hot_keys.size() > kMaxHotKeys) stats.hot_keys.pop_back();
    }
    if (can_multiply_ && group.probe_row_count > 1 && group.row_count > 1) {
      ++stats.many_to_many_keys;
      if (!stats.worst_many_to_many || ranks_before(*stats.worst_many_to_many)) stats.worst_many_to_many = make_info();
    }
  }
  return stats;
}

}  // namespace tenon::cpu
