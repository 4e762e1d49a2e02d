#include "kernels/cpu/join/build_hash_table.hpp"

#include "kernels/common/hash.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/cpu/join/build_hash_table.cpp"
#include <hwy/foreach_target.h>

#include "kernels/cpu/hash_table-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace tenon::cpu::HWY_NAMESPACE {
namespace {

using Slot = PointerHashTable::Slot;
constexpr std::size_t kBatchRows = BuildHashTable::kBatchRows;

/// The scalar search, for the keys that probe_bucket does not resolve.
HWY_NOINLINE std::pair<Slot*, bool> find_key(const PointerHashTable& table, std::uint64_t hash, ByteSpan key) {
  return table.find(hash, [&](const char* row) HWY_ATTR { return is_equal_short_key(EncodedRow{row}.get_key(), key); });
}

}  // namespace

// A bucket is read as a vector while other threads write whole slots. The chosen slot is then read again atomically.
__attribute__((no_sanitize("thread"))) void insert_rows(const PointerHashTable& table, ByteSpan encoded_rows,
                                                        bool match_nulls, BuildHashTable::SliceStats& stats) {
  const PointerHashTable::View view = table.get_view();
  std::array<EncodedRow, kBatchRows> rows;
  std::array<std::uint64_t, kBatchRows> hashes;
  std::uint64_t non_null_key_count = 0;
  for (EncodedRow next{encoded_rows.data}; next.data != encoded_rows.end();) {
    std::size_t count = 0;
    for (; count < kBatchRows && next.data != encoded_rows.end(); ++count, next.data += next.size()) {
      prefetch_at_offset(next.data, 2048);
      rows[count] = next;
      hashes[count] = hash_key(next.get_key());
      __builtin_prefetch(view.get_bucket(hashes[count]));
    }
    for (std::size_t i = 0; i < count; ++i) {
      const EncodedRow row = rows[i];
      if (row.has_null_key() && !match_nulls) continue;
      const Slot value = PointerHashTable::make_slot(hashes[i], row.data);
      for (Slot* slot = probe_bucket(view, hashes[i]);;) {
        if (Slot empty = 0; std::atomic_ref(*slot).compare_exchange_strong(empty, value, std::memory_order_relaxed)) {
          non_null_key_count += row.has_null_key() ? 0 : 1;
          break;
        }
        const auto [other_slot, is_duplicate] = find_key(table, hashes[i], row.get_key());
        slot = other_slot;
        if (!is_duplicate) continue;
        stats.duplicates.push_back(slot);
        break;
      }
    }
  }
  stats.non_null_key_count = non_null_key_count;
}

// Buckets are read as vectors while other threads set kMatchedFlag, which probe_bucket ignores.
__attribute__((no_sanitize("thread"))) void find_batch_slots(const PointerHashTable& table, Span<const ByteSpan> keys,
                                                             Slot** slots) {
  const PointerHashTable::View view = table.get_view();
  std::array<std::uint64_t, kBatchRows> hashes;
  for (std::size_t i = 0; i < keys.size; ++i) {
    hashes[i] = hash_key(keys[i]);
    __builtin_prefetch(view.get_bucket(hashes[i]));
  }

  // The keys whose hash tag is in the table are selected without a branch.
  std::array<std::uint8_t, kBatchRows> candidates;
  std::size_t candidate_count = 0;
  for (std::size_t i = 0; i < keys.size; ++i) {
    slots[i] = probe_bucket(view, hashes[i]);
    candidates[candidate_count] = static_cast<std::uint8_t>(i);
    candidate_count += PointerHashTable::load_slot(*slots[i]) != 0 ? 1 : 0;
  }
  for (const std::size_t i : std::span(candidates.data(), candidate_count)) {
    const char* row = BuildHashTable::get_row(slots[i]).data;
    __builtin_prefetch(row);
    prefetch_at_offset(row, keys[i].size + 32);
  }
  for (const std::size_t i : std::span(candidates.data(), candidate_count)) {
    if (HWY_UNLIKELY(!is_equal_short_key(BuildHashTable::get_row(slots[i]).get_key(), keys[i])))
      slots[i] = find_key(table, hashes[i], keys[i]).first;
  }
}

}  // namespace tenon::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tenon::cpu {

HWY_EXPORT(insert_rows);
HWY_EXPORT(find_batch_slots);

BuildHashTable::BuildHashTable(BuildRows rows, bool match_nulls, SlabAllocator slabs, const ParallelFor& parallel_for)
    : slices_(ensure_host_resident(std::move(rows.slices))),
      slice_stats_(slices_.size()),
      table_(rows.row_count, slabs) {
  for_each_slot_range(parallel_for, [](Span<Slot> slots) { std::ranges::fill(slots, 0); });
  parallel_for(slices_.size(), [&](std::uint64_t i) {
    HWY_DYNAMIC_DISPATCH(insert_rows)(table_, get_host_rows(slices_[i]), match_nulls, slice_stats_[i]);
  });
}

void BuildHashTable::for_each_slot_range(const ParallelFor& parallel_for,
                                         const std::function<void(Span<Slot>)>& callback) const {
  constexpr std::size_t kRangeSlots = kHugePageBytes / sizeof(Slot);
  parallel_for((get_slots().size + kRangeSlots - 1) / kRangeSlots, [&](std::uint64_t range) {
    const Span<Slot> rest = get_slots().subspan(range * kRangeSlots);
    callback(rest.first(min_value(rest.size, kRangeSlots)));
  });
}

bool BuildHashTable::has_duplicate_keys() const {
  return std::ranges::any_of(slice_stats_, [](const SliceStats& stats) { return stats.duplicates.size() != 0; });
}

std::uint64_t BuildHashTable::count_non_null_keys() const {
  std::uint64_t count = 0;
  for (const SliceStats& stats : slice_stats_) count += stats.non_null_key_count;
  return count;
}

void BuildHashTable::find_slots(Span<const ByteSpan> keys, Slot** slots) const {
  for (std::size_t begin = 0; begin < keys.size; begin += kBatchRows) {
    const Span<const ByteSpan> batch{keys.data + begin, std::min(kBatchRows, keys.size - begin)};
    HWY_DYNAMIC_DISPATCH(find_batch_slots)(table_, batch, slots + begin);
  }
}

std::uint64_t BuildHashTable::count_matches(bool counts_duplicates, const ParallelFor& parallel_for) const {
  std::atomic<std::uint64_t> total = 0;
  for_each_slot_range(parallel_for, [&](Span<Slot> slots) {
    std::uint64_t count = 0;
    for (const Slot slot : slots) count += slot / PointerHashTable::kMatchedFlag % 2;
    total += count;
  });
  if (!counts_duplicates || !has_duplicate_keys()) return total;
  parallel_for(slices_.size(), [&](std::uint64_t i) {
    std::uint64_t count = 0;
    for (const Slot* slot : slice_stats_[i].duplicates) count += *slot / PointerHashTable::kMatchedFlag % 2;
    total += count;
  });
  return total;
}

}  // namespace tenon::cpu
#endif
