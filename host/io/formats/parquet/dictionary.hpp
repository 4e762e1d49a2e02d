// Dictionary encoding of one column chunk, with an open-addressing hash table of bounded size.
#pragma once

#include <optional>

#include "host/io/formats/parquet/encodings.hpp"

namespace tenon::io {

class Dictionary {
 public:
  /// The memory budget is divided evenly among `column_count` dictionaries.
  explicit Dictionary(std::size_t column_count);

  /// Returns whether the budget per column is large enough for a dictionary to be useful.
  static bool is_beneficial(std::size_t column_count);

  /// Writes the dictionary index of each non-null value to `indexes` and returns their count. Returns nullopt if too
  /// many values are new; the dictionary then keeps its earlier values and must not be used for more.
  std::optional<std::size_t> encode_column(const StridedColumn& column, std::uint16_t* indexes);

  std::size_t size() const { return starts_.size() - 1; }

  /// Returns the values in PLAIN BYTE_ARRAY encoding.
  const Buffer<char>& get_plain_values() const { return values_; }

  ByteSpan operator[](std::size_t index) const;

 private:
  std::uint32_t& find_slot(ByteSpan value, std::uint64_t hash);
  void truncate_to(std::size_t count);
  bool insert_value(ByteSpan value, std::size_t max_count);
  void resize_table(std::size_t slots);

  std::size_t max_value_count_;
  std::size_t max_bytes_;
  Buffer<char> values_;
  Buffer<std::uint32_t> starts_;  // the offset of each value's bytes, plus a sentinel
  Buffer<std::uint32_t> slots_;
};

}  // namespace tenon::io
