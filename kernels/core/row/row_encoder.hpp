// The row encoder of every back end: serializes a row that validate_row has accepted as an EncodedRow.
//
// It is specialized by template in two ways. A ProjectionShape fixes the structure of the scan at compile time. A field
// reader has the interface of ScalarFieldReader, and may add these members to enable shortcuts:
//
//   kHasAllColumns                  every column that is encoded or type-checked is a field of the row
//   is_normalized_text(text)        a quick test that normalization would not change `text`
//   get_field_distance(first, last) the bytes from the start of one field to that of another, in the stored form
#pragma once

#include "kernels/core/row/encoded_row.hpp"
#include "kernels/core/scan/row_validation.hpp"

namespace tenon {

/// Input rows of at least this size are encoded in the wide layout directly; shorter ones try the narrow layout first.
inline constexpr std::size_t kMinWideRowBytes = 200;

/// Writes a field as CSV, quoted only if necessary. Returns true if it was quoted.
template <class Sink>
TENON_HOST_DEVICE bool encode_field_generic(const Dialect& dialect, const Field field, char delimiter, Sink& sink) {
  bool needs_quotes = false;
  bool has_quote = false;
  for_each_byte(dialect, field, [&](char c) {
    has_quote |= c == '"';
    needs_quotes |= c == '"' || c == delimiter || is_newline_byte(c);
  });
  if (needs_quotes) sink.put('"');
  if (!field.has_escapes && !has_quote) {
    sink.append(field.text);
  } else {
    for_each_byte(dialect, field, [&](char c) {
      if (c == '"') sink.put('"');
      sink.put(c);
    });
  }
  if (needs_quotes) sink.put('"');
  return needs_quotes;
}

/// Writes a row id in decimal.
template <class Sink>
TENON_INLINE void encode_row_id(std::uint32_t input, std::uint64_t line, Sink& sink) {
  write_digits(std::uint64_t{input} << kRowIdLineBits | line, sink);
}

/// The default row id writer. A back end may supply a faster one with the same members.
struct DecimalRowIdWriter {
  std::uint32_t input;

  template <class Sink>
  TENON_INLINE void write(std::uint64_t line, Sink& sink) const {
    encode_row_id(input, line, sink);
  }
};

/// Big-endian, so that byte order is numeric order.
template <class Sink>
TENON_INLINE void encode_asof_value(AsofValue asof_value, Sink& sink) {
  sink.put_word(swap_bytes(static_cast<std::uint64_t>(asof_value >> 64)), 8);
  sink.put_word(swap_bytes(static_cast<std::uint64_t>(asof_value)), 8);
}

TENON_INLINE AsofValue load_asof_value(const char* pointer) {
  return AsofValue{swap_bytes(load<std::uint64_t>(pointer))} << 64 | swap_bytes(load<std::uint64_t>(pointer + 8));
}

/// Sets `is_valid` to true only if the as-of column's type check would find no issue in `field`.
TENON_HOST_DEVICE inline AsofValue parse_asof_value(const ScanSpec& spec, const Field field, bool& is_valid) {
  Decimal value;
  const ParseStatus status = parse_value(spec.dialect, field, spec.checks[0].parse_options, spec.text, value);
  const AsofValue asof_value = status <= ParseStatus::OtherCurrency ? to_asof_value(value) : get_null_asof_value();
  is_valid = status == ParseStatus::Value && asof_value != get_null_asof_value();
  return asof_value;
}

/// The usual spellings of the null words that are text in a key. Each has a RowIssue, from kNullWordKey on.
TENON_INLINE ByteSpan get_null_key_word(std::uint32_t index) {
  const ByteSpan words[kNullKeyWordCount] = {{"NA", 2}, {"N/A", 3}, {"NaN", 3}, {"NULL", 4}, {"None", 4}};
  return words[index];
}

TENON_OUTLINED inline RowIssueMask get_null_key_word_issue(ByteSpan text) {
  for (std::uint32_t i = 0; i < kNullKeyWordCount; ++i) {
    if (is_equal_text(text, get_null_key_word(i))) return to_issue_mask(kNullWordKey) << i;
  }
  return 0;
}

/// Writes a normalized column, and returns kNeedsHost or 0.
template <class Normalizer, class Sink>
TENON_OUTLINED RowIssueMask encode_normalized_column(const ScanSpec& spec, const KeyColumnSpec& column,
                                                     const Field field, Normalizer& normalizer, Sink& sink) {
  const KeyStatus status = encode_key_column(column, spec.dialect, spec.text, field, normalizer, sink);
  return status == KeyStatus::NeedsHost ? to_issue_mask(kNeedsHost) : 0;
}

struct KeyResult {
  RowIssueMask issues = 0;
  bool is_null = false;
};

template <class Normalizer, class Sink>
TENON_INLINE KeyResult encode_key_with_issues(const ScanSpec& spec, const KeyColumnSpec& key, const Field field,
                                              Normalizer& normalizer, Sink& sink) {
  const KeyStatus status = encode_key_column(key, spec.dialect, spec.text, field, normalizer, sink);
  if (status == KeyStatus::Present) return {};
  return {status == KeyStatus::ScientificNotation ? to_issue_mask(kScientificNotationKey)
          : status == KeyStatus::NeedsHost        ? to_issue_mask(kNeedsHost)
          : status == KeyStatus::NullWord         ? get_null_key_word_issue(get_key_text(spec.dialect, field))
                                                  : 0,
          status == KeyStatus::Null};
}

/// Takes the field's members separately, so that the caller's copy stays in registers.
template <class Normalizer, class Sink>
TENON_HOST_DEVICE __attribute__((noinline)) KeyResult encode_key_out_of_line(const ScanSpec& spec,
                                                                             const KeyColumnSpec& key, ByteSpan text,
                                                                             bool is_quoted, bool has_escapes,
                                                                             Normalizer& normalizer, Sink& sink) {
  return encode_key_with_issues(spec, key, {text, is_quoted, has_escapes}, normalizer, sink);
}

/// Returns true if the key encoder would neither trim `text`, which is not empty, nor take it for a null. The
/// test of the last byte also excludes `="007"`.
TENON_INLINE bool is_literal_key_text(ByteSpan text) {
  return to_byte(text[0]) > ' ' && to_byte(text.end()[-1]) > '"' && text[0] != '\\';
}

/// What a specialization of RowEncoder knows about its scan. The first four have one key column and no as-of role.
enum class ProjectionShape : std::uint8_t {
  None,     // no copy range
  One,      // one copy range, which is one field group
  Two,      // two copy ranges, each a field group
  Few,      // one or two copy ranges in any field groups, then optionally the row id
  Any,      // any scan
  Generic,  // any scan; caches nothing, for an encoder that is constructed per row
};

/// An encoder that lives in a local variable copies the parts of `spec` that each row needs. The compiler could not
/// otherwise keep them in registers, since every store to the output may alias them.
template <ProjectionShape kShape, class RowIdWriter = DecimalRowIdWriter>
class RowEncoder {
  static constexpr bool kIsFixed = kShape < ProjectionShape::Any;
  static constexpr std::size_t kCachedKeyCount = kIsFixed ? 1 : kShape == ProjectionShape::Any ? 2 : 0;

 public:
  TENON_INLINE explicit RowEncoder(const ScanSpec& spec)
      : spec_(spec),
        input_(spec.input),
        offset_count_(spec.field_group_count > 1 ? spec.field_group_count - 1 : 0),
        delimiter_(spec.stored_delimiter),
        row_ids_{spec.row_id_input} {
    if (kCachedKeyCount > 0 && spec.key.size > 0) keys_[0] = get_key_column(0);
    if (kCachedKeyCount > 1 && spec.key.size > 1) keys_[1] = get_key_column(1);
    if (!kIsFixed || kShape == ProjectionShape::None) return;
    has_row_id_ = spec.copies.end()[-1].first == kRowIdColumn;
    has_second_copy_ = spec.copies.size > (has_row_id_ ? 2U : 1U);
    copies_[0] = spec.copies[0];
    if (has_second_copy_) copies_[1] = spec.copies[1];
  }

  /// Returns the issues found in the key. A narrow row that comes out larger than EncodedRow::kMaxNarrowBytes is not
  /// valid, and must be encoded again with `wide`.
  template <class FieldReader, class Normalizer, class Sink>
  TENON_INLINE RowIssueMask encode(std::uint64_t line, FieldReader& fields, bool wide, Normalizer& normalizer,
                                   Sink& sink) {
    RowState row{sink.position(), wide};
    sink.skip(wide ? EncodedRow::kWideHeaderBytes : EncodedRow::kNarrowHeaderBytes);
    const std::uint64_t key_begin = sink.position();
    const std::size_t key_count = kIsFixed ? 1 : spec_.key.size;
    if (kCachedKeyCount > 0 && key_count > 0) encode_key_field(keys_[0], fields, normalizer, row, sink);
    if (kCachedKeyCount > 1 && key_count > 1) encode_key_field(keys_[1], fields, normalizer, row, sink);
    for (std::size_t i = kCachedKeyCount; i < key_count; ++i)
      encode_key_field(get_key_column(i), fields, normalizer, row, sink);

    const AsofRole asof = kIsFixed ? AsofRole::None : spec_.asof;
    AsofValue asof_value = 0;
    if (asof != AsofRole::None) {
      bool is_valid = false;
      asof_value = parse_asof_value(spec_, get_column_field(spec_, fields, spec_.checks[0].column), is_valid);
      has_valid_asof_value_ = is_valid;
      encode_asof_value(asof == AsofRole::Right ? asof_value : 0, sink);
    }
    row.next_offset = sink.position();
    const auto key_size = static_cast<std::uint32_t>(row.next_offset - key_begin);
    const std::uint64_t offset_count = kShape < ProjectionShape::Two    ? 0
                                       : kShape == ProjectionShape::Two ? 1
                                                                        : offset_count_;
    sink.skip(offset_count * (wide ? sizeof(std::uint32_t) : 1));

    if (asof == AsofRole::Left) encode_asof_value(asof_value, sink);
    encode_copies(line, asof == AsofRole::Left, fields, normalizer, row, sink);

    const auto size = static_cast<std::uint32_t>(sink.position() - row.begin);
    sink.patch(row.begin, EncodedRow::make_header(input_, row.has_null_key, wide ? 0 : size, wide ? 0 : key_size));
    if (wide) {
      sink.patch(row.begin + 4, size);
      sink.patch(row.begin + 8, key_size);
    }
    return row.issues;
  }

  /// Returns true if the last encoded row needs no type check of its as-of column.
  TENON_INLINE bool has_valid_asof_value() const { return has_valid_asof_value_; }

 private:
  struct KeyColumn {
    const KeyColumnSpec* spec = nullptr;
    std::uint32_t column = 0;
    bool has_fast_encoding = false;
    bool encode_integers = false;
    OffsetRange nulls;
    ByteSpan prefix;
  };

  struct RowState {
    std::uint64_t begin;
    bool wide;
    bool has_null_key = false;
    bool is_field_in_key = false;  // the key contains its field's stored text
    RowIssueMask issues = 0;
    std::uint64_t next_offset = 0;  // the position at which the next field group's offset is stored

    TENON_INLINE void add(KeyResult key) {
      issues |= key.issues;
      has_null_key |= key.is_null;
    }
  };

  /// The `is_clean` of try_encode_key_column_fast, which calls it only for a key that is not an integer. It is not a
  /// lambda, since GCC would inline that too late to keep its captures in registers.
  template <class FieldReader>
  struct LiteralTextTest {
    ByteSpan text;
    bool is_quote_free;
    bool& is_field_in_key;

    TENON_INLINE bool operator()() const {
      is_field_in_key = is_quote_free;
      return __builtin_expect(is_literal_key_text(text) && FieldReader::is_normalized_text(text), 1);
    }
  };

  TENON_INLINE KeyColumn get_key_column(std::size_t i) const {
    const KeyColumnSpec& key = spec_.key[i];
    return {
        &key, key.column, has_fast_encoding(key), key.encode_integers, key.parse_options.nulls, spec_.text[key.prefix]};
  }

  template <class FieldReader, class Normalizer, class Sink>
  TENON_INLINE void encode_key_field(const KeyColumn& key, FieldReader& fields, Normalizer& normalizer, RowState& row,
                                     Sink& sink) const {
    const Field field = get_column_field(spec_, fields, key.column);
    if constexpr (requires { FieldReader::is_normalized_text(field.text); }) {
      const LiteralTextTest<FieldReader> is_clean{field.text, field.is_quote_free, row.is_field_in_key};
      const bool is_encoded =
          key.has_fast_encoding && !field.has_escapes && !field.text.empty() &&
          (key.nulls.size == 0 || !is_in_list(spec_.dialect, {field.text}, spec_.text[key.nulls])) &&
          try_encode_key_column_fast(key.encode_integers, key.prefix, field.text, is_clean, sink);
      if (__builtin_expect(is_encoded, 1)) return;
      row.is_field_in_key = false;
      Sink copy = sink;
      const KeyResult result =
          encode_key_out_of_line(spec_, *key.spec, field.text, field.is_quoted, field.has_escapes, normalizer, copy);
      sink = copy;
      row.add(result);
    } else {
      row.add(encode_key_with_issues(spec_, *key.spec, field, normalizer, sink));
    }
  }

  /// `has_fields` is true if a field group precedes the first copy range.
  template <class FieldReader, class Normalizer, class Sink>
  TENON_INLINE void encode_copies(std::uint64_t line, bool has_fields, FieldReader& fields, Normalizer& normalizer,
                                  RowState& row, Sink& sink) {
    if constexpr (!kIsFixed) {
      for (const ColumnCopyRange& copy : spec_.copies) {
        if (has_fields) start_field(copy.starts_field_group, row, sink);
        has_fields = true;
        if (copy.first == kRowIdColumn) {
          row_ids_.write(line, sink);
        } else if (!is_field_column<FieldReader>(spec_, copy.first) &&
                   copy.first - kFirstNormalizedColumn < spec_.normalized_columns.size) {
          const KeyColumnSpec& column = spec_.normalized_columns[copy.first - kFirstNormalizedColumn];
          const Field field = get_column_field(spec_, fields, column.column);
          row.issues |= call_with_sink_copy(
              sink, [&](Sink& other) { return encode_normalized_column(spec_, column, field, normalizer, other); });
        } else {
          encode_copy(copy, fields, row, sink);
        }
      }
    } else if constexpr (kShape != ProjectionShape::None) {
      encode_copy(copies_[0], fields, row, sink);
      if (kShape == ProjectionShape::Two || (kShape == ProjectionShape::Few && has_second_copy_)) {
        start_field(kShape == ProjectionShape::Two || copies_[1].starts_field_group, row, sink);
        encode_copy(copies_[1], fields, row, sink);
      }
      if (kShape == ProjectionShape::Few && has_row_id_) {
        start_field(spec_.copies.end()[-1].starts_field_group, row, sink);
        row_ids_.write(line, sink);
      }
    }
  }

  template <class FieldReader, class Sink>
  TENON_INLINE void encode_copy(const ColumnCopyRange& copy, FieldReader& fields, RowState& row, Sink& sink) const {
    if (copy.is_key_field && row.is_field_in_key) return;
    const bool is_split = kShape > ProjectionShape::Two && copy.is_group_per_column;
    if constexpr (requires { fields.get_field_distance(0U, 0U); }) {
      for (std::uint32_t i = 1; is_split && i < copy.count; ++i)
        store_group_offset(sink.position() + fields.get_field_distance(copy.first, copy.first + i), row, sink);
      encode_fields(copy.first, copy.count, fields, sink);
    } else {
      for (std::uint32_t i = 0;;) {
        encode_fields(copy.first + i, is_split ? 1 : copy.count, fields, sink);
        if (!is_split || ++i == copy.count) break;
        start_field(true, row, sink);
      }
    }
  }

  template <class FieldReader, class Sink>
  TENON_INLINE void encode_fields(std::uint32_t first, std::uint32_t count, FieldReader& fields, Sink& sink) const {
    if (is_field_column<FieldReader>(spec_, first) && fields.try_copy_verbatim(first, count, delimiter_, sink)) return;
    for (std::uint32_t i = 0; i < count; ++i) {
      if (i > 0) sink.put(delimiter_);
      const Field field = get_column_field(spec_, fields, first + i);
      if (field.is_quote_free) {
        sink.append(field.text);
      } else {
        Sink copy = sink;
        encode_field_generic(spec_.dialect, field, delimiter_, copy);
        sink = copy;
      }
    }
  }

  /// Writes the delimiter before a field that is not the row's first.
  template <class Sink>
  TENON_INLINE void start_field(bool starts_group, RowState& row, Sink& sink) const {
    sink.put(delimiter_);
    if (starts_group) store_group_offset(sink.position(), row, sink);
  }

  template <class Sink>
  TENON_INLINE static void store_group_offset(std::uint64_t position, RowState& row, Sink& sink) {
    const auto offset = static_cast<std::uint32_t>(position - row.begin);
    row.wide ? sink.patch(row.next_offset, offset) : sink.patch(row.next_offset, static_cast<std::uint8_t>(offset));
    row.next_offset += row.wide ? sizeof(std::uint32_t) : 1;
  }

  const ScanSpec& spec_;
  const std::uint32_t input_;
  const std::uint32_t offset_count_;
  const char delimiter_;
  bool has_row_id_ = false;
  bool has_second_copy_ = false;
  KeyColumn keys_[2];
  ColumnCopyRange copies_[2];
  RowIdWriter row_ids_;
  bool has_valid_asof_value_ = false;
};

/// RowEncoder::encode for a single row of any scan.
template <class FieldReader, class Normalizer, class Sink>
TENON_INLINE RowIssueMask encode_row(const ScanSpec& spec, std::uint64_t line, FieldReader& fields, bool wide,
                                     Normalizer& normalizer, Sink& sink) {
  return RowEncoder<ProjectionShape::Generic>(spec).encode(line, fields, wide, normalizer, sink);
}

}  // namespace tenon
