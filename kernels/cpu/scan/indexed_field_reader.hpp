// Reads a row's fields through the structural index. It has the interface of ScalarFieldReader and the same results.
#pragma once

#include "kernels/cpu/scan/structural_index.hpp"

namespace tenon::cpu {

/// Returns true if the index is not valid for `row`. It ignores white space around a row, a wide column, and a quote
/// inside a delimiter.
inline bool needs_scalar_tokenizer(const Dialect& dialect, ByteSpan row, std::uint32_t field_count) {
  if (dialect.delimiter_mode != DelimiterMode::Delimiter) {
    return trim_whitespace(row).size != row.size || (dialect.wide_column != Dialect::kNone && field_count > 2);
  }
  return std::ranges::any_of(dialect.get_delimiter(),
                             [&](char c) { return dialect.is_quote(c) || dialect.is_escape(c); });
}

/// With `kQuoteFree`, the chunk has one-byte delimiters and no special byte, so every field is stored verbatim.
/// `kSimpleAscii` is StructuralIndex::is_simple_ascii.
template <bool kQuoteFree, bool kSimpleAscii = false>
struct IndexedFieldReader {
  const Dialect* dialect;
  const char* text;
  const std::uint64_t* special_byte_mask;
  const std::uint64_t* special_field_mask;
  const std::uint32_t* separators;  // points to the separator before the row's first field
  std::uint32_t field_count;
  std::uint32_t end;  // offset of the row's end, before any CR
  char delimiter;     // the delimiter's first byte
  bool has_single_byte_delimiter;
  bool has_irregular_quotes;

  TENON_INLINE std::uint32_t get_field_count() const { return field_count; }
  TENON_INLINE bool may_have_irregular_quotes() const { return !kQuoteFree && has_irregular_quotes; }

  TENON_INLINE ByteSpan get_raw_field(std::uint32_t column) const {
    return column < field_count ? get_field_range(column, column) : ByteSpan{text + end, 0};
  }

  TENON_INLINE Field get_field(std::uint32_t column) const {
    return column < field_count ? get_existing_field(column) : Field{{text + end, 0}, false, false, true};
  }

  /// Requires `column` < `field_count`.
  TENON_INLINE Field get_existing_field(std::uint32_t column) const {
    const ByteSpan whole = get_field_range(column, column);
    if (kQuoteFree) return {whole, false, false, true};
    if (has_irregular_quotes || is_special_field(separators[column + 1])) return decode_field(*dialect, whole);
    const bool quoted = !whole.empty() && dialect->is_quote(whole[0]);
    return {quoted ? ByteSpan{whole.data + 1, whole.size - 2} : whole, quoted, false, true};
  }

  template <class Sink>
  TENON_INLINE bool try_copy_verbatim(std::uint32_t first, std::uint32_t count, char stored, Sink& sink) const {
    return first + count <= field_count && copy_existing_fields(first, count, stored, sink);
  }

  /// Requires `first` + `count` <= `field_count`.
  template <class Sink>
  TENON_INLINE bool copy_existing_fields(std::uint32_t first, std::uint32_t count, char stored, Sink& sink) const {
    const ByteSpan all = get_field_range(first, first + count - 1);
    if (!kQuoteFree && (!has_single_byte_delimiter || all[0] == '"' || has_special_bytes(all)))
      return copy_quoted_fields(first, count, stored, sink);
    char* copy = sink.take(all.size);
    copy_padded(copy, all.data, all.size);
    if (__builtin_expect(stored != delimiter, 0)) {
      for (std::uint32_t i = 1; i < count; ++i) copy[text + separators[first + i] - all.data] = stored;
    }
    return true;
  }

  /// Returns true if the fields from `first` to `last` can be read as if the chunk were quote-free. Requires a one-byte
  /// delimiter and `last` < `field_count`.
  TENON_INLINE bool is_quote_free_range(std::uint32_t first, std::uint32_t last) const {
    return !has_special_bytes({text + (separators[first] + 1), separators[last + 1] - (separators[first] + 1)});
  }

 private:
  TENON_INLINE std::uint32_t get_field_offset(std::uint32_t column) const {
    const std::uint32_t offset = separators[column];
    if (kQuoteFree || has_single_byte_delimiter || column == 0) return offset + 1;
    return offset + static_cast<std::uint32_t>(match_delimiter(*dialect, {text + offset, end - offset}));
  }

  TENON_INLINE ByteSpan get_field_range(std::uint32_t first, std::uint32_t last) const {
    const std::uint32_t begin = get_field_offset(first);
    return {text + begin, (kSimpleAscii ? separators[last + 1] : min_value(separators[last + 1], end)) - begin};
  }

  TENON_INLINE bool is_special_field(std::uint32_t separator) const {
    return (special_field_mask[separator / 64] >> separator % 64 & 1) != 0;
  }

  TENON_INLINE bool has_special_bytes(ByteSpan part) const {
    const auto* bits = reinterpret_cast<const char*>(special_byte_mask);
    auto offset = static_cast<std::size_t>(part.data - text);
    for (std::size_t left = part.size;; left -= 56, offset += 56) {
      const std::uint64_t word = load<std::uint64_t>(bits + offset / 8) >> offset % 8;
      if (left <= 56) return (word & ((std::uint64_t{1} << left) - 1)) != 0;
      if (word << 8 != 0) return true;
    }
  }

  /// Stores each regularly quoted field without its quotes or, if it needs them, verbatim. Returns false, having
  /// written nothing, if a field needs more than that.
  template <class Sink>
  TENON_INLINE bool copy_quoted_fields(std::uint32_t first, std::uint32_t count, char stored, Sink& sink) const {
    if (has_irregular_quotes || dialect->quote != '"') return false;
    std::size_t written = 0;
    for (std::uint32_t column = first; column < first + count; ++column) {
      const ByteSpan whole = get_field_range(column, column);
      const bool quoted = whole[0] == '"' && !whole.empty();
      // The later bytes of a multi-byte delimiter may have flagged the following field.
      const bool needs_quotes =
          is_special_field(separators[column + 1]) &&
          (has_single_byte_delimiter || has_special_bytes(quoted ? ByteSpan{whole.data + 1, whole.size - 2} : whole));
      if (__builtin_expect(needs_quotes > quoted, 0)) return sink.remove_suffix(written), false;
      const std::size_t dropped = quoted != needs_quotes ? 1 : 0;
      sink.append({whole.data + dropped, whole.size - 2 * dropped});
      sink.put(stored);
      written += whole.size - 2 * dropped + 1;
    }
    sink.remove_suffix(1);
    return true;
  }
};

}  // namespace tenon::cpu
