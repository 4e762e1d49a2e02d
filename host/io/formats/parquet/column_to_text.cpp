// Formats the values of each Parquet type as text.
#include <arrow/util/decimal.h>
#include <arrow/util/float16.h>
#include <parquet/column_reader.h>

#include "host/io/filesystem/posix.hpp"
#include "host/io/formats/csv_utils.hpp"
#include "host/io/formats/parquet/parquet.hpp"
#include "host/io/formats/string_escape.hpp"
#include "host/io/formats/value_formatting.hpp"

namespace tenon::io {
namespace {

using parquet::ColumnDescriptor;
using parquet::LogicalType;

/// With everything inlined, the writer stays in registers. `levels` is null when every row has a value.
template <class Value, class Put>
__attribute__((flatten)) void put_values(std::span<const Value> values, const std::int16_t* levels,
                                         std::int16_t max_level, std::size_t rows, const Put& put, TextColumn& batch) {
  Writer out(batch.text);
  batch.bounds.resize(batch.bounds.size() + rows);
  std::size_t* bounds = batch.bounds.end() - rows;
  for (std::size_t row = 0, next = 0; row < rows; ++row) {
    if (levels == nullptr || (levels[row] == max_level && next < values.size())) put(out, values[next++]);
    out.put(',');
    bounds[row] = out.position();
  }
  out.finish();
}

/// Each batch is formatted before the next is read, since strings point into the reader's current page.
template <class Type, class Put>
ReadValuesFunction make_typed_reader(const Put& put) {
  return [put](parquet::ColumnReader& column, std::size_t rows, TextColumn& batch) {
    constexpr std::size_t kBatchSize = 1024;
    typename Type::c_type values[kBatchSize];
    auto& reader = static_cast<parquet::TypedColumnReader<Type>&>(column);
    batch.text.reset(0);
    batch.bounds.reset(0);
    batch.bounds.push_back(0);
    batch.definition_levels.reset(rows);
    batch.repetition_levels.reset(rows);
    while (rows > 0) {
      std::int16_t* const levels = batch.definition_levels.end() - rows;
      std::int64_t present = 0;
      const std::int64_t count =
          reader.ReadBatch(min_value(rows, kBatchSize), levels, batch.repetition_levels.end() - rows, values, &present);
      if (count <= 0)
        throw_error(Message("column {} has fewer values than the file has rows", quote_value(column.descr()->name())));
      std::uint64_t bytes = batch.text.size();
      if constexpr (std::is_same_v<Type, parquet::FLBAType>) bytes += present * column.descr()->type_length();
      if constexpr (std::is_same_v<Type, parquet::ByteArrayType>) {
        for (std::int64_t i = 0; i < present; ++i) bytes += values[i].len;
      }
      if (bytes > batch.max_bytes) throw BatchTooLarge{};
      put_values(std::span<const typename Type::c_type>(values, present), present == count ? nullptr : levels,
                 column.descr()->max_definition_level(), count, put, batch);
      rows -= count;
    }
  };
}

[[noreturn]] void throw_unsupported_type(const ColumnDescriptor& column) {
  throw_error(Message("column {} has the Parquet type {}, which Tenon cannot read; leave it out with --select",
                      quote_value(column.name()), column.logical_type()->ToString()));
}

int get_decimal_scale(const ColumnDescriptor& column) {
  if (column.type_scale() > 76) throw_unsupported_type(column);
  return column.type_scale();
}

/// Puts a point before the last `scale` digits that were written.
void insert_point(Writer& out, int scale) {
  if (scale == 0) return;
  char* point = out.take(1) - scale;
  memmove(point + 1, point, scale);
  *point = '.';
}

void put_decimal(Writer& out, std::int64_t units, int scale) {
  if (scale == 2) {  // the common case, in which a constant divisor is much faster
    const std::uint64_t cents = put_sign(out, units);
    put_unsigned(out, cents / 100);
    return out.put_word('.' | ('0' + cents / 10 % 10) << 8 | ('0' + cents % 10) << 16, 3);
  }
  put_signed(out, units, scale + 1);
  insert_point(out, scale);
}

void put_wide_decimal(Writer& out, std::string_view big_endian, int scale) {
  const auto* bytes = reinterpret_cast<const std::uint8_t*>(big_endian.data());
  const auto units = arrow::Decimal256::FromBigEndian(bytes, static_cast<std::int32_t>(big_endian.size()));
  if (!units.ok()) throw_error(Message("a decimal has more than 76 digits"));
  const auto low = static_cast<std::int64_t>(units->low_bits());
  if (*units == arrow::Decimal256(low)) return put_decimal(out, low, scale);
  if (units->IsNegative()) out.put('-');
  const std::string digits = arrow::Decimal256(arrow::Decimal256::Abs(*units)).ToIntegerString();
  for (int size = static_cast<int>(digits.size()); size <= scale; ++size) out.put('0');
  write_csv_field(out, digits);
  insert_point(out, scale);
}

/// Like write_csv_field. A short text is loaded with a 32-byte over-read if that cannot cross a page boundary.
void put_text(Writer& out, std::string_view text) {
  constexpr std::size_t kShort = 32;
  constexpr std::size_t kPage = 4096;
  const bool loadable =
      !text.empty() && text.size() <= kShort && std::bit_cast<std::uintptr_t>(text.data()) % kPage <= kPage - kShort;
  if (!loadable || find_matching_bytes<kShort>(text.data(), text.size(), needs_quotes) != 0)
    return write_csv_field(out, text);
  memcpy(out.take(text.size()), text.data(), kShort);
}

void put_uuid(Writer& out, std::string_view bytes) {
  for (std::size_t i = 0; i < bytes.size(); ++i) {
    if (i == 4 || i == 6 || i == 8 || i == 10) out.put('-');
    for (const unsigned digit : {to_byte(bytes[i]) >> 4, to_byte(bytes[i]) & 15}) out.put("0123456789abcdef"[digit]);
  }
}

/// The day whose Gregorian date is written like the Julian date of `days`, both counted from 1970. Days from 1582-10-15
/// on are unchanged. A 29 February that only the Julian calendar has becomes 1 March, as in Spark.
std::int64_t rebase_julian_days(std::int64_t days) {
  constexpr std::int64_t kFirstGregorianDay = -141'427;
  constexpr std::int64_t kJulianMarchOfYear0 = -719'470;
  if (days >= kFirstGregorianDay) return days;
  const auto divide_down = [](std::int64_t a, std::int64_t b) { return a / b - (a % b < 0 ? 1 : 0); };
  const std::int64_t year_from_march = divide_down(4 * (days - kJulianMarchOfYear0) + 3, 1461);
  return days + 2 - divide_down(year_from_march, 100) + divide_down(year_from_march, 400);
}

/// How ticks are written. Without a date they are a time of day or a duration.
struct TickStyle {
  bool has_date = false;
  bool is_utc = false;
  bool is_julian = false;
};

template <class Type, int kDecimals>
ReadValuesFunction make_tick_reader(TickStyle style) {
  return make_typed_reader<Type>([=](Writer& out, std::int64_t ticks) {
    if (!style.has_date) return put_time<kDecimals>(out, ticks);
    const std::int64_t days =
        style.is_julian && ticks < 0 ? (ticks + 1) / (86'400 * get_power_of_ten(kDecimals)) - 1 : 0;
    put_instant<kDecimals>(out, rebase_julian_days(days) - days, ticks);
    if (style.is_utc) out.put('Z');
  });
}

template <class Type>
ReadValuesFunction make_tick_reader(int decimals, TickStyle style) {
  if (decimals == 0) return make_tick_reader<Type, 0>(style);
  if (decimals == 3) return make_tick_reader<Type, 3>(style);
  return decimals == 6 ? make_tick_reader<Type, 6>(style) : make_tick_reader<Type, 9>(style);
}

template <class Type>
ReadValuesFunction make_integer_reader(const ColumnDescriptor& column, const ColumnTraits& traits) {
  using Unsigned = std::make_unsigned_t<typename Type::c_type>;
  const LogicalType& type = *column.logical_type();
  if (traits.duration_decimals) return make_tick_reader<Type>(*traits.duration_decimals, {});
  if (type.is_date() && traits.has_julian_dates)
    return make_typed_reader<Type>([](Writer& out, std::int64_t days) { put_date(out, rebase_julian_days(days)); });
  if (type.is_date()) return make_typed_reader<Type>([](Writer& out, std::int64_t days) { put_date(out, days); });
  if (type.is_decimal()) {
    return make_typed_reader<Type>(
        [scale = get_decimal_scale(column)](Writer& out, std::int64_t units) { put_decimal(out, units, scale); });
  }
  if (type.is_time())
    return make_tick_reader<Type>(count_decimals(static_cast<const parquet::TimeLogicalType&>(type).time_unit()), {});
  if (type.is_timestamp()) {
    const auto& stamp = static_cast<const parquet::TimestampLogicalType&>(type);
    return make_tick_reader<Type>(count_decimals(stamp.time_unit()),
                                  {true, stamp.is_adjusted_to_utc(), traits.has_julian_dates});
  }
  if (type.is_int() && !static_cast<const parquet::IntLogicalType&>(type).is_signed()) {
    return make_typed_reader<Type>([](Writer& out, Unsigned number) { put_unsigned(out, number); });
  }
  return make_typed_reader<Type>([](Writer& out, std::int64_t number) { put_signed(out, number); });
}

/// `view` returns the bytes of a value.
template <class Type, class View>
ReadValuesFunction make_bytes_reader(const ColumnDescriptor& column, const ColumnTraits& traits, View view) {
  const auto make_reader = [&](const auto& put) {
    return make_typed_reader<Type>([=](Writer& out, const auto& value) { put(out, view(value)); });
  };
  const LogicalType& type = *column.logical_type();
  const bool is_string = type.is_string() || type.is_enum() || type.is_JSON();
  if (traits.escapes_strings && (is_string || type.is_none())) {
    return make_reader([is_string](Writer& out, std::string_view bytes) {
      const bool is_text = is_string || get_valid_utf8_size(make_span(bytes)) == bytes.size();
      is_text && !needs_string_escape(bytes) ? put_text(out, bytes) : put_escaped_string(out, bytes);
    });
  }
  if (is_string) {
    return make_reader([](Writer& out, std::string_view text) { put_text(out, text); });
  }
  if (type.is_decimal()) {
    return make_reader([scale = get_decimal_scale(column)](Writer& out, std::string_view bytes) {
      put_wide_decimal(out, bytes, scale);
    });
  }
  if (type.is_UUID()) return make_reader(put_uuid);
  if (type.is_interval()) {
    return make_reader([name = column.name()](Writer& out, std::string_view bytes) {
      const auto [months, days, milliseconds] = load<std::array<std::uint32_t, 3>>(bytes.data());
      if (months != 0)
        throw_error(Message("column {} has an interval with months, which cannot be converted to a duration",
                            quote_value(name)));
      put_time<3>(out, days * std::int64_t{86'400'000} + milliseconds);
    });
  }
  if (type.is_float16()) {
    return make_reader([](Writer& out, std::string_view bytes) {
      put_real(out, arrow::util::Float16::FromBits(load<std::uint16_t>(bytes.data())).ToFloat());
    });
  }
  if (!type.is_none() && !type.is_null()) throw_unsupported_type(column);
  // Impala and old versions of Spark write their strings as plain bytes.
  return make_reader([name = column.name()](Writer& out, std::string_view text) {
    if (get_valid_utf8_size(make_span(text)) != text.size())
      throw_error(Message(
          "column {} holds bytes that are not valid UTF-8; leave it out with --select, or write the result as Parquet",
          quote_value(name)));
    put_text(out, text);
  });
}

/// INT96, the legacy timestamp of Hive and Spark: nanoseconds of the day, then a Julian day number. It has no time
/// zone.
void put_int96(Writer& out, const parquet::Int96& stamp, bool is_julian) {
  const auto nanoseconds = static_cast<std::int64_t>(std::uint64_t{stamp.value[1]} << 32 | stamp.value[0]);
  const std::int64_t days = static_cast<std::int32_t>(stamp.value[2]) - kJulianDayOf1970;
  put_instant<9>(out, is_julian ? rebase_julian_days(days) : days, nanoseconds);
}

}  // namespace

ReadValuesFunction make_value_reader(const ColumnDescriptor& column, const ColumnTraits& traits) {
  const auto real = [](Writer& out, auto number) { put_real(out, number); };
  switch (column.physical_type()) {
    case parquet::Type::BOOLEAN:
      return make_typed_reader<parquet::BooleanType>(
          [](Writer& out, bool yes) { write_csv_field(out, yes ? "true" : "false"); });
    case parquet::Type::INT32: return make_integer_reader<parquet::Int32Type>(column, traits);
    case parquet::Type::INT64: return make_integer_reader<parquet::Int64Type>(column, traits);
    case parquet::Type::INT96:
      return make_typed_reader<parquet::Int96Type>(
          [traits](Writer& out, const parquet::Int96& stamp) { put_int96(out, stamp, traits.has_julian_dates); });
    case parquet::Type::FLOAT: return make_typed_reader<parquet::FloatType>(real);
    case parquet::Type::DOUBLE: return make_typed_reader<parquet::DoubleType>(real);
    case parquet::Type::BYTE_ARRAY:
      return make_bytes_reader<parquet::ByteArrayType>(column, traits, [](const parquet::ByteArray& value) {
        return std::string_view(reinterpret_cast<const char*>(value.ptr), value.len);
      });
    case parquet::Type::FIXED_LEN_BYTE_ARRAY:
      return make_bytes_reader<parquet::FLBAType>(
          column, traits, [size = column.type_length()](const parquet::FLBA& value) {
            return std::string_view(reinterpret_cast<const char*>(value.ptr), size);
          });
    default: throw_unsupported_type(column);
  }
}

}  // namespace tenon::io
