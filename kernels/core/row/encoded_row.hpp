// The format in which rows are shuffled and passed between stages: a normalized key, and the needed fields as CSV.
//
//   narrow   size:u8   key size:u8   flags:u16                             key   group offsets:u8...    fields
//   wide     0:u8      0:u8          flags:u16   size:u32   key size:u32   key   group offsets:u32...   fields
//
// The flags hold the input's index and whether the key is null. Fields are joined by the stored delimiter and divided
// into field groups, so that adjacent fields are output by one copy. The first group's offset is not stored. Every step
// is stable, so a row needs no sequence number. A key field that is a group of its own may be left empty if the key
// holds the same text.
#pragma once

#include "kernels/core/row/normalized_key.hpp"

namespace tenon {

/// Field groups [first, last] of an input whose encoded rows have `field_group_count` groups. Empty if that is 0.
struct FieldGroupRange {
  std::uint32_t first = 0;
  std::uint32_t last = 0;
  std::uint32_t field_group_count = 0;
  bool is_key_field = false;  // the range is the single field of a one-column key

  bool operator==(const FieldGroupRange&) const = default;
};

struct EncodedRow {
  static constexpr std::uint32_t kNarrowHeaderBytes = 4;
  static constexpr std::uint32_t kWideHeaderBytes = 12;
  static constexpr std::uint32_t kMaxNarrowBytes = 255;
  static constexpr std::uint32_t kNullKeyBit = 0x8000;

  const char* data;

  /// Returns the first four bytes of an encoded row.
  TENON_INLINE static std::uint32_t make_header(std::uint32_t input, bool is_null, std::uint32_t narrow_size,
                                                std::uint32_t narrow_key_size) {
    return (input | (is_null ? kNullKeyBit : 0)) << 16 | (narrow_key_size & 0xFF) << 8 | (narrow_size & 0xFF);
  }

  TENON_INLINE bool is_wide() const { return data[0] == 0; }
  TENON_INLINE std::uint32_t size() const { return is_wide() ? load<std::uint32_t>(data + 4) : to_byte(data[0]); }
  TENON_INLINE std::uint32_t get_header_flags() const { return load<std::uint16_t>(data + 2); }
  TENON_INLINE std::uint32_t get_input() const { return get_header_flags() & ~kNullKeyBit; }

  /// Returns true if any key column is null.
  TENON_INLINE bool has_null_key() const { return get_header_flags() >= kNullKeyBit; }

  TENON_INLINE ByteSpan get_key() const {
    return is_wide() ? ByteSpan{data + kWideHeaderBytes, load<std::uint32_t>(data + 8)}
                     : ByteSpan{data + kNarrowHeaderBytes, to_byte(data[1])};
  }

  /// Returns the key without its last `suffix_bytes`, which only order the rows within a key group.
  TENON_INLINE ByteSpan get_match_key(std::uint32_t suffix_bytes) const {
    return get_key().first(get_key().size - suffix_bytes);
  }

  TENON_INLINE ByteSpan get_fields(const FieldGroupRange& range) const {
    const ByteSpan stored =
        is_wide() ? get_stored_fields<std::uint32_t>(range) : get_stored_fields<std::uint8_t>(range);
    const bool in_key = range.is_key_field && stored.empty() &&
                        to_byte(get_key()[0]) - kTextTypeCode <= kPrefixedTextTypeCode - kTextTypeCode;
    return in_key ? get_key().first(get_key().size - 1).subspan(1) : stored;
  }

  /// Returns true if `fields`, a result of get_fields, is the key without its common prefix.
  TENON_INLINE bool is_shortened_key(ByteSpan fields) const {
    return fields.data == get_key().data + 1 && to_byte(fields.data[-1]) == kPrefixedTextTypeCode;
  }

 private:
  template <class Offset>
  TENON_INLINE ByteSpan get_stored_fields(const FieldGroupRange& range) const {
    const char* starts = get_key().end();
    const auto start = [&](std::uint32_t field_group) {
      return data + load<Offset>(starts + (field_group - 1) * sizeof(Offset));
    };
    const char* begin = range.first == 0 ? starts + (range.field_group_count - 1) * sizeof(Offset) : start(range.first);
    const char* end = range.last + 1 == range.field_group_count ? data + size() : start(range.last + 1) - 1;
    return {begin, static_cast<std::size_t>(end - begin)};
  }
};

}  // namespace tenon
