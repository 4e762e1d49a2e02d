#include "kernels/cpu/aggregate/group_table.hpp"

#include <bit>

#include "kernels/cpu/aggregate/aggregate_rows.hpp"

namespace tenon::cpu {

ShardedGroupTable::ShardedGroupTable(std::uint64_t key_count, std::uint32_t threads, bool slabs) : slabs_(slabs) {
  const std::size_t count = threads == 1 ? 1 : min_value(std::bit_ceil(4 * std::size_t{threads}), kMaxShards);
  while (shards_.size() < count)
    shards_.emplace_back(PointerHashTable((key_count + key_count / 8) / count, slabs_)).table.clear();
}

void ShardedGroupTable::insert_entries(std::span<const Entry> entries, std::size_t sums) {
  constexpr std::size_t kPrefetchDistance = 16;
  std::vector<Buffer<Entry>> lists(get_shard_count());
  for (const Entry& entry : entries) lists[get_shard_index(entry.hash, lists.size())].push_back(entry);
  for_each_shard([&](std::size_t shard_index, const PointerHashTable& table) {
    const Buffer<Entry>& list = lists[shard_index];
    for (std::size_t i = 0; i < list.size(); ++i) {
      __builtin_prefetch(table.get_view().get_bucket(list[min_value(i + kPrefetchDistance, list.size() - 1)].hash));
      const AccumulatorHeader& own = *list[i].header;
      const auto [slot, found] = table.find(list[i].hash, [&](const char* address) {
        return AccumulatorHeader::from_address(address).has_key(own.key_descriptor, own.get_raw_key(sums).data, sums);
      });
      *slot = PointerHashTable::make_slot(list[i].hash, &own);
      if (!found && table.is_full_with(++shards_[shard_index].key_count)) grow_shard(shards_[shard_index], sums);
    }
  });
}

void ShardedGroupTable::grow_shard(Shard& shard, std::size_t sums) {
  std::unique_lock lock(slabs_mutex_);
  const PointerHashTable old = std::exchange(shard.table, PointerHashTable(2 * shard.key_count, slabs_));
  lock.unlock();
  shard.table.clear();
  for (const PointerHashTable::Slot slot : old.get_slots()) {
    if (slot == 0) continue;
    const std::uint64_t hash =
        hash_raw_key(AccumulatorHeader::from_address(PointerHashTable::get_pointer(slot)).get_raw_key(sums));
    *shard.table.find(hash, [](const char* /*address*/) { return false; }).first = slot;
  }
}

std::uint64_t ShardedGroupTable::get_memory_bytes() const {
  std::uint64_t slots = 0;
  for (const Shard& shard : shards_) slots += shard.table.get_slots().size;
  return slots * sizeof(PointerHashTable::Slot);
}

void ShardedGroupTable::clear() {
  for (Shard& shard : shards_) {
    if (std::exchange(shard.key_count, 0) != 0) shard.table.clear();
  }
}

}  // namespace tenon::cpu
