// A batch of input rows for pre-aggregation, read one column at a time: raw keys with their hashes, and packed decimal
// values. Included once per Highway target, so it has a toggling include guard.
#if defined(TENON_INPUT_BATCH_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef TENON_INPUT_BATCH_INL
#undef TENON_INPUT_BATCH_INL
#else
#define TENON_INPUT_BATCH_INL
#endif

#include "kernels/common/hash.hpp"
#include "kernels/cpu/aggregate/chunk_aggregator.hpp"
#include "kernels/cpu/scan/fast_row_validator.hpp"
#include "kernels/cpu/scan/row_cursor.hpp"
#include "kernels/cpu/simd/parse_decimal-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace tenon::cpu::HWY_NAMESPACE {

/// Two AES rounds diffuse each of 16 bytes over all of them.
HWY_INLINE std::uint64_t hash_text(ByteSpan text) {
#if HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX2
  if (HWY_LIKELY(text.size <= 32)) {
    static constexpr std::uint64_t kKept[8] = {~std::uint64_t{0}, ~std::uint64_t{0}, ~std::uint64_t{0},
                                               ~std::uint64_t{0}};
    const hn::Full128<std::uint8_t> tag;
    const auto bytes = [&](std::size_t offset) HWY_ATTR {
      return hn::And(hn::LoadU(tag, reinterpret_cast<const std::uint8_t*>(text.data) + offset),
                     hn::LoadU(tag, reinterpret_cast<const std::uint8_t*>(kKept) + 32 - text.size + offset));
    };
    const auto spread = [&](auto state, auto added)
                            HWY_ATTR { return hn::AESRound(hn::AESRound(state, hn::Zero(tag)), added); };
    return hn::GetLane(hn::BitCast(hn::Full128<std::uint64_t>(), spread(spread(bytes(0), bytes(16)), hn::Zero(tag))));
  }
#endif
  return hash_key(text);
}

class AggregateInputBatch {
 public:
  static constexpr std::size_t kMaxRows = 1024;
  using List = std::array<std::uint32_t, kMaxRows + 16>;

  /// The fallback flags: why a row was not merged into an existing accumulator.
  static constexpr std::uint8_t kNewGroup = 1;     // its key is not in the group table
  static constexpr std::uint8_t kGenericPath = 2;  // its structure or a value needs the generic path
  static constexpr std::uint8_t kNoRawKey = 4;     // its raw text does not identify its key
  static constexpr std::uint8_t kFilteredOut = 8;  // a filter rejects it

  std::size_t count = 0;
  std::array<std::uint8_t, kMaxRows> fallback_flags{};
  std::array<RawKey, kMaxRows> keys{};
  std::array<char, kMaxRows> shard_bits{};  // of the keys' hashes

  explicit AggregateInputBatch(const ScanSpec& spec) : spec_(spec) { values_.reset(kMaxRows * spec.checks.size); }

  PackedDecimal* get_values(std::uint32_t check) { return &values_[check * kMaxRows]; }

  HWY_INLINE void set_key(std::size_t row, ByteSpan text, std::uint32_t flags = 0) {
    const std::uint64_t hash = hash_text(text);
    keys[row] = {text.data, static_cast<std::uint32_t>(text.size) | flags, hash};
    shard_bits[row] = static_cast<char>(ShardedGroupTable::get_shard_index(hash, ShardedGroupTable::kMaxShards));
  }

  const char* get_flags_from(std::size_t row) const { return reinterpret_cast<const char*>(&fallback_flags[row]); }

  /// Stores the indexes of the rows for which `predicate`, called per 64 rows, sets a bit. Returns their count.
  template <class Predicate>
  HWY_INLINE std::size_t select_rows(List& rows, const Predicate& predicate) const {
    std::uint32_t* end = rows.data();
    for (std::uint32_t offset = 0; offset < count; offset += 64)
      end = append_bit_offsets(predicate(offset) & make_low_mask(count - offset), offset, end);
    return static_cast<std::size_t>(end - rows.data());
  }

  /// Reads the next batch from `cursor`, and returns the number of filtered rows.
  template <bool kQuoteFree, bool kSimpleAscii>
  std::uint64_t read_rows(RowCursor& cursor) {
    IndexedFieldReader<kQuoteFree, kSimpleAscii> reader = cursor.get_fields<kQuoteFree, kSimpleAscii>();
    reader.field_count = spec_.column_count;
    reader.has_irregular_quotes = false;
    if (!find_rows<kQuoteFree, kSimpleAscii>(cursor)) return 0;
    for (std::size_t i = 0; i < spec_.checks.size; ++i) read_values(reader, spec_.checks[i], &values_[i * kMaxRows]);
    spec_.key.size == 1 && spec_.key[0].column < spec_.column_count ? read_single_keys(reader)
                                                                    : read_composite_keys(reader);
    return spec_.filters.empty() ? 0 : apply_filters(reader);
  }

 private:
  struct RowPosition {
    const std::uint32_t* separators;
    std::uint32_t end;
  };

  /// A row that the index cannot address gets another row's position, so that later loops need no branch. Returns false
  /// if no row is addressable.
  template <bool kQuoteFree, bool kSimpleAscii>
  HWY_NOINLINE bool find_rows(RowCursor& shared_cursor) {
    const FastRowValidator validator(spec_, spec_.max_row_bytes);
    RowCursor cursor = shared_cursor;
    std::size_t row = 0;
    std::size_t unindexed_count = 0;
    fallback_flags.fill(0);
    for (; row < kMaxRows && !cursor.is_done(); ++row, cursor.advance<kQuoteFree>()) {
      const IndexedFieldReader<kQuoteFree, kSimpleAscii> fields = cursor.get_fields<kQuoteFree, kSimpleAscii>();
      const ByteSpan text = cursor.get_row(fields).text;
      positions_[row].separators = fields.separators;
      if (!kSimpleAscii) positions_[row].end = fields.end;
      const bool is_single_line = kQuoteFree || cursor.is_single_line();
      if (HWY_LIKELY(validator.is_well_formed(text, fields) && is_single_line &&
                     (kQuoteFree || fields.has_single_byte_delimiter)))
        continue;
      fallback_flags[row] = get_structure_flags(text, fields, is_single_line);
      unindexed_count += fallback_flags[row] / kNoRawKey;
    }
    shared_cursor = cursor;
    count = row;
    if (unindexed_count == 0 || unindexed_count == count) return unindexed_count == 0;
    const RowPosition found =
        positions_[std::ranges::find_if(fallback_flags, [](std::uint8_t flags) { return flags < kNoRawKey; }) -
                   fallback_flags.begin()];
    for (row = 0; row < count; ++row) positions_[row] = fallback_flags[row] < kNoRawKey ? positions_[row] : found;
    return true;
  }

  template <class Fields>
  HWY_NOINLINE std::uint8_t get_structure_flags(ByteSpan row, Fields fields, bool is_single_line) const {
    if (fields.get_field_count() < spec_.column_count || fields.may_have_irregular_quotes() ||
        (!fields.has_single_byte_delimiter && needs_scalar_tokenizer(spec_.dialect, row, fields.get_field_count())))
      return kGenericPath | kNoRawKey;
    return validate_row_structure(spec_, row, fields, true, is_single_line) == 0 ? 0 : kGenericPath;
  }

  template <class Fields>
  HWY_INLINE Fields get_row_fields(Fields fields, std::size_t row) const {
    fields.separators = positions_[row].separators;
    fields.end = positions_[row].end;
    return fields;
  }

  /// Sets kGenericPath on rows whose value fails the type check or does not fit a PackedDecimal.
  template <class Fields>
  HWY_NOINLINE void read_values(const Fields reader, const TypeCheck& check, PackedDecimal* values) {
    const std::size_t rows = count;
    const std::uint32_t column = check.column;
    const bool uses_packed_parser = check.parse_options.kind == ValueKind::Number && column < spec_.column_count;
    if (uses_packed_parser) {
      for (std::size_t row = 0; row < rows; ++row) {
        const ByteSpan text = get_row_fields(reader, row).get_existing_field(column).text;
        words_[row] = load<std::uint64_t>(text.data);
        sizes_[row] = text.size;
      }
      if (parse_words(check, values) && check.parse_options.nulls.size == 0) return;
    }
    const ByteSpan nulls = spec_.text[check.parse_options.nulls];
    for (std::size_t row = 0; row < rows; ++row) {
      if (uses_packed_parser && values[row].get_value_count() != 0 && nulls.empty()) continue;
      Fields fields = get_row_fields(reader, row);
      const Field field = get_column_field(spec_, fields, column);
      if (uses_packed_parser && values[row].get_value_count() != 0 && !is_in_list(spec_.dialect, field, nulls))
        continue;
      Decimal value;
      const ParseStatus parsed = parse_value(spec_.dialect, field, check.parse_options, spec_.text, value);
      values[row] = parsed == ParseStatus::Value ? PackedDecimal::from_decimal(value) : PackedDecimal{};
      if (parsed != ParseStatus::Null && values[row].get_value_count() == 0) fallback_flags[row] |= kGenericPath;
    }
  }

  /// Returns true if every field gave a value.
  HWY_NOINLINE bool parse_words(const TypeCheck& check, PackedDecimal* values) {
    const U64Tag tag;
    const char point = check.parse_options.number.point;
    const std::uint64_t excluded_scale = check.parse_options.number.is_point_ambiguous ? 3 : 8;
    std::fill_n(&sizes_[count], hn::Lanes(tag), 0);
    U64Vector counts = broadcast(0);
    for (std::size_t row = 0, rows = count; row < rows; row += hn::Lanes(tag)) {
      const U64Vector read =
          parse_packed_decimals(hn::LoadU(tag, &words_[row]), hn::LoadU(tag, &sizes_[row]), point, excluded_scale);
      hn::StoreU(read, tag, &values[row].word);
      counts = hn::Add(counts, hn::ShiftRight<63>(read));
    }
    return sum_lanes(counts) == count;
  }

  template <class Fields>
  HWY_NOINLINE void read_single_keys(const Fields reader) {
    const std::uint32_t column = spec_.key[0].column;
    for (std::size_t row = 0, rows = count; row < rows; ++row) {
      const Field field = get_row_fields(reader, row).get_existing_field(column);
      set_key(row, field.text);
      if (HWY_UNLIKELY(field.has_escapes || field.text.size > AccumulatorHeader::kMaxKeyBytes))
        fallback_flags[row] |= kNoRawKey;
    }
  }

  /// A composite raw key is each column's 2-byte size followed by its text.
  template <class Fields>
  HWY_NOINLINE void read_composite_keys(const Fields reader) {
    composite_keys_.reset(0);
    Writer composite(composite_keys_);
    for (std::size_t row = 0; row < count; ++row) {
      Fields fields = get_row_fields(reader, row);
      const std::uint64_t begin = composite.position();
      for (const KeyColumnSpec& part : fallback_flags[row] < kNoRawKey ? spec_.key : Span<const KeyColumnSpec>{}) {
        const Field field = get_column_field(spec_, fields, part.column);
        if (field.has_escapes || composite.position() - begin + 2 + field.text.size > AccumulatorHeader::kMaxKeyBytes) {
          fallback_flags[row] |= kNoRawKey;
          break;
        }
        composite.put_word(field.text.size, 2);
        composite.append(field.text);
      }
      keys[row].key_descriptor = static_cast<std::uint32_t>(composite.position() - begin);
    }
    const char* next = composite_keys_.data();
    for (std::size_t row = 0; row < count; next += keys[row++].key_descriptor)
      set_key(row, {next, keys[row].key_descriptor});
  }

  /// Skips rows that have fallback flags, since the generic path filters those.
  template <class Fields>
  HWY_NOINLINE std::uint64_t apply_filters(const Fields reader) {
    std::uint64_t filtered_count = 0;
    for (std::size_t row = 0; row < count; ++row) {
      Fields fields = get_row_fields(reader, row);
      const RowIssueMask issues = fallback_flags[row] == 0 ? evaluate_filters(spec_, fields) : 0;
      if (issues != 0) fallback_flags[row] = issues == to_issue_mask(kFiltered) ? kFilteredOut : kGenericPath;
      filtered_count += issues == to_issue_mask(kFiltered) ? 1 : 0;
    }
    return filtered_count;
  }

  const ScanSpec& spec_;
  std::array<RowPosition, kMaxRows> positions_{};
  std::array<std::uint64_t, kMaxRows + 8> words_{};
  std::array<std::uint64_t, kMaxRows + 8> sizes_;
  Buffer<PackedDecimal> values_;  // kMaxRows per type check
  Buffer<char> composite_keys_;
};

}  // namespace tenon::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
