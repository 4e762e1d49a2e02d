// Escaping of one value for each output format.
#pragma once

#include "kernels/core/output/formula_escaping.hpp"

namespace tenon {

enum class EscapeStyle : std::uint8_t {
  Delimited,  // quoted if it contains the delimiter, a quote or a line end
  Excel,      // as Delimited, with formulas escaped
  Hadoop,     // never quoted, so a delimiter or line end is an error
  Json,       // the contents of a JSON string
  Raw,
};

/// Streaming search for a delimiter of any length (the shift-and algorithm).
class DelimiterMatcher {
 public:
  TENON_INLINE explicit DelimiterMatcher(ByteSpan delimiter) : delimiter_(delimiter) {}

  TENON_INLINE void add_byte(char c) {
    std::uint32_t matches = 0;
    for (std::size_t i = 0; i < delimiter_.size; ++i) matches |= (delimiter_[i] == c ? 1U : 0U) << i;
    begun_ = (begun_ << 1 | 1) & matches;
    found_ |= (begun_ >> (delimiter_.size - 1) & 1) != 0;
  }

  /// Returns true if the text contains the delimiter, or would together with the delimiter after it (`a|` before `||`).
  TENON_INLINE bool has_match() const {
    for (std::size_t size = 1; size < delimiter_.size; ++size) {
      if ((begun_ >> (size - 1) & 1) != 0 && starts_with(delimiter_, delimiter_.subspan(size))) return true;
    }
    return found_;
  }

 private:
  ByteSpan delimiter_;
  std::uint32_t begun_ = 0;  // bit i: the text ends in the delimiter's first i + 1 bytes
  bool found_ = false;
};

template <class Sink>
TENON_INLINE void write_json_byte(char c, Sink& sink) {
  if (to_byte(c) >= 0x20 && c != '"' && c != '\\') return sink.put(c);
  sink.put('\\');
  if (c == '"' || c == '\\') return sink.put(c);
  if (c == '\n' || c == '\r' || c == '\t') return sink.put(c == '\n' ? 'n' : c == '\r' ? 'r' : 't');
  const char* hex = "0123456789abcdef";
  sink.put('u'), sink.put('0'), sink.put('0'), sink.put(hex[to_byte(c) >> 4]), sink.put(hex[to_byte(c) & 15]);
}

/// Escapes and writes the value whose bytes `for_each` passes to its callback. `whole` is that value if it is
/// contiguous, else empty. Returns false if `style` cannot represent it.
template <class ForEach, class Sink>
TENON_OUTLINED bool write_value(EscapeStyle style, ByteSpan delimiter, ByteSpan whole, const ForEach& for_each,
                                Sink& sink) {
  if (style == EscapeStyle::Json) {
    for_each([&](char c) { write_json_byte(c, sink); });
    return true;
  }
  bool quoted = false;
  char prefix[4] = {};
  std::uint64_t size = 0;
  if (style != EscapeStyle::Raw) {
    DelimiterMatcher matcher(delimiter);
    for_each([&](char c) {
      matcher.add_byte(c);
      quoted |= is_newline_byte(c) || (c == '"' && style != EscapeStyle::Hadoop);
      if (size < sizeof prefix) prefix[size++] = c;
    });
    quoted |= matcher.has_match();
    if (style == EscapeStyle::Hadoop && quoted) return false;
  }
  const auto put = [&](char c) {
    if (quoted && c == '"') sink.put('"');
    sink.put(c);
  };
  if (quoted) sink.put('"');
  if (style == EscapeStyle::Excel) {
    if (is_formula({prefix, size}, whole)) sink.put('\'');
    InnerFormulaEscaper<decltype(put)> escaper(delimiter, put);
    for_each([&](char c) { escaper.add(c); });
    escaper.finish();
  } else if (!quoted && !whole.empty()) {
    sink.append(whole);
  } else {
    for_each(put);
  }
  if (quoted) sink.put('"');
  return true;
}

template <class Sink>
TENON_INLINE bool write_text(EscapeStyle style, ByteSpan delimiter, ByteSpan text, Sink& sink) {
  const auto for_each = [text](auto&& callback) {
    for (const char c : text) callback(c);
  };
  return write_value(style, delimiter, text, for_each, sink);
}

/// Decodes one field of an encoded row, which is well-formed CSV.
TENON_INLINE Field decode_stored_field(ByteSpan raw) {
  if (raw.empty() || raw[0] != '"') return {raw};
  return {{raw.data + 1, raw.size - 2}, true, true};
}

/// Removes the first stored field and its delimiter from `fields`, and returns that field.
TENON_INLINE ByteSpan take_stored_field(ByteSpan& fields, char delimiter) {
  std::size_t size = 0;
  for (bool inside = false; size < fields.size && (inside || fields[size] != delimiter); ++size) {
    inside ^= fields[size] == '"';
  }
  const ByteSpan raw = fields.first(size);
  fields = fields.subspan(min_value(size + 1, fields.size));
  return raw;
}

}  // namespace tenon
