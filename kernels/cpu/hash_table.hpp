// An open-addressing hash table of tagged pointers, with linear probing. The caller stores and compares the keys.
//
// Memory: 16 bytes per key, at the load factor of 1/2 that the constructor chooses.
#pragma once

#include <atomic>

#include "kernels/common/row_block.hpp"

namespace tenon::cpu {

class PointerHashTable {
 public:
  /// A pointer in the low 48 bits, then kMatchedFlag, then 15 bits of the hash. An empty slot is 0.
  using Slot = std::uint64_t;

  static constexpr unsigned kHashTagShift = 49;
  static constexpr Slot kMatchedFlag = Slot{1} << 48;

  /// The slots of one cache line. A key takes the first empty slot from the start of its bucket.
  static constexpr std::size_t kBucketSlots = 8;

  /// With `key_count` keys, about 1% overflow their bucket. The slots are uninitialized until `clear` is called.
  PointerHashTable(std::uint64_t key_count, SlabAllocator& slabs)
      : buckets_(get_bucket_count(key_count)), block_(slabs.allocate_untouched(estimate_bytes(key_count) + 64)) {
    slots_ = reinterpret_cast<Slot*>(block_->data() + -reinterpret_cast<std::uintptr_t>(block_->data()) % 64);
  }

  static std::uint64_t estimate_bytes(std::uint64_t key_count) {
    return get_bucket_count(key_count) * kBucketSlots * sizeof(Slot);
  }
  Span<Slot> get_slots() const { return {slots_, buckets_ * kBucketSlots}; }
  bool is_full_with(std::uint64_t key_count) const { return 8 * key_count >= 5 * get_slots().size; }
  void clear() const { std::ranges::fill(get_slots(), 0); }

  /// A copy of the members that a probe loop keeps in registers.
  struct View {
    Slot* slots;
    std::uint64_t buckets;

    TENON_INLINE Slot* get_bucket(std::uint64_t hash) const {
      return slots + ((hash & 0xFFFFFFFF) * buckets >> 32) * kBucketSlots;
    }
  };

  TENON_INLINE View get_view() const { return {slots_, buckets_}; }

  TENON_INLINE static Slot get_hash_tag(std::uint64_t hash) { return hash >> kHashTagShift | 1; }

  TENON_INLINE static Slot make_slot(std::uint64_t hash, const void* address) {
    return get_hash_tag(hash) << kHashTagShift | reinterpret_cast<std::uintptr_t>(address);
  }

  TENON_INLINE static Slot replace_pointer(Slot slot, const void* address) {
    return (slot & ~(kMatchedFlag - 1)) | reinterpret_cast<std::uintptr_t>(address);
  }

  // NOLINTNEXTLINE(performance-no-int-to-ptr)
  TENON_INLINE static char* get_pointer(Slot slot) { return reinterpret_cast<char*>(slot & (kMatchedFlag - 1)); }

  /// Reads a slot that another thread may write.
  TENON_INLINE static Slot load_slot(Slot& slot) { return std::atomic_ref(slot).load(std::memory_order_relaxed); }

  /// Returns the slot whose pointer satisfies `has_key` and true, or else an empty slot and false.
  template <class HasKey>
  TENON_INLINE std::pair<Slot*, bool> find(std::uint64_t hash, HasKey&& has_key) const {
    for (Slot* slot = get_view().get_bucket(hash);; slot = slot + 1 == get_slots().end() ? slots_ : slot + 1) {
      const Slot value = load_slot(*slot);
      if (value == 0) return {slot, false};
      if (value >> kHashTagShift == get_hash_tag(hash) && has_key(get_pointer(value))) return {slot, true};
    }
  }

 private:
  static std::uint64_t get_bucket_count(std::uint64_t key_count) { return 2 * key_count / kBucketSlots + 1; }

  std::uint64_t buckets_;
  std::shared_ptr<HostRowBlock> block_;
  Slot* slots_;
};

}  // namespace tenon::cpu
