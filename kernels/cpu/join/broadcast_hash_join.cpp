#include "kernels/cpu/join/broadcast_hash_join.hpp"

#include <bit>

#include "kernels/common/row_block.hpp"
#include "kernels/cpu/join/binary_key_groups.hpp"

namespace tenon::cpu {

BroadcastHashJoin::BroadcastHashJoin(std::shared_ptr<const KeyGroups> build_side, bool exact_counts)
    : build_side_(std::move(build_side)),
      exact_counts_(exact_counts),
      slots_(std::bit_ceil(max_value<std::size_t>(2 * build_side_->size(), 8192))),
      shift_(count_leading_zeros(slots_.size()) + 1),
      match_counts_(build_side_->size()) {
  for (std::uint32_t group = 0; group < build_side_->size(); ++group) {
    const EncodedRow row = *(*build_side_)[group][0].rows;
    const KeyFingerprint fingerprint(row.get_key());
    slots_[static_cast<std::size_t>(&find(row.get_key(), fingerprint) - slots_.data())] = {row, fingerprint, group};
    has_unique_keys_ = has_unique_keys_ && (*build_side_)[group].size == 1 && (*build_side_)[group][0].count == 1 &&
                       row.get_input() == 1;
  }
}

TENON_INLINE const BroadcastHashJoin::Slot& BroadcastHashJoin::find(ByteSpan key, KeyFingerprint fingerprint) const {
  for (std::size_t position = get_slot_index(fingerprint);; position = (position + 1) & (slots_.size() - 1)) {
    const Slot& slot = slots_[position];
    if (slot.row.data == nullptr || fingerprint.matches(key, slot.fingerprint, [&] { return slot.row.get_key(); }))
      return slot;
  }
}

/// Counts the matches of one slice. With few keys it counts locally, so that threads do not contend for the counters.
class BroadcastHashJoin::MatchCounter {
 public:
  MatchCounter(BroadcastHashJoin& join, std::uint64_t rows)
      : shared_counts_(join.match_counts_),
        exact_counts_(join.exact_counts_),
        local_counts_(exact_counts_ && shared_counts_.size() <= rows ? shared_counts_.size() : 0) {}

  TENON_INLINE void record_match(std::uint32_t group_index, bool multiplies) {
    if (!local_counts_.empty()) {
      ++local_counts_[group_index];
    } else if (exact_counts_ || multiplies || shared_counts_[group_index].load(std::memory_order_relaxed) == 0) {
      shared_counts_[group_index].fetch_add(1, std::memory_order_relaxed);
    }
  }

  void finish() const {
    for (std::size_t group_index = 0; group_index < local_counts_.size(); ++group_index) {
      if (local_counts_[group_index] != 0)
        shared_counts_[group_index].fetch_add(local_counts_[group_index], std::memory_order_relaxed);
    }
  }

 private:
  std::span<std::atomic<std::uint64_t>> shared_counts_;
  bool exact_counts_;
  std::vector<std::uint32_t> local_counts_;
};

/// Each step runs over a batch of rows, so that the cache misses of a large table overlap.
template <class Callback>
TENON_INLINE void BroadcastHashJoin::probe_rows(const RowBlockSlice& slice, std::uint64_t rows,
                                                Callback&& callback) const {
  constexpr std::uint64_t kProbeRows = 64;
  constexpr std::size_t kCachedSlots = 1 << 14;
  if (slots_.size() <= kCachedSlots)
    return for_each_row(get_host_rows(slice),
                        [&](EncodedRow row) { callback(row, find(row.get_key(), KeyFingerprint(row.get_key()))); });
  EncodedRow encoded_row{get_host_rows(slice).data};
  for (std::uint64_t begin = 0; begin < rows; begin += kProbeRows) {
    const std::uint64_t count = min_value(kProbeRows, rows - begin);
    std::array<EncodedRow, kProbeRows> probe_batch;
    std::array<KeyFingerprint, kProbeRows> fingerprints;
    for (std::uint64_t i = 0; i < count; ++i, encoded_row.data += encoded_row.size()) {
      probe_batch[i] = encoded_row;
      fingerprints[i] = KeyFingerprint(encoded_row.get_key());
      __builtin_prefetch(&slots_[get_slot_index(fingerprints[i])]);
    }
    for (std::uint64_t i = 0; i < count; ++i) {
      __builtin_prefetch(slots_[get_slot_index(fingerprints[i])].row.data);
      __builtin_prefetch(&match_counts_[slots_[get_slot_index(fingerprints[i])].group_index]);
    }
    for (std::uint64_t i = 0; i < count; ++i) callback(probe_batch[i], find(probe_batch[i].get_key(), fingerprints[i]));
  }
}

std::shared_ptr<const SortedPartition> BroadcastHashJoin::probe_unique(RowBlockSlice slice, std::uint64_t rows) {
  BinaryKeyGroups::Arrays probed{.owner = build_side_};
  probed.rows.reset(2 * rows);
  probed.starts.reset(rows + 1);
  EncodedRow* joined_rows = probed.rows.data();
  BinaryKeyGroups::Start* start = probed.starts.data();
  std::uint32_t count = 0;
  std::uint32_t rights = 0;
  MatchCounter matches(*this, rows);
  probe_rows(slice, rows, [&](EncodedRow row, const Slot& slot) __attribute__((always_inline)) {
    *start++ = {count, rights << 1 | (row.has_null_key() ? 1 : 0)};
    joined_rows[count++] = row;
    if (slot.row.data == nullptr) return;
    joined_rows[count++] = slot.row;
    ++rights;
    matches.record_match(slot.group_index, false);
  });
  matches.finish();
  *start = {count, rights << 1};
  probed.rows.resize(count);
  return BinaryKeyGroups::from_arrays({std::move(slice)}, std::move(probed));
}

std::shared_ptr<const SortedPartition> BroadcastHashJoin::probe(RowBlockSlice slice, std::uint64_t rows) {
  TENON_ASSERT(slice.size != 0);
  if (slice.block->get_host_data() == nullptr) slice = ensure_host_resident({slice})[0];
  if (has_unique_keys_) return probe_unique(std::move(slice), rows);
  const auto probed = std::make_shared<KeyGroups>();
  probed->owner = build_side_;
  probed->rows.reserve(rows);
  Buffer<KeyRun>& runs = probed->runs;
  runs.reserve(2 * rows);
  probed->first_runs.reserve(rows + 1);
  MatchCounter matches(*this, rows);
  probe_rows(slice, rows, [&](EncodedRow row, const Slot& slot) {
    probed->first_runs.push_back(static_cast<std::uint32_t>(runs.size()));
    runs.push_back({probed->rows.end(), 1, 0, row.has_null_key()});
    probed->rows.push_back(row);
    if (slot.row.data == nullptr) return;
    bool multiplies = false;
    for (const KeyRun& run : (*build_side_)[slot.group_index]) {
      runs.push_back(run);
      multiplies |= run.count > 1;
    }
    matches.record_match(slot.group_index, multiplies);
  });
  matches.finish();
  probed->first_runs.push_back(static_cast<std::uint32_t>(runs.size()));
  probed->slices = {std::move(slice)};
  return probed;
}

std::shared_ptr<const SortedPartition> BroadcastHashJoin::get_build_side_matches(bool once) const {
  const auto all = std::make_shared<KeyGroups>();
  all->owner = build_side_;
  for (std::uint32_t i = 0; i < build_side_->size(); ++i) {
    const KeyGroup group = (*build_side_)[i];
    all->first_runs.push_back(static_cast<std::uint32_t>(all->runs.size()));
    if (match_counts_[i] != 0)
      all->runs.push_back({once ? group[0].rows : nullptr, once ? 1 : match_counts_[i].load(), 0, group[0].is_null});
    for (const KeyRun& run : group) all->runs.push_back(run);
  }
  all->first_runs.push_back(static_cast<std::uint32_t>(all->runs.size()));
  return all;
}

}  // namespace tenon::cpu
