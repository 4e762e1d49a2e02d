// Parquet's PLAIN and RLE/bit-packing encodings. Arrow's encoders would materialize, copy and count each value.
#pragma once

#include <span>

#include "host/io/formats/csv_splitter.hpp"
#include "host/io/formats/csv_utils.hpp"

namespace tenon::io {

inline constexpr std::size_t kSizeBytes = 4;

/// PLAIN BYTE_ARRAY: a 4-byte length followed by the bytes.
inline void put_plain(Writer& out, ByteSpan value) {
  const auto size = static_cast<std::uint32_t>(value.size);
  char* to = out.take(kSizeBytes + size);
  memcpy(to, &size, kSizeBytes);
  copy_short(to + kSizeBytes, value.data, size);
}

/// Appends the column's non-empty values and returns their count. An empty value is a null.
std::size_t put_plain(Buffer<char>& page, const StridedColumn& column);

/// Appends one RLE run of `length` copies of `number`, which has 1 to 16 `bits`.
void put_rle_run(Buffer<char>& page, std::size_t length, std::uint16_t number, unsigned bits);

/// Appends `numbers` of 1 to 16 `bits` as RLE runs, or bit-packed if that is smaller.
void put_rle_hybrid(Buffer<char>& page, std::span<const std::uint16_t> numbers, unsigned bits);

}  // namespace tenon::io
