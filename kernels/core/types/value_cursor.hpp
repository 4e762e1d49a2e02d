// Reads the text of a number, date or address one character at a time.
#pragma once

#include "kernels/core/types/string_utils.hpp"

namespace tenon {

/// Decodes a non-ASCII character, and maps typographic variants to ASCII: the full-width forms, the minus sign, the
/// right single quote, and no-break, thin and ideographic spaces. An invalid byte becomes U+FFFD.
TENON_OUTLINED inline CodePoint decode_folded_code_point(ByteSpan text) {
  const auto [code, size] = decode_code_point(text);
  if (size == 0) return {0xFFFD, 1};
  if (code - 0xFF01 < 0x5E) return {code - 0xFEE0, size};
  if (code == 0xA0 || code == 0x2009 || code == 0x202F || code == 0x3000) return {' ', size};
  return {code == 0x2212 ? '-' : code == 0x2019 ? '\'' : code, size};
}

/// Packs a word of up to three characters into an integer, as ValueCursor::take_word does.
TENON_INLINE constexpr std::uint64_t pack_word(const char32_t* word) {
  std::uint64_t packed = 0;
  for (; *word != 0; ++word) packed = packed << 21 | *word;
  return packed;
}

class ValueCursor {
 public:
  /// What `peek` returns after the last character.
  static constexpr std::uint32_t kEnd = 0xFFFFFFFF;

  TENON_INLINE explicit ValueCursor(ByteSpan text) : next_(text.data), end_(text.end()) { advance(); }

  /// Returns the current character, folded as by decode_folded_code_point.
  TENON_INLINE std::uint32_t peek() const { return current_; }
  TENON_INLINE const char* get_position() const { return position_; }
  TENON_INLINE bool is_at_end() const { return current_ == kEnd; }
  TENON_INLINE bool is_at_digit() const { return current_ - '0' < 10; }
  TENON_INLINE bool is_at_letter() const { return (current_ | 0x20) - 'a' < 26; }

  TENON_INLINE void advance() {
    position_ = next_;
    if (next_ == end_) {
      current_ = kEnd;
    } else if (to_byte(*next_) < 0x80) {
      current_ = to_byte(*next_++);
    } else {
      const CodePoint code = decode_folded_code_point({next_, static_cast<std::size_t>(end_ - next_)});
      current_ = code.value;
      next_ += code.size;
    }
  }

  /// Advances if the current character is `expected`, and returns whether it was.
  TENON_INLINE bool take(std::uint32_t expected) {
    if (current_ != expected) return false;
    advance();
    return true;
  }

  /// Appends a run of digits to `value`, modulo 2^64, and returns its length.
  TENON_INLINE int take_digits(std::uint64_t& value) {
    int count = 0;
    for (; is_at_digit(); ++count, advance()) value = value * 10 + (current_ - '0');
    return count;
  }

  /// Takes a run of up to three letters, dollar signs and non-ASCII characters. Returns 0 if there is none.
  TENON_INLINE std::uint64_t take_word() {
    std::uint64_t packed = 0;
    for (int i = 0; i < 3 && (is_at_letter() || current_ == '$' || (current_ >= 0x80 && !is_at_end())); ++i, advance())
      packed = packed << 21 | current_;
    return packed;
  }

 private:
  const char* position_ = nullptr;  // of the current character
  const char* next_;
  const char* end_;
  std::uint32_t current_ = kEnd;
};

}  // namespace tenon
