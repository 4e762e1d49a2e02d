#include "host/io/formats/parquet/value_encoder.hpp"

#include <arrow/util/decimal.h>
#include <arrow/util/float16.h>

#include "host/io/filesystem/posix.hpp"
#include "host/io/formats/parquet/encodings.hpp"
#include "host/io/formats/parquet/parquet.hpp"
#include "host/io/formats/string_escape.hpp"
#include "host/io/formats/value_decoding.hpp"

namespace tenon::io {
namespace {

using Attributes = ParquetType::Attributes;

// Each try_put function returns false if `text` is not a value of its type.

template <class T>
bool try_put(Writer& out, const std::optional<T>& value) {
  if (value) memcpy(out.take(sizeof *value), &*value, sizeof *value);
  return value.has_value();
}

bool try_put_signed(Writer& out, const std::optional<WideTicks>& value, const Attributes& type) {
  const unsigned size = type.physical == ParquetType::Physical::Int32 ? 4 : 8;
  const WideTicks limit = WideTicks{1} << (8 * size - 1);
  if (!value || *value < -limit || *value >= limit) return false;
  out.put_word(static_cast<std::uint64_t>(*value), size);
  return true;
}

bool try_put_decimal(Writer& out, std::string_view text, const Attributes& type) {
  const std::optional<WideTicks> narrow = decode_fixed_point(text, type.scale);
  if (type.physical <= ParquetType::Physical::Int64) return try_put_signed(out, narrow, type);
  arrow::Decimal256 units;
  if (narrow) {
    units = arrow::Decimal256(
        arrow::Decimal128(static_cast<std::int64_t>(*narrow >> 64), static_cast<std::uint64_t>(*narrow)));
  } else {
    std::int32_t scale = 0;
    if (!arrow::Decimal256::FromString(text, &units, nullptr, &scale).ok() || std::abs(scale - type.scale) > 76)
      return false;
    const arrow::Result<arrow::Decimal256> rescaled = units.Rescale(scale, type.scale);
    if (!rescaled.ok()) return false;
    units = *rescaled;
  }
  if (!units.FitsInPrecision(type.precision)) return false;
  const std::array<std::uint8_t, 32> little_endian = units.ToBytes();
  const bool is_fixed = type.physical == ParquetType::Physical::FixedByteArray;
  const std::size_t size = is_fixed ? type.length : type.precision <= 38 ? 16 : 32;
  if (size > little_endian.size()) return false;
  if (!is_fixed) out.put_word(size, kSizeBytes);
  std::reverse_copy(little_endian.data(), little_endian.data() + size, out.take(size));
  return true;
}

bool try_put_int96(Writer& out, std::string_view text) {
  constexpr std::int64_t kDayNanoseconds = 86'400 * get_power_of_ten(9);
  const std::optional<WideTicks> ticks = decode_timestamp(text, 9);
  if (!ticks) return false;
  const WideTicks days = *ticks / kDayNanoseconds - (*ticks % kDayNanoseconds < 0 ? 1 : 0);
  out.put_word(static_cast<std::uint64_t>(*ticks - days * kDayNanoseconds), 8);
  out.put_word(static_cast<std::uint64_t>(days + kJulianDayOf1970), 4);
  return true;
}

bool try_put_interval(Writer& out, std::string_view text) {
  constexpr std::int64_t kDayMilliseconds = 86'400'000;
  const std::optional<WideTicks> ticks = decode_time(text, 3);
  if (!ticks || *ticks < 0) return false;
  for (const WideTicks part : {WideTicks{0}, *ticks / kDayMilliseconds, *ticks % kDayMilliseconds})
    out.put_word(static_cast<std::uint64_t>(part), 4);
  return true;
}

bool try_put_uuid(Writer& out, std::string_view text) {
  std::string escaped(kStringEscapePrefix);
  std::ranges::remove_copy(text, std::back_inserter(escaped), '-');
  if (escaped.size() != kStringEscapePrefix.size() + 32 || !is_escaped_string(escaped)) return false;
  put_unescaped_string(out, escaped);
  return true;
}

bool try_put_float16(Writer& out, std::string_view text) {
  const auto to_bits = [](float number) { return arrow::util::Float16::FromFloat(number).bits(); };
  return try_put(out, decode_number<float>(text).transform(to_bits));
}

bool try_put_boolean(Writer& out, std::string_view text) { return try_put(out, decode_boolean(text)); }

bool try_put_bytes(Writer& out, std::string_view text, const Attributes& type, bool has_escaped_strings) {
  const bool is_escaped = has_escaped_strings && is_escaped_string(text);
  const std::size_t size = is_escaped ? (text.size() - kStringEscapePrefix.size()) / 2 : text.size();
  if (type.physical == ParquetType::Physical::ByteArray) out.put_word(size, kSizeBytes);
  char* const bytes = out.take(size);
  if (is_escaped) {
    out.remove_suffix(size);
    put_unescaped_string(out, text);
    // A binary value can reach a string column, as when the two are united.
    if (type.logical != ParquetType::Logical::None && get_valid_utf8_size({bytes, size}) != size) return false;
  } else {
    text.copy(bytes, size);
  }
  return type.physical == ParquetType::Physical::ByteArray || std::cmp_equal(size, type.length);
}

LeafEncoder make_leaf_encoder(const Attributes& type, const std::string& column, bool has_escaped_strings) {
  const auto make_encoder = [&](const auto& try_put_value) {
    return LeafEncoder{[=](Writer& out, std::string_view text) {
      if (!try_put_value(out, text)) throw_value_error(column, text);
    }};
  };
  const auto make_native_encoder = [&]<class T>(T) {
    return make_encoder([](Writer& out, std::string_view text) { return try_put(out, decode_number<T>(text)); });
  };
  const auto make_signed_encoder = [&](const auto& decode) {
    return make_encoder(
        [=](Writer& out, std::string_view text) { return try_put_signed(out, decode(text, type.scale), type); });
  };
  switch (type.logical) {
    using enum ParquetType::Logical;
    case Date: return make_signed_encoder([](std::string_view text, int /*scale*/) { return decode_date(text); });
    case Time:
    case Duration: return make_signed_encoder(&decode_time);
    case Timestamp: return make_signed_encoder(&decode_timestamp);
    case Decimal:
      return make_encoder([=](Writer& out, std::string_view text) { return try_put_decimal(out, text, type); });
    case Interval: return make_encoder(&try_put_interval);
    case Uuid: return make_encoder(&try_put_uuid);
    case Float16: return make_encoder(&try_put_float16);
    default: break;
  }
  LeafEncoder encoder;
  switch (type.physical) {
    using enum ParquetType::Physical;
    case Int32: return type.is_unsigned ? make_native_encoder(std::uint32_t{}) : make_native_encoder(std::int32_t{});
    case Int64: return type.is_unsigned ? make_native_encoder(std::uint64_t{}) : make_native_encoder(std::int64_t{});
    case Int96: return make_encoder(&try_put_int96);
    case Float: return make_native_encoder(float{});
    case Double: return make_native_encoder(double{});
    case Boolean:
      encoder = make_encoder(&try_put_boolean);
      encoder.is_boolean = true;
      return encoder;
    default:
      encoder = make_encoder(
          [=](Writer& out, std::string_view text) { return try_put_bytes(out, text, type, has_escaped_strings); });
      encoder.is_verbatim = type.physical == ByteArray && !has_escaped_strings;
      return encoder;
  }
}

void add_leaf_encoders(const ParquetType& type, bool has_escaped_strings, ColumnEncoder& column) {
  if (type.attributes.physical != ParquetType::Physical::Group)
    column.leaves.push_back(make_leaf_encoder(type.attributes, column.node->name(), has_escaped_strings));
  for (const ParquetType& child : type.children) add_leaf_encoders(child, has_escaped_strings, column);
}

}  // namespace

void throw_value_error(const std::string& column, std::string_view text) {
  throw_error(
      Message("the Parquet type of column {} cannot hold the value {}; --type COLUMN=text writes a column as strings",
              quote_value(column), quote_value(text))
          .with_suggested_option("--type"));
}

std::vector<ColumnEncoder> make_column_encoders(const parquet::SchemaDescriptor& schema,
                                                std::span<const ParquetType> fields, bool has_escaped_strings) {
  std::vector<ColumnEncoder> columns(fields.size());
  for (int field = 0, leaf_index = 0; field < std::ssize(fields); ++field) {
    columns[field].node = schema.group_node()->field(field).get();
    add_leaf_encoders(fields[field], has_escaped_strings, columns[field]);
    for (LeafEncoder& leaf : columns[field].leaves) {
      const parquet::ColumnDescriptor& descriptor = *schema.Column(leaf_index++);
      leaf.max_definition_level = descriptor.max_definition_level();
      leaf.max_repetition_level = descriptor.max_repetition_level();
    }
  }
  return columns;
}

}  // namespace tenon::io
