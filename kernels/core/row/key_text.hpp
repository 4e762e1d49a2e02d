// The part of a field that is its key or column name: without padding, and without the `="..."` that keeps a
// spreadsheet from converting it to a number.
#pragma once

#include "kernels/core/csv/field_tokenizer.hpp"

namespace tenon {

/// Returns true for white space, line ends and invisible format characters such as direction marks.
TENON_INLINE bool is_key_padding(std::uint32_t code_point) {
  const auto is_within = [code_point](std::uint32_t first, std::uint32_t last) {
    return code_point - first <= last - first;
  };
  if (code_point < 0x80) return code_point == ' ' || is_within('\t', '\r');
  return code_point == 0x85 || code_point == 0xA0 || code_point == 0xAD || code_point == 0x61C ||
         code_point == 0x180E || is_within(0x200B, 0x200F) || is_within(0x2028, 0x202E) || is_within(0x2060, 0x2069) ||
         code_point == 0x3000 || code_point == 0xFEFF;
}

/// Removes key padding from both ends of `text`. `escape` is the byte that may precede a line end, or Dialect::kNone.
TENON_HOST_DEVICE inline ByteSpan trim_key_padding(ByteSpan text, int escape = Dialect::kNone) {
  const auto is_escape = [&](std::size_t offset) { return static_cast<int>(to_byte(text[offset])) == escape; };
  while (!text.empty()) {
    if (text.size > 1 && is_escape(0) && is_newline_byte(text[1])) text = text.subspan(1);
    const CodePoint first = decode_code_point(text);
    if (first.size == 0 || !is_key_padding(first.value)) break;
    text = text.subspan(first.size);
  }
  while (!text.empty()) {
    std::size_t offset = text.size - 1;
    while (offset > 0 && text.size - offset < 4 && (to_byte(text[offset]) & 0xC0) == 0x80) --offset;
    const CodePoint last = decode_code_point(text.subspan(offset));
    if (offset + last.size != text.size || !is_key_padding(last.value)) break;
    std::size_t escape_count = 0;
    while (is_newline_byte(text[offset]) && escape_count < offset && is_escape(offset - escape_count - 1))
      ++escape_count;
    text.size = offset - escape_count % 2;
  }
  return text;
}

/// The slow path of get_key_text.
TENON_OUTLINED inline ByteSpan get_key_text_generic(const Dialect& dialect, const Field field) {
  const int escape = field.has_escapes ? dialect.escape : Dialect::kNone;
  const ByteSpan text = trim_key_padding(field.text, escape);
  if (text.size < 3 || text[0] != '=' || text.end()[-1] != '"') return text;
  // A quote in the value takes two bytes if it is doubled or escaped.
  const bool is_doubled = field.has_escapes && field.is_quoted && dialect.is_quote('"') && text[1] == '"';
  const std::size_t quote_size = is_doubled || (field.has_escapes && dialect.is_escape(text[1])) ? 2 : 1;
  if (text.size < 1 + 2 * quote_size || text[quote_size] != '"' || text[text.size - quote_size] != text[1]) return text;
  const ByteSpan literal = text.subspan(1 + quote_size).first(text.size - 1 - 2 * quote_size);
  for (const char c : literal) {
    if (c == '"') return text;  // a formula such as ="a"&"b"
  }
  return trim_key_padding(literal, escape);
}

/// Returns true if get_key_text certainly returns all of `text`, which must not be empty. The signed comparisons
/// exclude both ASCII white space and non-ASCII bytes, and `="007"` ends in a quote.
TENON_INLINE bool is_bare_key_text(ByteSpan text) {
  return static_cast<signed char>(text[0]) > ' ' && static_cast<signed char>(text.end()[-1]) > '"';
}

/// Returns the text of `field` without key padding. Of a constant formula such as `="007"`, returns the literal.
TENON_INLINE ByteSpan get_key_text(const Dialect& dialect, const Field& field) {
  if (field.text.empty() || is_bare_key_text(field.text)) return field.text;
  return get_key_text_generic(dialect, Field{field.text, field.is_quoted, field.has_escapes});
}

}  // namespace tenon
