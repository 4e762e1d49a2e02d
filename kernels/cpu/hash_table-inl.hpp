// Branch-free probe of a PointerHashTable bucket. Included once per Highway target, so it has a toggling include guard.
#if defined(TENON_HASH_TABLE_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef TENON_HASH_TABLE_INL
#undef TENON_HASH_TABLE_INL
#else
#define TENON_HASH_TABLE_INL
#endif

#include "kernels/cpu/hash_table.hpp"
#include "kernels/cpu/simd/u64_vector-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace tenon::cpu::HWY_NAMESPACE {

/// Returns the first slot of the bucket that has the hash's tag or is empty, or else the bucket's last slot. If that
/// slot is empty, the key is absent and belongs there. Each slot is read once, so this holds during concurrent
/// insertion.
HWY_INLINE PointerHashTable::Slot* probe_bucket(PointerHashTable::View table, std::uint64_t hash) {
  const U64Tag tag;
  PointerHashTable::Slot* bucket = table.get_bucket(hash);
  unsigned slots = 1U << (PointerHashTable::kBucketSlots - 1);
  for (std::size_t position = 0; position < PointerHashTable::kBucketSlots; position += hn::Lanes(tag)) {
    const U64Vector hash_tags = hn::ShiftRight<PointerHashTable::kHashTagShift>(hn::Load(tag, bucket + position));
    const U64Mask own = hn::Eq(hash_tags, broadcast(PointerHashTable::get_hash_tag(hash)));
    std::uint8_t bits[8] = {};
    hn::StoreMaskBits(tag, hn::Or(own, hn::Eq(hash_tags, broadcast(0))), bits);
    slots |= unsigned{bits[0]} << position;
  }
  return bucket + __builtin_ctz(slots);
}

}  // namespace tenon::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
