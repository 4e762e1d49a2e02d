// White space, digit and UTF-8 helpers.
#pragma once

#include "kernels/core/types.hpp"

namespace tenon {

TENON_INLINE bool is_digit(char c) { return to_byte(c) - '0' < 10U; }
TENON_INLINE bool is_newline_byte(char c) { return c == '\n' || c == '\r'; }
TENON_INLINE char to_ascii_lower(char c) { return to_byte(c) - 'A' < 26U ? static_cast<char>(c + ('a' - 'A')) : c; }

inline constexpr std::uint64_t kByteBroadcast = 0x0101010101010101;

/// Loads 1 to 8 bytes at `pointer`, and fills the rest of the word with `filler` bytes.
TENON_INLINE std::uint64_t load_filled(const char* pointer, std::size_t bytes, std::uint64_t filler) {
  const std::uint64_t kept = ~std::uint64_t{0} >> (64 - 8 * bytes);
  return (load<std::uint64_t>(pointer) & kept) | (filler * kByteBroadcast & ~kept);
}

/// Returns the eight decimal digits of a value below 10^8 as bytes from 0 to 9, the first digit in the lowest byte
/// (SWAR).
TENON_INLINE std::uint64_t to_digit_bytes(std::uint64_t value) {
  std::uint64_t word = value / 10000 | value % 10000 << 32;
  const std::uint64_t hundreds = word * 10486 >> 20 & 0x0000007F0000007F;
  word = hundreds | (word - 100 * hundreds) << 16;
  const std::uint64_t tens = word * 103 >> 10 & 0x000F000F000F000F;
  return tens | (word - 10 * tens) << 8;
}

/// Parses the first 1 to 8 bytes of `word` as decimal digits (SWAR). Returns false if any is not a digit.
TENON_INLINE bool parse_digits(std::uint64_t word, std::size_t bytes, std::uint64_t& value) {
  word = (word ^ ('0' * kByteBroadcast)) << (64 - 8 * bytes);
  value = (word * 10 + (word >> 8)) & 0x00FF00FF00FF00FF;
  value = (value * 100 + (value >> 16)) & 0x0000FFFF0000FFFF;
  value = (value * 10000 + (value >> 32)) & 0xFFFFFFFF;
  return (((word + 0x76 * kByteBroadcast) | word) & (0x80 * kByteBroadcast)) == 0;
}

/// The length of the white space character (space, tab, U+00A0, U+3000) that starts `text`, or 0.
TENON_INLINE std::uint32_t get_leading_space_size(ByteSpan text) {
  if (text.empty()) return 0;
  if (text[0] == ' ' || text[0] == '\t') return 1;
  if (text.size >= 2 && text[0] == '\xC2' && text[1] == '\xA0') return 2;
  return text.size >= 3 && text[0] == '\xE3' && text[1] == '\x80' && text[2] == '\x80' ? 3 : 0;
}

/// The length of the white space character that ends `text`, or 0.
TENON_INLINE std::uint32_t get_trailing_space_size(ByteSpan text) {
  if (text.empty()) return 0;
  const char* end = text.end();
  if (end[-1] == ' ' || end[-1] == '\t') return 1;
  if (text.size >= 2 && end[-1] == '\xA0' && end[-2] == '\xC2') return 2;
  return text.size >= 3 && end[-1] == '\x80' && end[-2] == '\x80' && end[-3] == '\xE3' ? 3 : 0;
}

TENON_INLINE ByteSpan trim_whitespace(ByteSpan text) {
  // A signed comparison excludes both ASCII white space and multi-byte characters.
  if (text.empty() || (static_cast<signed char>(text[0]) > ' ' && static_cast<signed char>(text.end()[-1]) > ' ')) {
    return text;
  }
  while (const std::uint32_t size = get_leading_space_size(text)) text = text.subspan(size);
  while (const std::uint32_t size = get_trailing_space_size(text)) text.size -= size;
  return text;
}

TENON_INLINE ByteSpan strip_byte_order_mark(ByteSpan text) {
  return text.size >= 3 && text[0] == '\xEF' && text[1] == '\xBB' && text[2] == '\xBF' ? text.subspan(3) : text;
}

struct CodePoint {
  std::uint32_t value;
  std::uint32_t size;  // 0 when the bytes are not UTF-8
};

/// Decodes the first character. Requires non-empty `text`.
TENON_INLINE CodePoint decode_code_point(ByteSpan text) {
  const unsigned lead = to_byte(text[0]);
  if (lead < 0x80) return {lead, 1};
  const std::uint32_t size = lead < 0xE0 ? 2 : lead < 0xF0 ? 3 : 4;
  if (lead < 0xC2 || lead > 0xF4 || text.size < size) return {0, 0};
  std::uint32_t value = lead & (0x7FU >> size);
  for (std::uint32_t i = 1; i < size; ++i) {
    if ((to_byte(text[i]) & 0xC0) != 0x80) return {0, 0};
    value = value << 6 | (to_byte(text[i]) & 0x3F);
  }
  const bool overlong = (size == 3 && value < 0x800) || (size == 4 && value < 0x10000);
  const bool surrogate = value - 0xD800 < 0x800;
  return {value, overlong || surrogate || value > 0x10FFFF ? 0 : size};
}

/// Returns the length of the longest prefix that is valid UTF-8.
TENON_HOST_DEVICE inline std::size_t get_valid_utf8_size(ByteSpan text) {
  std::size_t offset = 0;
  while (offset < text.size) {
    const std::uint32_t size = decode_code_point(text.subspan(offset)).size;
    if (size == 0) break;
    offset += size;
  }
  return offset;
}

}  // namespace tenon
