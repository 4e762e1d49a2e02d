// The CPU's BroadcastJoin. The build side is sorted into key groups, and a linear-probing hash table maps each key's
// fingerprint to its group. A probe pairs every row with that group's runs, so all join kinds and output programs run
// on the same code as the sort-merge join.
//
// Memory: the encoded build rows plus at most kRowOverheadBytes per row.
#pragma once

#include <atomic>

#include "kernels/common/hash.hpp"
#include "kernels/cpu/join/key_groups.hpp"

namespace tenon::cpu {

class BroadcastHashJoin final : public BroadcastJoin {
 public:
  /// `build_side` has the rows of every input but the first. With `exact_counts`, every match is counted.
  BroadcastHashJoin(std::shared_ptr<const KeyGroups> build_side, bool exact_counts);

  std::shared_ptr<const SortedPartition> probe(RowBlockSlice slice, std::uint64_t rows) override;
  std::shared_ptr<const SortedPartition> get_build_side_matches(bool once) const override;

 private:
  struct Slot {
    EncodedRow row{nullptr};  // a build row with the key; null in an empty slot
    KeyFingerprint fingerprint{};
    std::uint32_t group_index = 0;
  };

  const Slot& find(ByteSpan key, KeyFingerprint fingerprint) const;
  std::size_t get_slot_index(KeyFingerprint fingerprint) const { return fingerprint.get_hash() >> shift_; }
  class MatchCounter;

  std::shared_ptr<const SortedPartition> probe_unique(RowBlockSlice slice, std::uint64_t rows);

  /// Calls `callback` with each row and its key's slot.
  template <class Callback>
  void probe_rows(const RowBlockSlice& slice, std::uint64_t rows, Callback&& callback) const;

  std::shared_ptr<const KeyGroups> build_side_;
  bool exact_counts_;
  bool has_unique_keys_ = true;  // each build key has one row, of input 1
  std::vector<Slot> slots_;
  unsigned shift_;
  std::vector<std::atomic<std::uint64_t>> match_counts_;
};

}  // namespace tenon::cpu
