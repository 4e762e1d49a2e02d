// Splits rows of well-formed CSV into unquoted values.
#pragma once

#include "kernels/common/buffer.hpp"

namespace tenon::io {

/// A view of every `column_count`th value of a block of rows. Each value is followed by readable padding.
class StridedColumn {
 public:
  StridedColumn(const char* text, const std::uint32_t* starts, std::size_t rows, std::size_t column_count)
      : text_(text), starts_(starts), row_count_(rows), column_count_(column_count) {}

  const char* get_text() const { return text_; }
  std::size_t get_row_count() const { return row_count_; }

  StridedColumn get_slice(std::size_t first, std::size_t max_row_count) const {
    return {text_, starts_ + first * column_count_, min_value(max_row_count, row_count_ - first), column_count_};
  }

  template <class Use>
  void for_each_value(const Use& visit) const {
    const StridedColumn local = *this;  // a local copy cannot alias the visitor's stores
    for (std::size_t position = 0, end = local.row_count_ * local.column_count_; position < end;
         position += local.column_count_)
      visit(ByteSpan{local.text_ + local.starts_[position], local.starts_[position + 1] - local.starts_[position] - 1});
  }

 private:
  const char* text_;
  const std::uint32_t* starts_;
  std::size_t row_count_;
  std::size_t column_count_;
};

class CsvSplitter {
 public:
  /// Returns the buffer for the rows, each of which must end in LF.
  Buffer<char>& get_text_buffer() { return text_; }

  /// Finds the field boundaries and removes the quoting in place.
  void split_fields();

  /// Returns column `index` of rows with `column_count` fields. With a count of 1, returns all fields in row order.
  StridedColumn get_column(std::size_t index, std::size_t column_count) const {
    return {text_.data(), starts_.data() + index, (starts_.size() - 1) / column_count, column_count};
  }

 private:
  void unquote_fields();

  Buffer<char> text_;
  Buffer<std::uint32_t> starts_;  // value offsets plus a sentinel; values are one byte apart
};

}  // namespace tenon::io
