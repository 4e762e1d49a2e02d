// The 256-bit unsigned integer of exact sums. CUDA has no integer wider than 128 bits.
#pragma once

#include "kernels/core/types.hpp"

namespace tenon {

/// Arithmetic is modulo 2^256.
struct UInt256 {
  std::uint64_t limbs[4] = {};  // the least significant first

  UInt256() = default;

  // NOLINTNEXTLINE(google-explicit-constructor): a widening conversion
  TENON_INLINE UInt256(UInt128 low, UInt128 high = 0)
      : limbs{static_cast<std::uint64_t>(low), static_cast<std::uint64_t>(low >> 64), static_cast<std::uint64_t>(high),
              static_cast<std::uint64_t>(high >> 64)} {}

  TENON_INLINE UInt128 get_low() const { return UInt128{limbs[1]} << 64 | limbs[0]; }
  TENON_INLINE UInt128 get_high() const { return UInt128{limbs[3]} << 64 | limbs[2]; }
  TENON_INLINE bool fits_64_bits() const { return (limbs[1] | limbs[2] | limbs[3]) == 0; }
  TENON_INLINE bool is_zero() const { return fits_64_bits() && limbs[0] == 0; }

  TENON_INLINE bool operator<(const UInt256& other) const {
    return get_high() == other.get_high() ? get_low() < other.get_low() : get_high() < other.get_high();
  }

  TENON_INLINE UInt256 operator+(const UInt256& other) const {
    const UInt128 low = get_low() + other.get_low();
    return {low, get_high() + other.get_high() + (low < get_low() ? 1 : 0)};
  }

  TENON_INLINE UInt256 operator-(const UInt256& other) const {
    return {get_low() - other.get_low(), get_high() - other.get_high() - (get_low() < other.get_low() ? 1 : 0)};
  }

  /// Multiplies by 10 and adds `digit`.
  TENON_INLINE void append_digit(unsigned digit) {
    UInt128 carry = digit;
    for (std::uint64_t& limb : limbs) {
      carry += UInt128{limb} * 10;
      limb = static_cast<std::uint64_t>(carry);
      carry >>= 64;
    }
  }

  /// Divides in place, and returns the remainder.
  TENON_OUTLINED std::uint64_t divide(std::uint64_t divisor) {
    std::uint64_t remainder = 0;
    for (int i = fits_64_bits() ? 0 : 3; i >= 0; --i) {
      const std::uint64_t limb = limbs[i];
      limbs[i] = static_cast<std::uint64_t>((UInt128{remainder} << 64 | limb) / divisor);
      remainder = limb - limbs[i] * divisor;
    }
    return remainder;
  }
};

}  // namespace tenon
