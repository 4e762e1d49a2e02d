// A quick, conservative test for rows in which validate_row_structure would find no issue.
#pragma once

#include "kernels/core/scan/scan_spec.hpp"
#include "kernels/cpu/scan/indexed_field_reader.hpp"

namespace tenon::cpu {

class FastRowValidator {
 public:
  FastRowValidator(const ScanSpec& spec, std::size_t max_row_bytes)
      : spec_(spec), column_count_(spec.column_count), max_row_bytes_(max_row_bytes) {
    if (spec.header.size == 0) return;
    header_mask_ = ~std::uint64_t{0} >> (64 - 8 * min_value<std::uint32_t>(spec.header.size, 8));
    header_word_ = load<std::uint64_t>(spec.text[spec.header].data) & header_mask_;
  }

  /// Returns true if `row` is not ragged, too long, blank or a repeated header.
  template <bool kQuoteFree, bool kSimpleAscii>
  TENON_INLINE bool is_well_formed(ByteSpan row, const IndexedFieldReader<kQuoteFree, kSimpleAscii>& fields) const {
    if (fields.get_field_count() != column_count_ || row.size - 1 >= max_row_bytes_ ||
        fields.may_have_irregular_quotes())
      return false;
    const char first = row[0];
    const bool may_be_unicode_space = !kSimpleAscii && (first == '\xC2' || first == '\xE3' || first == '\xEF');
    if (__builtin_expect(to_byte(first) <= ' ' || first == fields.delimiter || may_be_unicode_space, 0)) {
      if (may_be_dropped(spec_.dialect, row)) return false;
    }
    return __builtin_expect((load<std::uint64_t>(row.data) & header_mask_) != header_word_, 1) ||
           !is_equal_key(row, spec_.text[spec_.header]);
  }

 private:
  /// A row that starts with 0xEF may be a header with a byte-order mark.
  __attribute__((noinline)) static bool may_be_dropped(const Dialect& dialect, ByteSpan row) {
    return row[0] == '\xEF' || is_blank(dialect, row);
  }

  const ScanSpec& spec_;
  const std::uint32_t column_count_;
  const std::size_t max_row_bytes_;
  std::uint64_t header_mask_ = 0;
  std::uint64_t header_word_ = 1;  // the header's first bytes
};

}  // namespace tenon::cpu
