// Bit masks over 64 bytes of text. Included once per Highway target, so it has a toggling include guard.
#if defined(TENON_BYTE_MASK_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef TENON_BYTE_MASK_INL
#undef TENON_BYTE_MASK_INL
#else
#define TENON_BYTE_MASK_INL
#endif

#include <hwy/highway.h>

#include <array>

#include "kernels/core/types.hpp"

HWY_BEFORE_NAMESPACE();
namespace tenon::cpu::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;
using BitMask = std::uint64_t;
using ByteTag = hn::CappedTag<std::int8_t, 64>;
using ByteVector = hn::Vec<ByteTag>;

HWY_INLINE ByteVector broadcast_byte(int byte) { return hn::Set(ByteTag(), static_cast<std::int8_t>(byte)); }

/// Bit i is set when `test`, which takes a vector of signed bytes, holds for byte i.
template <class Test>
HWY_INLINE BitMask find_bytes_if(const char* block, Test test) {
  const ByteTag tag;
  BitMask mask = 0;
#pragma GCC unroll 4
  for (std::size_t offset = 0; offset < 64; offset += hn::Lanes(tag)) {
    BitMask bits = 0;
    hn::StoreMaskBits(tag, test(hn::LoadU(tag, reinterpret_cast<const std::int8_t*>(block) + offset)),
                      reinterpret_cast<std::uint8_t*>(&bits));
    mask |= bits << offset;
  }
  return mask;
}

HWY_INLINE BitMask find_bytes_equal(const char* block, int byte) {
  return find_bytes_if(block, [byte](ByteVector bytes) HWY_ATTR { return hn::Eq(bytes, broadcast_byte(byte)); });
}

/// Finds the bytes from `first` to `last` inclusive. The range wraps from 0xFF to 0.
HWY_INLINE BitMask find_bytes_in_range(const char* block, int first, int last) {
  return find_bytes_if(block, [=](ByteVector bytes) HWY_ATTR {
    return hn::Lt(hn::Sub(bytes, broadcast_byte(first - 128)), broadcast_byte(last - first - 127));
  });
}

HWY_INLINE BitMask make_low_mask(std::size_t count) { return count >= 64 ? ~BitMask{0} : (BitMask{1} << count) - 1; }

HWY_INLINE std::uint32_t get_first_bit_index(BitMask mask) {
  return static_cast<std::uint32_t>(__builtin_ctzll(mask | BitMask{1} << 63));
}
HWY_INLINE std::uint32_t count_bits(BitMask mask) { return static_cast<std::uint32_t>(__builtin_popcountll(mask)); }

/// Appends `base` plus the index of each set bit. It writes up to 16 extra elements, so that the trip count is
/// predictable.
HWY_INLINE std::uint32_t* append_bit_offsets(BitMask mask, std::uint32_t base, std::uint32_t* out) {
  std::uint32_t* end = out + count_bits(mask);
#if HWY_TARGET == HWY_AVX3_DL
  __m512i offsets = _mm512_maskz_compress_epi8(mask, hn::Iota(hn::ScalableTag<std::uint8_t>(), 0).raw);
  const __m512i bases = _mm512_set1_epi32(static_cast<int>(base));
  do {
    _mm512_storeu_si512(
        out,
        _mm512_add_epi32(_mm512_maskz_cvtepu8_epi32(0xFFFF, _mm512_maskz_extracti32x4_epi32(0xF, offsets, 0)), bases));
    offsets = _mm512_maskz_alignr_epi32(0xFFFF, offsets, offsets, 4);
  } while ((out += 16) < end);
#elif HWY_TARGET == HWY_AVX2
  // A table lookup per byte of the mask has no branch, and is faster than a chain of bit scans.
  static constexpr auto kBitIndexes = [] {
    std::array<std::array<std::uint8_t, 8>, 256> table{};
    for (unsigned byte = 0; byte < table.size(); ++byte) {
      for (unsigned rest = byte, i = 0; rest != 0; rest &= rest - 1)
        table[byte][i++] = static_cast<std::uint8_t>(__builtin_ctz(rest));
    }
    return table;
  }();
  const hn::Full256<std::uint32_t> tag;
  auto bases = hn::Set(tag, base);
#pragma GCC unroll 8
  for (int i = 0; i < 8; ++i, mask >>= 8) {
    const auto indexes = hn::LoadU(hn::Full64<std::uint8_t>(), kBitIndexes[mask & 0xFF].data());
    hn::StoreU(hn::Add(bases, hn::PromoteTo(tag, indexes)), tag, out);
    out += count_bits(mask & 0xFF);
    bases = hn::Add(bases, hn::Set(tag, 8));
  }
#else
  for (int group = 8; mask != 0; out += group, group = 4) {
#pragma GCC unroll 8
    for (int i = 0; i < group; ++i, mask &= mask - 1) out[i] = base + get_first_bit_index(mask);
  }
#endif
  return end;
}

/// Returns true if `a` and `b` differ within `size` bytes. It reads at most `kStep` bytes past their first difference.
template <std::size_t kStep = 64>
HWY_INLINE bool has_difference(const char* a, const char* b, std::size_t size) {
  const hn::CappedTag<std::int8_t, kStep> tag;
  for (std::size_t offset = 0;; offset += hn::Lanes(tag)) {
    const auto load = [&](const char* bytes)
                          HWY_ATTR { return hn::LoadU(tag, reinterpret_cast<const std::int8_t*>(bytes) + offset); };
    BitMask unequal = 0;
    hn::StoreMaskBits(tag, hn::Ne(load(a), load(b)), reinterpret_cast<std::uint8_t*>(&unequal));
    if (size - offset <= hn::Lanes(tag)) return (unequal & make_low_mask(size - offset)) != 0;
    if (unequal != 0) return true;
  }
}

}  // namespace tenon::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
