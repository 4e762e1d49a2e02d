// Iterates over the rows of an indexed chunk.
#pragma once

#include "kernels/core/scan/row_validation.hpp"
#include "kernels/cpu/scan/indexed_field_reader.hpp"

namespace tenon::cpu {

/// `kQuoteFree` and `kSimpleAscii` are as for IndexedFieldReader.
class RowCursor {
 public:
  RowCursor(const Dialect& dialect, ByteSpan text, const StructuralIndex& index, std::uint64_t line)
      : dialect_(&dialect),
        text_(text),
        special_byte_mask_(index.special_byte_mask.data()),
        special_field_mask_(index.special_field_mask.data()),
        separators_(index.separators.data()),
        row_end_(index.row_ends.begin()),
        last_end_(index.row_ends.end()),
        embedded_newline_(index.embedded_newlines.data()),
        irregular_quote_(index.irregular_quote_offsets.data()),
        line_(line),
        delimiter_(dialect.delimiter_bytes[0]),
        has_single_byte_delimiter_(is_single_byte_delimited(dialect)) {}

  TENON_INLINE bool is_done() const { return row_end_ == last_end_; }
  TENON_INLINE std::uint64_t get_line() const { return line_; }
  TENON_INLINE bool is_single_line() const { return *embedded_newline_ > get_row_end(); }

  /// Requires a row of several lines.
  TENON_INLINE std::uint32_t get_first_line_size() const { return *embedded_newline_ - get_row_begin(); }

  template <bool kQuoteFree, bool kSimpleAscii = false>
  TENON_INLINE IndexedFieldReader<kQuoteFree, kSimpleAscii> get_fields() const {
    // A final CR is either part of the line end or escaped.
    const std::uint32_t end =
        kSimpleAscii ? get_row_end()
        : kQuoteFree
            ? get_row_end() - (get_row_end() != get_row_begin() && text_[get_row_end() - 1] == '\r' ? 1 : 0)
            : get_row_begin() + static_cast<std::uint32_t>(get_row_text(text_, get_row_begin(), get_row_end()).size);
    return {dialect_,
            text_.data,
            special_byte_mask_,
            special_field_mask_,
            separators_ + first_separator_,
            *row_end_ - first_separator_,
            end,
            delimiter_,
            has_single_byte_delimiter_,
            !kQuoteFree && *irregular_quote_ < get_row_end()};
  }

  template <class Fields>
  TENON_INLINE Row get_row(const Fields& fields) const {
    return {{text_.data + get_row_begin(), fields.end - get_row_begin()}, line_};
  }

  template <bool kQuoteFree>
  TENON_INLINE void advance() {
    if (!kQuoteFree) {
      for (; *embedded_newline_ < get_row_end(); ++embedded_newline_) ++line_;
      while (*irregular_quote_ < get_row_end()) ++irregular_quote_;
    }
    first_separator_ = *row_end_++;
    ++line_;
  }

  template <bool kQuoteFree>
  TENON_INLINE void skip(std::size_t rows) {
    for (; !kQuoteFree && rows != 0; --rows) advance<false>();
    if (rows == 0) return;
    row_end_ += rows;
    first_separator_ = row_end_[-1];
    line_ += rows;
  }

 private:
  TENON_INLINE std::uint32_t get_row_begin() const { return separators_[first_separator_] + 1; }
  TENON_INLINE std::uint32_t get_row_end() const { return separators_[*row_end_]; }

  const Dialect* dialect_;
  ByteSpan text_;
  const std::uint64_t* special_byte_mask_;
  const std::uint64_t* special_field_mask_;
  const std::uint32_t* separators_;
  const std::uint32_t* row_end_;
  const std::uint32_t* last_end_;
  const std::uint32_t* embedded_newline_;
  const std::uint32_t* irregular_quote_;
  std::uint64_t line_;
  std::uint32_t first_separator_ = 0;  // index of the separator before the row
  char delimiter_;
  bool has_single_byte_delimiter_;
};

}  // namespace tenon::cpu
