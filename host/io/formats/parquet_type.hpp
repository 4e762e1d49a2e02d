// The type of a Parquet field as plain data, so that Tenon can pass it between converters without linking Arrow.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "host/io/column_type.hpp"

namespace tenon::io {

struct ParquetType {
  /// In the order of parquet::Type.
  enum class Physical : std::uint8_t { Boolean, Int32, Int64, Int96, Float, Double, ByteArray, FixedByteArray, Group };

  /// Duration is an Int64 that the metadata of Arrow or Spark marks as one.
  enum class Logical : std::uint8_t {
    None,
    String,
    Enum,
    Json,
    Uuid,
    Float16,
    Date,
    Time,
    Timestamp,
    Duration,
    Int,
    Decimal,
    Interval,
    Null,
    List,
    Map,
  };

  /// In the order of parquet::Repetition.
  enum class Repetition : std::uint8_t { Required, Optional, Repeated };

  struct Attributes {
    Physical physical = Physical::ByteArray;
    Logical logical = Logical::None;
    std::uint8_t precision = 0;  // the digits of a Decimal, or the bits of an Int
    std::uint8_t scale = 0;      // the decimals of a Decimal, or of the seconds of a Time, Timestamp or Duration
    bool is_utc = false;
    bool is_unsigned = false;
    Repetition repetition = Repetition::Optional;
    std::uint8_t reserved = 0;  // leaves no padding, so that equal types serialize to equal bytes
    std::int32_t length = -1;   // of a FixedByteArray
  };

  Attributes attributes;
  std::string name;  // empty for a top-level field, except while it is written
  std::vector<ParquetType> children;
  std::string arrow_schema;  // a one-field Arrow IPC schema, if Arrow's metadata refines the type, as with a time zone

  static ParquetType parse(std::string_view bytes);
  std::string serialize() const;
  ColumnKind get_column_kind() const;
};

}  // namespace tenon::io
