// The first byte of a key column in a normalized key, which gives its type and so its layout.
//
//   decimal   0x10, 0x11 or 0x12 by sign; unless it is zero, an exponent, digit pairs and 0 (inverted if negative)
//   time      0x13, 39 bits of seconds and a flag, then 8 bytes of fraction if that is set; only in sort keys
//   address   0x14 and 4 bytes, or 0x15 and 16; only in sort keys
//   integer   0x20 - n or 0x20 + n, then its n bytes (inverted if negative)
//   text      0x30, its bytes (0 and 1 escaped by 1), then 0
//             with a common prefix: 0x31 and the bytes after it; without it, 0x30 or 0x32 if it sorts below or above
//   null      0xFF
//
// A descending column has all its bytes inverted, except that text starts with 0xF0 and null stays 0xFF. So values,
// text and nulls come in that order in both directions.
#pragma once

namespace tenon {

inline constexpr unsigned kNegativeDecimalTypeCode = 0x10;
inline constexpr unsigned kZeroDecimalTypeCode = 0x11;
inline constexpr unsigned kPositiveDecimalTypeCode = 0x12;
inline constexpr unsigned kTimeTypeCode = 0x13;
inline constexpr unsigned kIpv4TypeCode = 0x14;
inline constexpr unsigned kIpv6TypeCode = 0x15;
inline constexpr unsigned kIntegerTypeCode = 0x20;
inline constexpr unsigned kTextTypeCode = 0x30;
inline constexpr unsigned kPrefixedTextTypeCode = 0x31;
inline constexpr unsigned kAbovePrefixTypeCode = 0x32;
inline constexpr unsigned kDescendingTextTypeCode = 0xF0;
inline constexpr unsigned kNullTypeCode = 0xFF;

}  // namespace tenon
