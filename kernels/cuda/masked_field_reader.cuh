// Finds the fields of a row in the regular parser's bit masks, without reading the text.
#pragma once

#include "kernels/cuda/parse.hpp"
#include "kernels/cuda/runtime/word_sink.cuh"

namespace tenon::TENON_CUDA_NAMESPACE {

/// Calls `callback` with each word of `mask` that overlaps the bits [begin, end), with the other bits cleared.
template <class Use>
TENON_INLINE void for_each_mask_word(const std::uint64_t* mask, std::uint32_t begin, std::uint32_t end, Use callback) {
  for (std::uint32_t at = begin; at < end; at = (at | 63) + 1) {
    const std::uint64_t word = mask[at / 64] >> at % 64;
    callback(end - at < 64 ? word & make_low_mask(end - at) : word);
  }
}

TENON_INLINE bool has_set_bit(const std::uint64_t* mask, std::uint32_t begin, std::uint32_t end) {
  std::uint64_t all = 0;
  for_each_mask_word(mask, begin, end, [&](std::uint64_t word) { all |= word; });
  return all != 0;
}

/// Has the interface and the results of ScalarFieldReader. Reading columns in ascending order takes one pass over the
/// masks.
class MaskedFieldReader {
 public:
  TENON_INLINE MaskedFieldReader(const Dialect& dialect, const RowTable& rows, std::uint32_t row_begin,
                                 std::uint32_t row_end)
      : dialect_(&dialect), rows_(&rows), row_begin_(row_begin), row_end_(row_end) {
    for_each_mask_word(rows.masks.separators, row_begin, row_end,
                       [&](std::uint64_t word) { count_ += count_set_bits(word); });
    rewind();
  }

  TENON_INLINE std::uint32_t get_field_count() const { return count_; }
  TENON_INLINE static bool may_have_irregular_quotes() { return false; }

  TENON_INLINE ByteSpan get_raw_field(std::uint32_t column) {
    if (column >= count_) return get_text(row_end_, row_end_);
    seek(column);
    return get_text(begin_, end_);
  }

  TENON_INLINE Field get_field(std::uint32_t column) {
    const ByteSpan raw_text = get_raw_field(column);
    if (raw_text.empty() || !has_set_bit(rows_->masks.special, begin_, end_)) return {raw_text, false, false, true};
    if (dialect_->is_quote(raw_text[0]) && !has_set_bit(rows_->masks.special, begin_ + 1, end_ - 1)) {
      return {get_text(begin_ + 1, end_ - 1), true, false, true};
    }
    return decode_field(*dialect_, raw_text);
  }

  template <class Sink>
  TENON_INLINE bool try_copy_verbatim(std::uint32_t first, std::uint32_t count, char stored_delimiter, Sink& sink) {
    if (first + count > count_ || (count > 1 && stored_delimiter != dialect_->delimiter_bytes[0])) return false;
    seek(first);
    const std::uint32_t begin = begin_;
    const std::uint32_t first_end = end_;
    seek(first + count - 1);
    if (has_set_bit(rows_->masks.special, begin, end_)) {
      column_ = first, begin_ = begin, end_ = first_end;  // the caller reads these fields one by one next
      return false;
    }
    sink.append(get_text(begin, end_));
    return true;
  }

 private:
  TENON_INLINE ByteSpan get_text(std::uint32_t begin, std::uint32_t end) const {
    return {rows_->text.data + begin, end - begin};
  }

  TENON_INLINE void rewind() {
    column_ = 0;
    begin_ = row_begin_;
    find_end();
  }

  /// Requires that the row has `column`.
  TENON_INLINE void seek(std::uint32_t column) {
    if (column < column_) rewind();
    while (column_ < column) {
      ++column_;
      begin_ = end_ + 1;
      find_end();
    }
  }

  TENON_INLINE void find_end() {
    end_ = row_end_;
    if (column_ + 1 == count_) return;
    std::uint64_t word = 0;
    for (end_ = begin_; (word = rows_->masks.separators[end_ / 64] >> end_ % 64) == 0;) end_ = (end_ | 63) + 1;
    end_ += find_lowest_bit(word);
  }

  const Dialect* dialect_;
  const RowTable* rows_;
  std::uint32_t row_begin_;
  std::uint32_t row_end_;
  std::uint32_t count_ = 1;
  std::uint32_t column_ = 0;
  std::uint32_t begin_ = 0;  // of the field at column_
  std::uint32_t end_ = 0;
};

}  // namespace tenon::TENON_CUDA_NAMESPACE
