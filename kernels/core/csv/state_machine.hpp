// The CSV dialect, and the quote state machine that determines where rows end.
#pragma once

#include "kernels/core/types/string_utils.hpp"

namespace tenon {

enum class DelimiterMode : std::uint8_t {
  Delimiter,
  Spaces,     // runs of white space
  SpaceRuns,  // runs of two or more white space characters, or a tab
};

struct Dialect {
  static constexpr int kNone = -1;
  static constexpr std::uint32_t kMaxDelimiterBytes = 32;

  DelimiterMode delimiter_mode = DelimiterMode::Delimiter;
  std::uint8_t delimiter_size = 1;
  char delimiter_bytes[kMaxDelimiterBytes] = {','};
  bool space_follows = false;  // a space after a delimiter is part of it
  int quote = '"';             // a byte or kNone
  int escape = kNone;          // never the quote
  int wide_column = kNone;     // with Spaces and two columns, the column that takes all remaining words

  TENON_INLINE ByteSpan get_delimiter() const { return {delimiter_bytes, delimiter_size}; }
  TENON_INLINE bool is_quote(char c) const { return static_cast<int>(to_byte(c)) == quote; }
  TENON_INLINE bool is_escape(char c) const { return static_cast<int>(to_byte(c)) == escape; }

  /// Requires 1 to kMaxDelimiterBytes bytes.
  void set_delimiter(std::string_view text) {
    delimiter_size = static_cast<std::uint8_t>(text.copy(delimiter_bytes, kMaxDelimiterBytes));
  }
};

/// The state before a byte. A row starts in Outside.
enum class CsvState : std::uint8_t {
  Outside,
  Closed,   // after a quote that closes a field, unless another quote follows
  Literal,  // after an escaped byte outside quotes, which cannot have been a delimiter
  Inside,
  EscapedOutside,
  EscapedInside,
};
inline constexpr std::uint32_t kCsvStateCount = 6;

/// Returns true if delimiters and line ends are significant in `state`.
TENON_INLINE bool is_outside_quotes(CsvState state) { return state < CsvState::Inside; }
TENON_INLINE bool is_inside_quotes(CsvState state) {
  return state == CsvState::Inside || state == CsvState::EscapedInside;
}

/// Returns true if a field starts right after `before`, whose end must be outside quotes.
TENON_INLINE bool is_field_start(const Dialect& dialect, ByteSpan before) {
  if (before.empty() || is_newline_byte(before.end()[-1])) return true;
  if (dialect.delimiter_mode != DelimiterMode::Delimiter) {
    const std::uint32_t space = get_trailing_space_size(before);
    if (space == 0 || dialect.delimiter_mode == DelimiterMode::Spaces || before.end()[-1] == '\t') return space != 0;
    before.size -= space;
    return before.empty() || is_newline_byte(before.end()[-1]) || get_trailing_space_size(before) != 0;
  }
  const ByteSpan delimiter = dialect.get_delimiter();
  if (before.size >= delimiter.size && starts_with(before.subspan(before.size - delimiter.size), delimiter))
    return true;
  return dialect.space_follows && before.size > delimiter.size && before.end()[-1] == ' ' &&
         starts_with(before.subspan(before.size - delimiter.size - 1), delimiter);
}

/// Returns true if text[offset] is the last byte of a line: an LF, or a CR that is not followed by an LF.
TENON_INLINE bool is_line_end(ByteSpan text, std::size_t offset) {
  return text[offset] == '\n' || (text[offset] == '\r' && (offset + 1 == text.size || text[offset + 1] != '\n'));
}

/// Returns the state after text[offset]. `text` starts at a row. A quote opens only at the start of a field.
TENON_INLINE CsvState advance_state(const Dialect& dialect, CsvState state, ByteSpan text, std::size_t offset) {
  const char c = text[offset];
  if (state == CsvState::Inside) {
    return dialect.is_quote(c) ? CsvState::Closed : dialect.is_escape(c) ? CsvState::EscapedInside : CsvState::Inside;
  }
  if (state == CsvState::EscapedInside) return CsvState::Inside;
  if (state == CsvState::EscapedOutside) return c == '\r' && !is_line_end(text, offset) ? state : CsvState::Literal;
  if (dialect.is_quote(c)) {
    const bool opens =
        state == CsvState::Closed || (state == CsvState::Outside && is_field_start(dialect, text.first(offset)));
    return opens ? CsvState::Inside : CsvState::Outside;
  }
  return dialect.is_escape(c) ? CsvState::EscapedOutside : CsvState::Outside;
}

/// Returns the row that starts at `begin` and whose line ends with text[last], without the line end.
TENON_INLINE ByteSpan get_row_text(ByteSpan text, std::size_t begin, std::size_t last) {
  const bool crlf = last > begin && last < text.size && text[last] == '\n' && text[last - 1] == '\r';
  return {text.data + begin, last - begin - (crlf ? 1 : 0)};
}

struct RowExtent {
  ByteSpan row;              // without its line end
  std::size_t next_offset;   // start of the next row
  std::uint32_t line_count;  // line ends consumed, the row's own included
  bool is_terminated;        // false if the text ended before the row
  bool has_open_quote;       // the text ended inside quotes
};

/// Returns the extent of the row that starts at `begin`.
TENON_HOST_DEVICE inline RowExtent find_row_extent(const Dialect& dialect, ByteSpan text, std::size_t begin) {
  CsvState state = CsvState::Outside;
  std::uint32_t lines = 0;
  for (std::size_t offset = begin; offset < text.size; ++offset) {
    if (is_line_end(text, offset)) {
      ++lines;
      if (is_outside_quotes(state)) return {get_row_text(text, begin, offset), offset + 1, lines, true, false};
    }
    state = advance_state(dialect, state, text, offset);
  }
  return {text.subspan(begin), text.size, lines, false, is_inside_quotes(state)};
}

TENON_HOST_DEVICE inline std::uint64_t count_lines(ByteSpan text) {
  std::uint64_t lines = 0;
  for (std::size_t offset = 0; offset < text.size; ++offset) lines += is_line_end(text, offset) ? 1 : 0;
  return lines;
}

/// Guesses the first row start in a text cut from anywhere in a file; returns 0 if it has no line end. The guess is the
/// first line end, unless the next quote shows that this line end is inside a field. The caller must verify it.
inline std::size_t guess_row_start(const Dialect& dialect, ByteSpan text) {
  const auto next_line = [&](std::size_t offset) -> std::size_t {
    for (; offset + 1 < text.size; ++offset) {
      if (is_line_end(text, offset)) return offset + 1;
    }
    return 0;
  };
  const std::size_t first = next_line(0);
  if (first == 0 || dialect.quote == Dialect::kNone) return first;
  for (std::size_t offset = first; offset + 1 < text.size; ++offset) {
    const void* quote = memchr(text.data + offset, dialect.quote, text.size - 1 - offset);
    if (quote == nullptr) break;
    offset = static_cast<std::size_t>(static_cast<const char*>(quote) - text.data);
    if (is_field_start(dialect, text.first(offset))) break;
    if (dialect.is_quote(text[offset + 1])) {
      ++offset;
      continue;
    }
    if (!is_newline_byte(text[offset + 1]) && !starts_with(text.subspan(offset + 1), dialect.get_delimiter())) break;
    const RowExtent rest = find_row_extent(dialect, text.first(text.size - 1), offset + 1);
    return rest.is_terminated && is_line_end(text, rest.next_offset - 1) ? rest.next_offset : first;
  }
  return first;
}

}  // namespace tenon
