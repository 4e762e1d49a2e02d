// IPv4 and IPv6 addresses.
#pragma once

#include "kernels/core/types/string_utils.hpp"

namespace tenon {

/// The bits above an IPv4 address in its IPv6 form, `::ffff:a.b.c.d`.
inline constexpr std::uint32_t kMappedIpv4Prefix = 0xFFFF;

/// Parses four decimal bytes. A leading zero is an error, since some programs read it as octal.
TENON_INLINE bool parse_ipv4_address(ByteSpan text, std::uint32_t& address) {
  std::size_t offset = 0;
  for (int i = 0; i < 4; ++i) {
    if (i > 0 && (offset == text.size || text[offset++] != '.')) return false;
    const std::size_t begin = offset;
    std::uint32_t byte = 0;
    for (; offset < text.size && offset < begin + 3 && is_digit(text[offset]); ++offset)
      byte = byte * 10 + (to_byte(text[offset]) - '0');
    if (offset == begin || byte > 255 || (offset > begin + 1 && text[begin] == '0')) return false;
    address = address << 8 | byte;
  }
  return offset == text.size;
}

/// Parses hexadecimal groups separated by single colons, the last two of which may be an IPv4 address if `is_last`.
/// Returns the number of groups, or -1.
TENON_INLINE int parse_ipv6_groups(ByteSpan text, bool is_last, UInt128& groups) {
  int count = 0;
  for (; !text.empty(); ++count) {
    if (std::uint32_t ipv4 = 0; is_last && parse_ipv4_address(text, ipv4)) {
      groups = groups << 32 | ipv4;
      return count + 2;
    }
    std::uint32_t group = 0;
    std::size_t size = 0;
    for (; size < text.size && text[size] != ':'; ++size) {
      const unsigned letter = to_byte(to_ascii_lower(text[size])) - 'a';
      if (size == 4 || (letter >= 6 && !is_digit(text[size]))) return -1;
      group = group << 4 | (letter < 6 ? letter + 10 : to_byte(text[size]) - '0');
    }
    if (size == 0 || size + 1 == text.size) return -1;
    groups = groups << 16 | group;
    text = text.subspan(min_value(size + 1, text.size));
  }
  return count;
}

/// Parses an address as RFC 4291 writes it. An IPv4 address gives its IPv6 form.
TENON_OUTLINED inline bool parse_ip_address(ByteSpan text, UInt128& address) {
  if (std::uint32_t ipv4 = 0; parse_ipv4_address(text, ipv4)) {
    address = UInt128{kMappedIpv4Prefix} << 32 | ipv4;
    return true;
  }
  std::size_t gap = 0;
  while (gap + 1 < text.size && (text[gap] != ':' || text[gap + 1] != ':')) ++gap;
  const bool has_gap = gap + 1 < text.size;
  UInt128 head = 0;
  address = 0;
  const int head_count = has_gap ? parse_ipv6_groups(text.first(gap), false, head) : 0;
  const int tail_count = parse_ipv6_groups(text.subspan(has_gap ? gap + 2 : 0), true, address);
  if (head_count < 0 || tail_count < 0 || (has_gap ? head_count + tail_count > 7 : tail_count != 8)) return false;
  if (head_count > 0) address |= head << 16 * (8 - head_count);
  return true;
}

}  // namespace tenon
