// Escaping of text that a spreadsheet would evaluate as a formula.
#pragma once

#include "kernels/core/types/value_parser.hpp"

namespace tenon {

/// A spreadsheet reads `-5` and `-1,5` as numbers, and so runs nothing.
TENON_HOST_DEVICE inline bool is_plain_number(ByteSpan text) {
  return scan_number(text, {}).valid || scan_number(text, {','}).valid;
}

/// Whether a spreadsheet may evaluate a cell. `prefix` is its first three bytes or more. `whole` is all of it, or empty
/// if that is not available, in which case it is not taken for a number. Not inlined, as it would be in every row
/// writer.
TENON_HOST_DEVICE inline __attribute__((noinline)) bool is_formula(ByteSpan prefix, ByteSpan whole) {
  if (prefix.empty()) return false;
  const CodePoint first = decode_code_point(prefix);
  // East Asian versions of Excel also accept the full-width forms, U+FF01 to U+FF5E.
  const std::uint32_t c = first.value - 0xFF01 < 0x5E ? first.value - 0xFEE0 : first.value;
  if (c == '+' || c == '-') return prefix.size > first.size && !is_plain_number(whole);
  return c == '=' || c == '@' || c == '\t' || c == '\r';
}

/// Copies a cell byte by byte to `put`, and inserts `'` before each formula that follows `;`, a line end, or a comma
/// that is not the delimiter. A spreadsheet whose locale has another delimiter ignores the cell's quotes and starts a
/// new cell there.
template <class Put>
class InnerFormulaEscaper {
 public:
  TENON_INLINE InnerFormulaEscaper(ByteSpan delimiter, const Put& put)
      : put_(put), splits_at_comma_(delimiter.size != 1 || delimiter[0] != ',') {}

  TENON_HOST_DEVICE void add(char c) {
    const bool is_separator = c == ';' || is_newline_byte(c) || (c == ',' && splits_at_comma_);
    if (is_separator || pending_size_ == kMaxPendingBytes) flush(is_separator);
    // Quotes that open the new cell do not stop it from being a formula.
    if (is_buffering_ && !is_separator && (c != '"' || pending_size_ != 0)) {
      pending_[pending_size_++] = c;
    } else {
      put_(c);
    }
    is_buffering_ |= is_separator;
  }

  TENON_INLINE void finish() { flush(true); }

 private:
  static constexpr std::uint32_t kMaxPendingBytes = 48;

  TENON_HOST_DEVICE void flush(bool is_complete) {
    const ByteSpan pending{pending_, pending_size_};
    if (is_formula(pending, is_complete ? pending : ByteSpan{})) put_('\'');
    for (const char c : pending) put_(c);
    pending_size_ = 0;
    is_buffering_ = false;
  }

  const Put& put_;
  bool splits_at_comma_;
  bool is_buffering_ = false;
  std::uint32_t pending_size_ = 0;
  char pending_[kMaxPendingBytes] = {};  // the first bytes after a separator
};

}  // namespace tenon
