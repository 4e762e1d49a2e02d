// tenon-parquet: Parquet to CSV and back, through Apache Arrow.
#pragma once

#include <parquet/types.h>

#include <functional>
#include <memory>

#include "host/io/formats/ipc/converter_server.hpp"

namespace parquet {
class ColumnDescriptor;
class ColumnReader;
class FileMetaData;
}  // namespace parquet

namespace tenon::io {

/// The day number of 1970-01-01 in an INT96 timestamp.
inline constexpr std::int64_t kJulianDayOf1970 = 2'440'588;

inline int count_decimals(parquet::LogicalType::TimeUnit::unit unit) {
  return unit == parquet::LogicalType::TimeUnit::MILLIS ? 3 : unit == parquet::LogicalType::TimeUnit::MICROS ? 6 : 9;
}

/// Sends the file as CSV: the header as chunk 0, and then one chunk per row group.
void read_parquet(const ConverterRequest& request, std::uint32_t file);

void write_parquet(const ConverterRequest& request);

/// Consecutive values of one column as CSV fields, each followed by a comma.
struct TextColumn {
  Buffer<char> text;
  Buffer<std::size_t> bounds;  // field offsets, plus the end offset
  Buffer<std::int16_t> definition_levels;
  Buffer<std::int16_t> repetition_levels;
  std::uint64_t max_bytes = kCountSaturated;  // set by the caller
};

/// Thrown before copying strings that would take a TextColumn past its `max_bytes`.
struct BatchTooLarge {};

/// Overwrites the TextColumn with the column's next `count` values. In a list, each element is a value.
using ReadValuesFunction = std::function<void(parquet::ColumnReader&, std::size_t count, TextColumn&)>;

/// What a file's metadata says about a column beyond its Parquet type.
struct ColumnTraits {
  std::optional<int> duration_decimals;  // it holds durations, in units of 10^-decimals seconds
  bool has_julian_dates = false;         // days before 1582-10-15 are in the Julian calendar
  bool escapes_strings = false;          // set by the caller; see string_escape.hpp
};

/// Returns the traits of each leaf column.
std::vector<ColumnTraits> read_column_traits(const parquet::FileMetaData& metadata);

/// Throws an error that names the column if its type has no text representation.
ReadValuesFunction make_value_reader(const parquet::ColumnDescriptor& column, const ColumnTraits& traits);

}  // namespace tenon::io
