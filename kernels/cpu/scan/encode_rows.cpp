#include "kernels/cpu/scan/encode_rows.hpp"

#include "kernels/common/row_block.hpp"
#include "kernels/cpu/scan/fast_field_reader.hpp"
#include "kernels/cpu/scan/fast_path_selector.hpp"
#include "kernels/cpu/scan/fast_row_validator.hpp"
#include "kernels/cpu/scan/row_cursor.hpp"
#include "kernels/cpu/scan/row_id_writer.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/cpu/scan/encode_rows.cpp"
#include <hwy/foreach_target.h>

#include "kernels/cpu/simd/byte_mask-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace tenon::cpu::HWY_NAMESPACE {

/// Returns false if `line`, the first of a multi-line row, cannot have the field count of a whole row.
HWY_INLINE bool may_look_like_rows(const ScanSpec& spec, ByteSpan line) {
  if (line.size > 64) return true;
  const BitMask delimiters = find_bytes_equal(line.data, spec.dialect.delimiter_bytes[0]) & make_low_mask(line.size);
  return hwy::PopCount(delimiters) + 1 == spec.column_count + spec.trailing_field_count;
}

struct SimdTextTest {
  /// Returns true if `text`, which is valid UTF-8, has only ASCII above byte 1 and the ideographs U+4000 to U+9FFF,
  /// which no normal form changes.
  static bool is_normalization_stable(ByteSpan text) {
    for (std::size_t offset = 0;; offset += 64) {
      const BitMask others =
          find_bytes_in_range(text.data + offset, 0xC2, 0x101) & ~find_bytes_in_range(text.data + offset, 0xE4, 0xE9);
      if (text.size - offset <= 64) return (others & make_low_mask(text.size - offset)) == 0;
      if (others != 0) return false;
    }
  }
};

HWY_NOINLINE bool passes_type_check(const ScanSpec& spec, const TypeCheck& check, ByteSpan text) {
  return validate_value(spec, check, {text}) == 0;
}

/// Returns true only if validate_value finds no issue for any of `checks`. A short plain number is valid in every
/// number format, unless it has three decimal places and so may have a thousands separator.
template <class FieldReader>
HWY_INLINE bool passes_type_checks(const ScanSpec& spec, Span<const TypeCheck> checks, const FieldReader& fields) {
  for (const TypeCheck& check : checks) {
    const Field field = fields.get_field(check.column);
    std::uint64_t magnitude = 0;
    int scale = 0;
    const bool is_short_number = check.parse_options.kind != ValueKind::Time &&
                                 parse_short_decimal(field.text, check.parse_options.number.point, magnitude, scale);
    if (HWY_LIKELY(is_short_number && scale != 3)) continue;
    if (field.has_escapes || !passes_type_check(spec, check, field.text)) return false;
  }
  return true;
}

/// The fast path: encodes narrow rows until one has an issue or the buffer is full. Returns the number of filtered
/// rows. `skip_counts` is null or as for encode_selected_rows, and is advanced past the encoded rows. With
/// `kSimpleAscii`, the chunk also has only regular quotes and single-line rows.
template <ProjectionShape kShape, bool kQuoteFree, bool kSimpleAscii>
HWY_NOINLINE std::uint64_t encode_fast_run(const ScanSpec& spec, RowCursor& shared_cursor, SkipCounts& skip_counts,
                                           Buffer<char>& encoded_bytes) {
  constexpr bool kIsRegular = kQuoteFree || kSimpleAscii;
  constexpr bool kIsAnyShape = kShape == ProjectionShape::Any;
  const FastRowValidator validator(spec, kMinWideRowBytes - 1);
  RowEncoder<kShape, RowIdWriter> encoder(spec);
  NullNormalizer normalizer;

  // The encoder parses the as-of value itself, so its type check is left to the generic path.
  const bool has_asof = kIsAnyShape && spec.asof != AsofRole::None;
  const Span<const TypeCheck> checks = spec.checks.subspan(has_asof ? 1 : 0);

  // Escaping at most doubles a key, and quoting at most triples the fields of a copy range.
  const std::uint64_t max_row_bytes =
      (2 * spec.key.size + 3 * spec.copies.size + 2) * (kMinWideRowBytes + 32) + spec.field_group_count;
  encoded_bytes.reserve(encoded_bytes.size() + max_row_bytes);
  const char* last_start = encoded_bytes.data() + encoded_bytes.capacity() - max_row_bytes;
  char* out = encoded_bytes.end();
  RowCursor cursor = shared_cursor;
  const std::uint32_t* skip_count = skip_counts.data;
  std::uint64_t filtered_count = 0;
  while (!cursor.is_done() && out <= last_start) {
    IndexedFieldReader<kQuoteFree, kSimpleAscii> indexed = cursor.get_fields<kQuoteFree, kSimpleAscii>();
    if (kIsRegular) indexed.has_irregular_quotes = false;
    const Row row = cursor.get_row(indexed);
    if (!kIsRegular && !cursor.is_single_line() &&
        may_look_like_rows(spec, row.text.first(cursor.get_first_line_size())) && has_row_shaped_lines(spec, row.text))
      break;
    prefetch_at_offset(row.text.data, 1024);
    prefetch_at_offset(out, 1024);
    if (HWY_UNLIKELY(!validator.is_well_formed(row.text, indexed))) break;

    // These already have these values. Assigning them lets the compiler drop the other cases.
    indexed.has_single_byte_delimiter = true;
    indexed.has_irregular_quotes = false;
    if (const RowIssueMask filter_issues = kIsAnyShape ? evaluate_filters(spec, indexed) : 0) {
      if (filter_issues != to_issue_mask(kFiltered)) break;
      ++filtered_count;
    } else {
      FastFieldReader<kQuoteFree, kSimpleAscii, SimdTextTest> fields(indexed);
      if (!checks.empty() && HWY_UNLIKELY(!passes_type_checks(spec, checks, fields))) break;
      UncheckedRowSink sink{{out}, out};
      const RowIssueMask issues = encoder.encode(row.line, fields, false, normalizer, sink);
      if (HWY_UNLIKELY(issues != 0 || sink.position() > EncodedRow::kMaxNarrowBytes)) break;
      if (has_asof && !encoder.has_valid_asof_value()) break;
      out = sink.cursor;
    }
    cursor.advance<kIsRegular>();
    if (HWY_LIKELY(skip_count == nullptr)) continue;
    cursor.skip<kIsRegular>(*skip_count++);
    if (skip_count == skip_counts.end()) break;
  }
  skip_counts = skip_counts.subspan(static_cast<std::size_t>(skip_count - skip_counts.data));
  shared_cursor = cursor;
  encoded_bytes.resize(static_cast<std::size_t>(out - encoded_bytes.data()));
  return filtered_count;
}

using FastRun = std::uint64_t (*)(const ScanSpec&, RowCursor&, SkipCounts&, Buffer<char>&);

template <bool kQuoteFree, bool kSimpleAscii>
FastRun select_by_shape(const ScanSpec& spec) {
  switch (get_projection_shape(spec)) {
    case ProjectionShape::None: return encode_fast_run<ProjectionShape::None, kQuoteFree, kSimpleAscii>;
    case ProjectionShape::One: return encode_fast_run<ProjectionShape::One, kQuoteFree, kSimpleAscii>;
    case ProjectionShape::Two: return encode_fast_run<ProjectionShape::Two, kQuoteFree, kSimpleAscii>;
    case ProjectionShape::Few: return encode_fast_run<ProjectionShape::Few, kQuoteFree, kSimpleAscii>;
    default: return encode_fast_run<ProjectionShape::Any, kQuoteFree, kSimpleAscii>;
  }
}

/// Returns true if no row with the expected field count has a special byte in or between the fields that the scan
/// reads. That is common where only a text column is quoted.
bool reads_only_quote_free_fields(const ScannedChunk& rows) {
  const auto [first, last] = get_read_field_range(rows.spec);
  const std::uint32_t column_count = rows.spec.column_count;
  if (first > last) return true;
  for (RowCursor cursor(rows.spec.dialect, rows.text, rows.index, 0); !cursor.is_done(); cursor.advance<true>()) {
    const IndexedFieldReader<true, true> fields = cursor.get_fields<true, true>();
    if (fields.get_field_count() == column_count && !fields.is_quote_free_range(first, last)) return false;
  }
  return true;
}

/// Returns null if `rows` cannot take the fast path. With `encodes_all_rows`, a pass over all rows may be spent on
/// finding a faster specialization.
FastRun select_fast_run(const ScannedChunk& rows, bool encodes_all_rows) {
  if (!rows.valid_utf8 || !can_use_fast_path(rows.spec)) return nullptr;
  const StructuralIndex& index = rows.index;
  const bool is_regular = index.embedded_newlines[0] == kNoOffset && index.irregular_quote_offsets[0] == kNoOffset;
  if (rows.is_quote_free() || (is_regular && encodes_all_rows && reads_only_quote_free_fields(rows)))
    return index.is_simple_ascii ? select_by_shape<true, true>(rows.spec) : select_by_shape<true, false>(rows.spec);
  return index.is_simple_ascii && is_regular ? select_by_shape<false, true>(rows.spec)
                                             : encode_fast_run<ProjectionShape::Any, false, false>;
}

}  // namespace tenon::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tenon::cpu {
namespace {

HWY_EXPORT(select_fast_run);

/// Validates and encodes any row.
struct GenericRowEncoder {
  const ScanSpec& spec;
  bool valid_utf8;
  EncodedRows& encoded;
  ChunkDiagnostics& diagnostics;
  bool always_tokenizes = false;  // reads no field through the structural index

  /// Processes up to `max_rows` rows, and returns the union of their issues.
  template <bool kQuoteFree>
  RowIssueMask encode_next_rows(RowCursor& cursor, std::uint64_t max_rows) {
    Writer sink(encoded.bytes);
    RowIssueMask all = 0;
    for (; max_rows > 0 && !cursor.is_done(); --max_rows, cursor.advance<kQuoteFree>()) {
      IndexedFieldReader<kQuoteFree> fields = cursor.get_fields<kQuoteFree>();
      const Row row = cursor.get_row(fields);
      const bool is_single_line = kQuoteFree || cursor.is_single_line();
      const bool uses_index =
          !always_tokenizes && (kQuoteFree || fields.has_single_byte_delimiter ||
                                !needs_scalar_tokenizer(spec.dialect, row.text, fields.get_field_count()));
      const RowIssueMask issues = uses_index ? validate_and_encode(row, fields, is_single_line, sink)
                                             : call_with_sink_copy(sink, [&](Writer& copy) {
                                                 return encode_with_tokenizer(row, is_single_line, copy);
                                               });
      if (issues == 0) continue;
      all |= issues;
      diagnostics.add({static_cast<std::uint32_t>(row.text.data - fields.text),
                       static_cast<std::uint32_t>(row.text.size), row.line, issues});
      encoded.count -= (issues & kDropIssueMask) != 0 ? 1 : 0;
    }
    sink.finish();
    return all;
  }

  HWY_NOINLINE RowIssueMask encode_with_tokenizer(const Row& row, bool is_single_line, Writer& sink) {
    ScalarFieldReader fields(spec.dialect, row.text);
    return validate_and_encode(row, fields, is_single_line, sink);
  }

  template <class Fields>
  TENON_INLINE RowIssueMask validate_and_encode(const Row& row, Fields& fields, bool is_single_line, Writer& sink) {
    const RowIssueMask issues = validate_row(spec, row, fields, valid_utf8, is_single_line, encoded.normalizer);
    if ((issues & kDropIssueMask) != 0) return issues;
    const std::uint64_t begin = sink.position();
    for (bool wide = row.text.size >= kMinWideRowBytes;; wide = true) {
      const RowIssueMask found = encode_row(spec, row.line, fields, wide, encoded.normalizer, sink);
      if (wide || sink.position() - begin <= EncodedRow::kMaxNarrowBytes) return issues | found;
      sink.rewind(begin);
    }
  }
};

}  // namespace

RowIssueMask encode_row_generic(const ScannedChunk& rows, RowCursor& cursor, ChunkDiagnostics& diagnostics) {
  GenericRowEncoder generic{rows.spec, rows.valid_utf8, rows.encoded, diagnostics};
  return rows.is_quote_free() ? generic.encode_next_rows<true>(cursor, 1) : generic.encode_next_rows<false>(cursor, 1);
}

std::size_t encode_selected_rows(const ScannedChunk& rows, RowCursor& cursor, SkipCounts skip_counts) {
  const auto fast_run = HWY_DYNAMIC_DISPATCH(select_fast_run)(rows, false);
  const std::size_t count = skip_counts.size;
  if (fast_run != nullptr) fast_run(rows.spec, cursor, skip_counts, rows.encoded.bytes);
  return count - skip_counts.size;
}

ChunkDiagnostics encode_chunk_rows(const ScannedChunk& rows, std::uint64_t first_line, bool general_path) {
  const auto& [spec, text, index, valid_utf8, encoded] = rows;
  ChunkDiagnostics diagnostics{.row_count = index.row_ends.size()};
  encoded.bytes.reset(0);
  encoded.bytes.reserve(text.size + text.size / 2);
  encoded.count = diagnostics.row_count;
  const bool quote_free = rows.is_quote_free();
  const auto fast_run = general_path ? nullptr : HWY_DYNAMIC_DISPATCH(select_fast_run)(rows, true);
  GenericRowEncoder generic{spec, valid_utf8, encoded, diagnostics, general_path};
  RowCursor cursor(spec.dialect, text, index, first_line);
  // Exponential backoff: where the fast path keeps failing, it is tried less often.
  for (std::uint64_t generic_row_count = 1; !cursor.is_done();) {
    const std::uint64_t line = cursor.get_line();
    SkipCounts none;
    const std::uint64_t filtered = fast_run == nullptr ? 0 : fast_run(spec, cursor, none, encoded.bytes);
    diagnostics.counts[kFiltered] += filtered;
    encoded.count -= filtered;
    generic_row_count = cursor.get_line() - line >= 8 ? 1 : min_value<std::uint64_t>(2 * generic_row_count, 1024);
    quote_free ? generic.encode_next_rows<true>(cursor, generic_row_count)
               : generic.encode_next_rows<false>(cursor, generic_row_count);
  }
  return diagnostics;
}

}  // namespace tenon::cpu
#endif
