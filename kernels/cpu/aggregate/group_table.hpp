// The hash table from raw key to accumulators that all pre-aggregating threads share. It is split into shards by hash,
// each with a mutex, and a thread processes all of a batch's rows for one shard under one lock.
//
// Memory: 13 to 32 bytes per key.
#pragma once

#include <deque>
#include <mutex>

#include "kernels/core/aggregate/accumulator.hpp"
#include "kernels/cpu/hash_table.hpp"

namespace tenon::cpu {

class ShardedGroupTable {
 public:
  static constexpr std::size_t kMaxShards = 32;

  struct Entry {
    std::uint64_t hash;  // from hash_raw_key
    AccumulatorHeader* header;
  };

  /// `key_count` is an estimate. `slabs` enables the SlabAllocator.
  ShardedGroupTable(std::uint64_t key_count, std::uint32_t threads, bool slabs);

  std::size_t get_shard_count() const { return shards_.size(); }
  TENON_INLINE static std::size_t get_shard_index(std::uint64_t hash, std::size_t shards) {
    return hash >> 32 & (shards - 1);
  }

  /// Calls `visit` with each shard's index and table, in the order in which their locks become free. The lock also
  /// protects the accumulators that the table points to.
  template <class Visit>
  void for_each_shard(const Visit& visit) {
    const std::size_t count = get_shard_count();
    std::uint64_t left = (std::uint64_t{1} << count) - 1;
    for (std::size_t i = next_++ % count, tries = 0; left != 0; i = (i + 1) % count) {
      if ((left >> i & 1) == 0) continue;
      std::unique_lock lock(shards_[i].mutex, std::defer_lock);
      if (++tries > kMaxSpinCount) lock.lock();
      if (!lock && !lock.try_lock()) continue;
      visit(i, std::as_const(shards_[i].table));
      left ^= std::uint64_t{1} << i;
      tries = 0;
    }
  }

  /// Inserts `entries`, each with `sums` accumulators. An entry replaces any earlier one with the same key.
  void insert_entries(std::span<const Entry> entries, std::size_t sums);

  // These require that no other thread is using the table.
  std::uint64_t get_memory_bytes() const;
  void clear();

 private:
  /// Lock attempts before a thread blocks. A shard is normally held for less time than they take.
  static constexpr std::size_t kMaxSpinCount = 2000;

  struct alignas(64) Shard {
    explicit Shard(PointerHashTable first) : table(std::move(first)) {}

    std::mutex mutex;
    PointerHashTable table;
    std::uint64_t key_count = 0;
  };

  void grow_shard(Shard& shard, std::size_t sums);

  std::mutex slabs_mutex_;
  SlabAllocator slabs_;
  std::deque<Shard> shards_;
  std::atomic<std::size_t> next_ = 0;
};

}  // namespace tenon::cpu
