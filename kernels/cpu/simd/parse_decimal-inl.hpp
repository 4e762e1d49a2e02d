// parse_short_decimal for a vector of fields, with an optional minus sign. Included once per Highway target, so it has
// a toggling include guard.
#if defined(TENON_PARSE_DECIMAL_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef TENON_PARSE_DECIMAL_INL
#undef TENON_PARSE_DECIMAL_INL
#else
#define TENON_PARSE_DECIMAL_INL
#endif

#include "kernels/core/types/decimal.hpp"
#include "kernels/cpu/simd/u64_vector-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace tenon::cpu::HWY_NAMESPACE {

/// A decimal in one word: 56 bits of magnitude, 6 of scale, the sign and a validity bit. It is 0 for no value.
struct PackedDecimal {
  std::uint64_t word = 0;

  /// Returns no value if the magnitude does not fit.
  HWY_INLINE static PackedDecimal from_decimal(const Decimal& value) {
    if (value.magnitude >> 56 != 0) return {};
    return {static_cast<std::uint64_t>(value.magnitude) | static_cast<std::uint64_t>(value.scale) << 56 |
            std::uint64_t{value.negative ? 3U : 2U} << 62};
  }

  HWY_INLINE std::uint64_t get_magnitude() const { return word << 8 >> 8; }
  HWY_INLINE std::uint8_t get_scale() const { return word >> 56 & 63; }
  HWY_INLINE std::size_t get_sign_bit() const { return word >> 62 & 1; }
  HWY_INLINE std::uint32_t get_value_count() const { return static_cast<std::uint32_t>(word >> 63); }
};

/// Parses fields, given as their first eight bytes in `words` and their `sizes`, into PackedDecimals. A field that is
/// longer, malformed or of `excluded_scale` gives no value.
HWY_INLINE U64Vector parse_packed_decimals(U64Vector words, U64Vector sizes, char point, std::uint64_t excluded_scale) {
  const U64Mask negative = hn::Eq(hn::And(words, broadcast(0xFF)), broadcast('-'));
  const U64Vector bytes = hn::Add(sizes, hn::VecFromMask(U64Tag(), negative));
  // Right-aligns the digits, which fills the leading positions with zeros.
  const U64Vector shift_bits = hn::And(hn::ShiftLeft<3>(hn::Sub(broadcast(8), bytes)), broadcast(56));
  U64Vector digits = hn::Shl(
      hn::Xor(hn::IfThenElse(negative, hn::ShiftRight<8>(words), words), broadcast('0' * kByteBroadcast)), shift_bits);

  const U64Vector others = hn::Xor(digits, broadcast((to_byte(point) ^ '0') * kByteBroadcast));
  const U64Vector points =
      hn::And(hn::AndNot(others, hn::Sub(others, broadcast(kByteBroadcast))), broadcast(0x80 * kByteBroadcast));
  const U64Mask is_integer = hn::Eq(points, broadcast(0));
  const U64Vector to_point = hn::IfThenZeroElse(is_integer, hn::Xor(points, hn::Sub(points, broadcast(1))));
  const U64Vector scale = hn::IfThenZeroElse(is_integer, hn::ShiftRight<3>(hn::PopulationCount(hn::Not(to_point))));
  digits = hn::Or(hn::AndNot(to_point, digits), hn::And(to_point, hn::ShiftLeft<8>(digits)));

  const U64Vector non_digits =
      hn::And(hn::Or(hn::Add(digits, broadcast(0x76 * kByteBroadcast)), digits), broadcast(0x80 * kByteBroadcast));
  const U64Mask fits = hn::AndNot(is_greater(sizes, 8), hn::Gt(bytes, hn::IfThenZeroElse(is_integer, broadcast(1))));
  const U64Mask is_value = hn::AndNot(hn::Eq(scale, broadcast(excluded_scale)),
                                      hn::And(hn::And(fits, is_greater(sizes, 0)), hn::Eq(non_digits, broadcast(0))));

  const U64Vector tens = hn::Add(hn::ShiftLeft<3>(digits), hn::ShiftLeft<1>(digits));
  const U64Vector pairs = hn::And(hn::Add(tens, hn::ShiftRight<8>(digits)), broadcast(0x00FF00FF00FF00FF));
  const U64Vector hundreds =
      hn::Add(hn::Add(hn::ShiftLeft<6>(pairs), hn::ShiftLeft<5>(pairs)), hn::ShiftLeft<2>(pairs));
  const U64Vector fours = hn::And(hn::Add(hundreds, hn::ShiftRight<16>(pairs)), broadcast(0x0000FFFF0000FFFF));
  const U64Vector magnitude =
      hn::Add(multiply_u32(hn::And(fours, broadcast(0xFFFF)), broadcast(10'000)), hn::ShiftRight<32>(fours));
  const U64Vector flags =
      hn::IfThenElse(negative, broadcast(std::uint64_t{3} << 62), broadcast(std::uint64_t{2} << 62));
  return hn::IfThenElseZero(is_value, hn::Or(hn::Or(magnitude, hn::ShiftLeft<56>(scale)), flags));
}

}  // namespace tenon::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
