#include "kernels/cpu/scan/structural_index.hpp"

#include <array>
#include <span>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/cpu/scan/structural_index.cpp"
#include <hwy/foreach_target.h>

#include "kernels/cpu/simd/byte_mask-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace tenon::cpu::HWY_NAMESPACE {
namespace {

HWY_INLINE BitMask prefix_xor(BitMask mask) {
#if HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX2
  const hn::Full128<BitMask> tag;
  return hn::GetLane(hn::CLMulLower(hn::Set(tag, mask), hn::Set(tag, ~BitMask{0})));
#else
  mask ^= mask << 1, mask ^= mask << 2, mask ^= mask << 4;
  mask ^= mask << 8, mask ^= mask << 16;
  return mask ^ mask << 32;
#endif
}

HWY_INLINE BitMask get_lowest_bit(BitMask mask) { return mask & -mask; }

/// Appends, for each bit of `rows`, `base` plus the number of lower bits that are set in `fields`.
HWY_INLINE std::uint32_t* append_ranks(BitMask rows, BitMask fields, std::uint32_t base, std::uint32_t* out) {
#if HWY_TARGET == HWY_AVX3_DL
  return append_bit_offsets(_pext_u64(rows, fields), base, out);
#else
  std::uint32_t* end = out + count_bits(rows);
  do {
#pragma GCC unroll 3
    for (int i = 0; i < 3; ++i, rows &= rows - 1) *out++ = base + count_bits(fields & (rows - 1) & ~rows);
  } while (rows != 0);
  return end;
#endif
}

HWY_NOINLINE void append_offsets(BitMask mask, std::uint32_t base, Buffer<std::uint32_t>& offsets) {
  for (; mask != 0; mask &= mask - 1) offsets.push_back(base + get_first_bit_index(mask));
}

/// Indexes one chunk in 64-byte blocks. The `after_` masks carry the state of the previous block's last byte.
class IndexBuilder {
 public:
  IndexBuilder(const Dialect& dialect, char stored, ByteSpan text, StructuralIndex& index)
      : dialect_(dialect),
        delimiter_(dialect.delimiter_bytes[0]),
        stored_(stored),
        has_single_byte_delimiter_(is_single_byte_delimited(dialect)),
        text_(text),
        index_(index) {}

  HWY_INLINE void run(bool general_path) {
    constexpr std::uint32_t kStripeBytes = 8192;
    const bool is_standard =
        !general_path && has_single_byte_delimiter_ && dialect_.quote == '"' && dialect_.escape == Dialect::kNone;
    for (std::uint32_t begin = 0; begin < text_.size; begin += kStripeBytes) {
      index_.separators.reserve(index_.separators.size() + kStripeBytes + 64);
      index_.row_ends.reserve(index_.row_ends.size() + kStripeBytes + 64);
      std::uint32_t* separators = index_.separators.end();
      std::uint32_t* row_ends = index_.row_ends.end();
      const auto end = static_cast<std::uint32_t>(min_value<std::size_t>(text_.size, begin + kStripeBytes));
      const std::uint32_t* first = index_.separators.data();
      const auto append_ends = [&](std::uint32_t base, Ends ends) HWY_ATTR {
        row_ends = append_ranks(ends.rows, ends.fields, static_cast<std::uint32_t>(separators - first), row_ends);
        separators = append_bit_offsets(ends.fields, base, separators);
      };
      std::uint32_t base = general_path ? begin : index_quote_free_blocks(begin, end, append_ends);
      // Classifying a block is a long dependency chain. In a loop of its own, the chains of more blocks overlap.
      std::array<Ends, kStripeBytes / 64> block_ends;
      const std::uint32_t first_base = base;
      Ends* next = block_ends.data();
      for (; is_standard && base + 64 <= end; base += 64) *next++ = classify_block<true>(base);
      for (; base < end; base += 64) *next++ = classify_block<false>(base);
      base = first_base;
      for (const Ends ends : std::span(block_ends.data(), next)) append_ends(std::exchange(base, base + 64), ends);
      index_.separators.resize(static_cast<std::size_t>(separators - index_.separators.data()));
      index_.row_ends.resize(static_cast<std::size_t>(row_ends - index_.row_ends.data()));
    }
    if (text_.size % 64 == 0) index_.special_field_mask[text_.size / 64] = in_special_field_;
    index_.has_special_bytes = any_special_ != 0;
    index_.is_simple_ascii = non_simple_ == 0;
    index_.ends_in_quotes = after_inside_ != 0;
  }

 private:
  struct Ends {
    BitMask fields;
    BitMask rows;
  };

  /// The fast path: indexes blocks while they contain only text, one-byte delimiters and line ends. Returns the offset
  /// at which it stopped.
  template <class AppendEnds>
  HWY_INLINE std::uint32_t index_quote_free_blocks(const std::uint32_t begin, std::uint32_t end,
                                                   const AppendEnds& append_ends) {
    if (!has_single_byte_delimiter_ || (after_inside_ | after_closer_ | after_escape_ | in_special_field_) != 0)
      return begin;
    const char* text = text_.data;
    std::uint64_t* special = index_.special_byte_mask.data();
    std::uint64_t* special_fields = index_.special_field_mask.data();
    const char delimiter = dialect_.delimiter_bytes[0];
    const auto broadcast_or_quote = [](int byte)
                                        HWY_ATTR { return broadcast_byte(byte == Dialect::kNone ? '"' : byte); };
    const ByteVector quote = broadcast_or_quote(dialect_.quote);
    const ByteVector escape = broadcast_or_quote(dialect_.escape);
    const ByteVector stored = broadcast_byte(stored_ == delimiter ? '"' : stored_);
    const auto is_special = [&](ByteVector bytes) HWY_ATTR {
      return hn::Or(hn::Or(hn::Eq(bytes, broadcast_byte('"')), hn::Eq(bytes, quote)),
                    hn::Or(hn::Eq(bytes, escape), hn::Eq(bytes, stored)));
    };
    BitMask non_simple = 0;
    std::uint32_t base = begin;
    for (; base + 64 <= end; base += 64) {
      const BitMask line_feeds = find_bytes_equal(text + base, '\n');
      const BitMask returns = find_bytes_equal(text + base, '\r');
      const BitMask before_feeds = line_feeds >> 1 | BitMask{base + 64 < text_.size && text[base + 64] == '\n'} << 63;
      if ((find_bytes_if(text + base, is_special) | (returns & ~before_feeds)) != 0) break;
      non_simple |= find_non_simple_bytes(text + base) | returns;
      special[base / 64] = special_fields[base / 64] = 0;
      append_ends(base, {line_feeds | find_bytes_equal(text + base, delimiter), line_feeds});
    }
    if (base == begin) return begin;
    non_simple_ |= non_simple;
    after_boundary_ = is_newline_byte(text[base - 1]) || text[base - 1] == delimiter ? 1 : 0;
    after_literal_ = 0;
    return base;
  }

  /// With `kStandard`, the block is complete, and the dialect has a one-byte delimiter, double quotes and no escape.
  template <bool kStandard>
  HWY_INLINE Ends classify_block(std::uint32_t base) {
    const bool has_single_byte_delimiter = kStandard || has_single_byte_delimiter_;
    const char* block = text_.data + base;
    const BitMask valid = kStandard ? ~BitMask{0} : make_low_mask(text_.size - base);
    const BitMask line_feeds = find_bytes_equal(block, '\n') & valid;
    const BitMask returns = find_bytes_equal(block, '\r') & valid;
    BitMask line_ends = line_feeds;
    if (returns != 0) {
      const BitMask next_feeds = line_feeds >> 1 | BitMask{base + 64 < text_.size && block[64] == '\n'} << 63;
      line_ends |= returns & ~next_feeds;
    }
    non_simple_ |= (find_non_simple_bytes(block) | returns) & valid;
    BitMask delimiters =
        valid & (kStandard || dialect_.delimiter_mode == DelimiterMode::Delimiter ? find_bytes_equal(block, delimiter_)
                                                                                  : find_whitespace_starts(block));
    const BitMask double_quotes = find_bytes_equal(block, '"') & valid;
    BitMask quotes = kStandard || dialect_.quote == '"' ? double_quotes
                     : dialect_.quote == Dialect::kNone ? 0
                                                        : find_bytes_equal(block, dialect_.quote) & valid;
    BitMask special = double_quotes | quotes | (find_bytes_equal(block, stored_) & valid) | line_feeds | returns;
    BitMask irregular = 0;
    BitMask literal = 0;
    if (!kStandard && dialect_.escape != Dialect::kNone) {
      irregular = find_bytes_equal(block, dialect_.escape) & valid;
      special |= irregular;
      literal = find_escaped_bytes(irregular, returns & ~line_ends);
    }

    const BitMask boundaries = (line_feeds | returns | (has_single_byte_delimiter ? delimiters : 0)) & ~literal;
    BitMask content_bytes = literal;
    BitMask after_closers = 0;
    // In text with quotes this branch is unpredictable, and costs more than the work that it saves.
    if (kStandard || (quotes | after_inside_ | after_closer_) != 0) {
      content_bytes |= find_quoted_bytes(base, quotes &= ~literal, boundaries, literal, irregular, after_closers);
    }
    after_boundary_ = boundaries >> 63;
    after_literal_ = literal >> 63;
    delimiters &= ~content_bytes;
    if (!has_single_byte_delimiter) delimiters = confirm_delimiters(base, delimiters);
    const BitMask outer_line_bytes = (line_feeds | returns) & ~content_bytes;
    irregular |= after_closers & valid & ~(quotes | delimiters | outer_line_bytes);
    special &= ~(delimiters | outer_line_bytes);

    if (HWY_UNLIKELY(irregular != 0)) append_offsets(irregular, base, index_.irregular_quote_offsets);
    if ((line_ends & content_bytes) != 0) append_offsets(line_ends & content_bytes, base, index_.embedded_newlines);
    index_.special_byte_mask[base / 64] = special;
    any_special_ |= special;
    const BitMask separators = delimiters | (line_ends & ~content_bytes);
    index_.special_field_mask[base / 64] =
        mark_special_fields(special & (~quotes | after_closers), separators | ~valid);
    return {separators, line_ends & ~content_bytes};
  }

  /// Returns the separators that end a field containing one of `bytes`. The carry of an addition moves each bit to the
  /// next separator.
  HWY_INLINE BitMask mark_special_fields(BitMask bytes, BitMask separators) {
    const UInt128 sum = UInt128{~separators} + bytes + in_special_field_;
    in_special_field_ = static_cast<BitMask>(sum >> 64);
    return static_cast<BitMask>(sum) & separators;
  }

  HWY_INLINE static BitMask find_non_simple_bytes(const char* block) {
    return find_bytes_if(block, [](ByteVector bytes) HWY_ATTR { return hn::Lt(bytes, broadcast_byte(2)); });
  }

  HWY_INLINE static BitMask find_whitespace_starts(const char* block) {
    return find_bytes_equal(block, ' ') | find_bytes_equal(block, '\t') | find_bytes_equal(block, 0xC2) |
           find_bytes_equal(block, 0xE3);
  }

  /// Returns the bytes that follow an escape character. The LF after an escaped CR is escaped too.
  HWY_INLINE BitMask find_escaped_bytes(BitMask escapes, BitMask returns_before_feeds) {
    BitMask literal = after_escape_;
    after_escape_ = 0;
    for (BitMask rest = escapes | returns_before_feeds; rest != 0; rest &= rest - 1) {
      const BitMask byte = get_lowest_bit(rest);
      if (((byte & escapes) != 0) == ((byte & literal) != 0)) continue;
      literal |= byte << 1;
      after_escape_ = byte >> 63;
    }
    return literal;
  }

  /// Returns the quoted bytes, by the parity of `quotes`, after removing each quote that would open in the middle of a
  /// field.
  HWY_INLINE BitMask find_quoted_bytes(std::uint32_t base, BitMask quotes, BitMask boundaries, BitMask literal,
                                       BitMask& irregular, BitMask& after_closers) {
    BitMask may_open = boundaries << 1 | after_boundary_;
    for (;;) {
      const BitMask inside = prefix_xor(quotes) ^ -after_inside_;
      const BitMask closers = quotes & ~inside;
      after_closers = closers << 1 | after_closer_;
      const BitMask ambiguous = get_lowest_bit(quotes & inside & ~(may_open | after_closers));
      if (HWY_LIKELY(ambiguous == 0)) {
        after_inside_ = inside >> 63;
        after_closer_ = closers >> 63;
        return inside;
      }
      if ((ambiguous & (literal << 1 | after_literal_)) == 0 &&
          is_field_start(dialect_, text_.first(base + get_first_bit_index(ambiguous)))) {
        may_open |= ambiguous;
      } else {
        quotes ^= ambiguous;
        irregular |= ambiguous;
      }
    }
  }

  /// Returns those of `candidates` at which a delimiter starts.
  HWY_INLINE BitMask confirm_delimiters(std::uint32_t base, BitMask candidates) {
    BitMask delimiters = 0;
    for (; candidates != 0; candidates &= candidates - 1) {
      const std::size_t offset = base + get_first_bit_index(candidates);
      const std::size_t size = offset < delimiter_end_ ? 0 : match_delimiter(dialect_, text_.subspan(offset));
      if (size == 0) continue;
      delimiters |= get_lowest_bit(candidates);
      delimiter_end_ = offset + size;
    }
    return delimiters;
  }

  const Dialect& dialect_;
  const char delimiter_;
  const char stored_;
  const bool has_single_byte_delimiter_;
  const ByteSpan text_;
  StructuralIndex& index_;
  BitMask after_boundary_ = 1;
  BitMask after_inside_ = 0;
  BitMask after_closer_ = 0;
  BitMask after_escape_ = 0;
  BitMask after_literal_ = 0;
  BitMask in_special_field_ = 0;
  BitMask any_special_ = 0;
  BitMask non_simple_ = 0;
  std::size_t delimiter_end_ = 0;
};

}  // namespace

void index_blocks(const Dialect& dialect, char stored, ByteSpan text, bool general_path, StructuralIndex& index) {
  IndexBuilder(dialect, stored, text, index).run(general_path);
}

}  // namespace tenon::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tenon::cpu {

HWY_EXPORT(index_blocks);

void build_structural_index(const Dialect& dialect, char stored_delimiter, ByteSpan text, bool general_path,
                            StructuralIndex& index) {
  for (Buffer<std::uint32_t>* offsets :
       {&index.separators, &index.row_ends, &index.embedded_newlines, &index.irregular_quote_offsets}) {
    offsets->reset(0);
  }
  index.separators.push_back(kNoOffset);
  index.special_byte_mask.reset(text.size / 64 + 1);
  index.special_byte_mask[text.size / 64] = 0;
  index.special_field_mask.reset(text.size / 64 + 1);
  HWY_DYNAMIC_DISPATCH(index_blocks)(dialect, stored_delimiter, text, general_path, index);
  index.embedded_newlines.push_back(kNoOffset);
  index.irregular_quote_offsets.push_back(kNoOffset);
}

}  // namespace tenon::cpu
#endif
