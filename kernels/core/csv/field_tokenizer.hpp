// Scalar tokenizer that splits a row of any dialect into fields. It is the reference for the SIMD and GPU tokenizers.
#pragma once

#include "kernels/core/csv/state_machine.hpp"

namespace tenon {

struct Field {
  ByteSpan text;  // without the enclosing quotes
  bool is_quoted = false;
  bool has_escapes = false;    // contains doubled quotes or escapes: read it with for_each_byte
  bool is_quote_free = false;  // known to need no quotes in an encoded row
};

/// Returns the index of the quote that closes `raw`, or raw.size. Requires that `raw` starts with a quote.
TENON_INLINE std::size_t find_closing_quote(const Dialect& dialect, ByteSpan raw, bool& has_escapes) {
  for (std::size_t offset = 1; offset < raw.size; ++offset) {
    const bool quote = dialect.is_quote(raw[offset]);
    if (!quote && !dialect.is_escape(raw[offset])) continue;
    if (quote && (offset + 1 == raw.size || !dialect.is_quote(raw[offset + 1]))) return offset;
    has_escapes = true;
    ++offset;
  }
  return raw.size;
}

/// Returns true if `raw` has its closing quote at `closing_index`, followed only by white space.
TENON_INLINE bool is_closed_at(ByteSpan raw, std::size_t closing_index) {
  return closing_index + 1 == raw.size ||
         (closing_index < raw.size && trim_whitespace(raw.subspan(closing_index + 1)).empty());
}

/// White space after a closing quote is padding. A field with other text after that quote is taken verbatim.
TENON_INLINE Field decode_field(const Dialect& dialect, ByteSpan raw) {
  bool has_escapes = false;
  if (!raw.empty() && dialect.is_quote(raw[0])) {
    const std::size_t closing_index = find_closing_quote(dialect, raw, has_escapes);
    if (!is_closed_at(raw, closing_index)) return {raw};
    return {{raw.data + 1, closing_index - 1}, true, has_escapes};
  }
  if (dialect.escape != Dialect::kNone) {
    for (const char c : raw) has_escapes |= dialect.is_escape(c);
  }
  return {raw, false, has_escapes};
}

/// Returns true if an escape byte before `c` is an escape. Before any other byte it is text, as in `\N` and `C:\data`.
TENON_INLINE bool can_be_escaped(const Dialect& dialect, char c) {
  const bool splits =
      dialect.delimiter_mode == DelimiterMode::Delimiter ? c == dialect.delimiter_bytes[0] : c == ' ' || c == '\t';
  return splits || dialect.is_quote(c) || dialect.is_escape(c) || is_newline_byte(c);
}

/// Calls `callback` with each byte of the field's unescaped value.
template <class Callback>
TENON_INLINE void for_each_byte(const Dialect& dialect, const Field& field, Callback&& callback) {
  const ByteSpan text = field.text;
  for (std::size_t offset = 0; offset < text.size; ++offset) {
    if (field.has_escapes && offset + 1 < text.size &&
        ((field.is_quoted && dialect.is_quote(text[offset])) ||
         (dialect.is_escape(text[offset]) && can_be_escaped(dialect, text[offset + 1])))) {
      ++offset;
    }
    callback(text[offset]);
  }
}

TENON_INLINE bool is_field_equal(const Dialect& dialect, const Field& field, ByteSpan value) {
  if (!field.has_escapes) return is_equal_text(field.text, value);
  std::size_t offset = 0;
  bool same = true;
  for_each_byte(dialect, field, [&](char c) { same = same && offset < value.size && value[offset++] == c; });
  return same && offset == value.size;
}

/// Returns the length of the delimiter at the start of `rest`, or 0.
TENON_INLINE std::size_t match_delimiter(const Dialect& dialect, ByteSpan rest) {
  if (dialect.delimiter_mode == DelimiterMode::Delimiter) {
    const std::size_t size = dialect.delimiter_size;
    if (rest[0] != dialect.delimiter_bytes[0] || !starts_with(rest, dialect.get_delimiter())) return 0;
    return size + (dialect.space_follows && rest.size > size && rest[size] == ' ' ? 1 : 0);
  }
  std::size_t size = 0;
  std::uint32_t characters = 0;
  while (const std::uint32_t space = get_leading_space_size(rest.subspan(size))) size += space, ++characters;
  return dialect.delimiter_mode == DelimiterMode::Spaces || characters > 1 || rest[0] == '\t' ? size : 0;
}

/// Returns true if `row` contains only white space and delimiters.
TENON_INLINE bool is_blank(const Dialect& dialect, ByteSpan row) {
  while (!row.empty()) {
    std::size_t size = match_delimiter(dialect, row);
    if (size == 0) size = get_leading_space_size(row);
    if (size == 0) return false;
    row = row.subspan(size);
  }
  return true;
}

/// Locates fields by scanning the row with a cursor, in constant memory. Access in ascending column order costs one
/// pass.
class ScalarFieldReader {
 public:
  TENON_HOST_DEVICE ScalarFieldReader(const Dialect& dialect, ByteSpan row)
      : dialect_(&dialect), row_(dialect.delimiter_mode == DelimiterMode::Delimiter ? row : trim_whitespace(row)) {
    rewind();
    for (; end_ < row_.size; ++field_count_) {
      before_last_ = end_;
      advance();
    }
    last_ = begin_;
    merged_ = dialect.wide_column != Dialect::kNone && field_count_ > 2;
    if (merged_) field_count_ = 2;
    rewind();
  }

  TENON_INLINE std::uint32_t get_field_count() const { return field_count_; }

  /// Returns the field's bytes as they are in the file, quotes included; empty if `column` is past the last field.
  TENON_HOST_DEVICE ByteSpan get_raw_field(std::uint32_t column) {
    if (column >= field_count_) return row_.subspan(row_.size);
    if (merged_ && dialect_->wide_column == 0) return column == 0 ? row_.first(before_last_) : row_.subspan(last_);
    if (column < column_) rewind();
    while (column_ < column) advance();
    return {row_.data + begin_, (merged_ && column == 1 ? row_.size : end_) - begin_};
  }

  TENON_INLINE Field get_field(std::uint32_t column) { return decode_field(*dialect_, get_raw_field(column)); }

  /// Returns false only if the row's quotes need no validation, which this reader cannot rule out cheaply.
  TENON_INLINE bool may_have_irregular_quotes() const { return dialect_->quote != Dialect::kNone; }

  /// Readers with an index copy adjacent fields that need no escaping in one move. This reader always returns false.
  template <class Sink>
  TENON_INLINE bool try_copy_verbatim(std::uint32_t /*first*/, std::uint32_t /*get_field_count*/,
                                      char /*get_delimiter*/, Sink& /*sink*/) const {
    return false;
  }

 private:
  TENON_INLINE void rewind() {
    column_ = 0;
    begin_ = 0;
    find_end();
  }

  TENON_INLINE void advance() {
    ++column_;
    begin_ = end_ + match_delimiter(*dialect_, row_.subspan(end_));
    find_end();
  }

  TENON_HOST_DEVICE void find_end() {
    CsvState state = CsvState::Outside;
    std::size_t offset = begin_;
    for (; offset < row_.size && !(is_outside_quotes(state) && match_delimiter(*dialect_, row_.subspan(offset)) != 0);
         ++offset) {
      state = advance_state(*dialect_, state, row_, offset);
    }
    end_ = offset;
  }

  const Dialect* dialect_;
  ByteSpan row_;
  std::uint32_t field_count_ = 1;
  std::uint32_t column_ = 0;
  std::size_t begin_ = 0;  // of the field at column_
  std::size_t end_ = 0;
  std::size_t last_ = 0;         // start of the last word
  std::size_t before_last_ = 0;  // end of the word before it
  bool merged_ = false;
};

}  // namespace tenon
