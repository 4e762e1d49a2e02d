// Vectors of unsigned 64-bit integers. Included once per Highway target, so it has a toggling include guard.
#if defined(TENON_U64_VECTOR_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef TENON_U64_VECTOR_INL
#undef TENON_U64_VECTOR_INL
#else
#define TENON_U64_VECTOR_INL
#endif

#include "kernels/cpu/simd/byte_mask-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace tenon::cpu::HWY_NAMESPACE {

using U64Tag = hn::CappedTag<std::uint64_t, 8>;
using U64Vector = hn::Vec<U64Tag>;
using U64Mask = hn::Mask<U64Tag>;

HWY_INLINE U64Vector broadcast(std::uint64_t value) { return hn::Set(U64Tag(), value); }
HWY_INLINE U64Mask is_greater(U64Vector a, std::uint64_t b) { return hn::Gt(a, broadcast(b)); }
HWY_INLINE std::uint64_t sum_lanes(U64Vector values) { return hn::GetLane(hn::SumOfLanes(U64Tag(), values)); }

/// Requires values below 2^32.
HWY_INLINE U64Vector multiply_u32(U64Vector a, U64Vector b) {
#if HWY_TARGET == HWY_SCALAR
  return broadcast(hn::GetLane(a) * hn::GetLane(b));
#else
  const hn::Repartition<std::uint32_t, U64Tag> halves;
  return hn::MulEven(hn::BitCast(halves, a), hn::BitCast(halves, b));
#endif
}

}  // namespace tenon::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
