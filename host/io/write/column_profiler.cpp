#include "host/io/write/column_profiler.hpp"

#include "host/io/filesystem/posix.hpp"
#include "host/io/formats/value_decoding.hpp"
#include "host/io/write/cell_formats.hpp"

namespace tenon {

void OutputColumnSpec::add_constant(std::string_view value) {
  if (value.empty() || (value == "0" && is_numeric_kind(type.kind))) return;
  if (io::ParquetType::parse(type.parquet_schema).attributes.logical == io::ParquetType::Logical::String) return;
  const bool is_integer = is_numeric_kind(type.kind) && io::decode_number<std::int64_t>(value);
  type.merge({is_integer ? ColumnKind::Integer : ColumnKind::String});
}

namespace io {
namespace {

using Attributes = ParquetType::Attributes;
using Logical = ParquetType::Logical;
using Physical = ParquetType::Physical;

constexpr int kInt64Digits = 18;
constexpr Attributes kStringType{.logical = Logical::String};

/// Returns nullopt beyond 76 digits.
std::optional<Attributes> make_decimal_type(int min_precision, int scale) {
  const auto decimals = static_cast<std::uint8_t>(scale);
  if (min_precision <= kInt64Digits) return Attributes{Physical::Int64, Logical::Decimal, kInt64Digits, decimals};
  if (min_precision > 76) return std::nullopt;
  const bool is_wide = min_precision > 38;
  return Attributes{.physical = Physical::FixedByteArray,
                    .logical = Logical::Decimal,
                    .precision = static_cast<std::uint8_t>(is_wide ? 76 : 38),
                    .scale = decimals,
                    .length = is_wide ? 32 : 16};
}

/// Returns the type of a column whose parts are written by several processes.
Attributes get_distributed_type(ColumnKind kind) {
  if (kind == ColumnKind::Integer) return {Physical::Int64};
  return kind == ColumnKind::Decimal ? *make_decimal_type(38, 18) : kStringType;
}

/// Returns whether the shortest text of the nearest double has the digits of `number`.
bool is_exact_as_double(const NumberField& number, std::string_view text) {
  const std::optional<double> parsed = decode_number<double>(text);
  if (!parsed || number.count_significant_digits() <= kExcelDigits) return parsed.has_value();
  const auto get_digits = [](std::string_view decimal) {
    std::string digits;
    std::ranges::copy_if(decimal.substr(0, decimal.find_first_of("eE")), std::back_inserter(digits), is_digit);
    digits.erase(digits.find_last_not_of('0') + 1);
    return digits.erase(0, digits.find_first_not_of('0'));
  };
  char shortest[32];
  return get_digits(text) ==
         get_digits(
             {shortest, std::to_chars(shortest, std::end(shortest), *parsed, std::chars_format::scientific).ptr});
}

}  // namespace

ColumnProfiler::ColumnProfiler(const OutputColumnSpec& spec, const TypingOptions& options)
    : column_{.name = spec.name, .nulls = spec.nulls, .is_computed = spec.is_computed},
      source_kind_(spec.type.kind),
      format_options_(spec.format),
      is_workbook_(options.format == Format::Xlsx),
      request_(options.request) {
  using enum ColumnKind;
  if (request_ ? request_ == RequestedType::Text : options.types == OutputTypes::Text) return;
  const bool is_request_met =
      !request_ || (request_ == RequestedType::Date ? source_kind_ == Date : is_numeric_kind(source_kind_));
  if (!is_workbook_ && is_request_met && !spec.type.parquet_schema.empty()) {
    column_.parquet_schema = spec.type.parquet_schema;
    return;
  }
  if (!is_workbook_ && options.is_distributed) {
    column_.parquet_schema = ParquetType{get_distributed_type(source_kind_)}.serialize();
    return;
  }
  const bool is_untyped = source_kind_ == Untyped || source_kind_ == Null;
  // Parquet strings that were united with another type keep their escapes only in a string column.
  const bool infers = is_untyped ? is_workbook_ || spec.is_computed || options.types == OutputTypes::Auto
                                 : source_kind_ == Mixed && !spec.type.has_escaped_strings;
  Statistics& candidates = initial_statistics_;
  candidates.can_be_number = request_ ? request_ == RequestedType::Number : infers || is_numeric_kind(source_kind_);
  candidates.can_be_date = request_ ? request_ == RequestedType::Date : infers || source_kind_ == Date;
  candidates.can_be_boolean = !request_ && (source_kind_ == Boolean || (infers && !is_workbook_));
  candidates.can_be_time = !request_ && source_kind_ == Time;
  statistics_ = candidates;
  column_.is_lenient = request_ || spec.is_computed || !infers;
  format_options_.is_typed = spec.type.is_typed();
  column_.parse_options = infer_format({}, format_options_).options;
  NumberFormat& number_format = column_.parse_options.number;
  number_format.is_point_ambiguous = number_format.is_comma_ambiguous;
  if (is_workbook_ && !request_ && spec.type.is_typed() && !is_numeric_kind(source_kind_)) {
    // Each cell that a workbook cannot hold as this kind becomes text by itself.
    column_.kind = source_kind_;
    statistics_ = {};
  }
}

bool ColumnProfiler::has_candidate() const {
  return statistics_.can_be_number || statistics_.can_be_date || statistics_.can_be_boolean || statistics_.can_be_time;
}

void ColumnProfiler::add_values(const StridedColumn& values) {
  values.for_each_value([&](ByteSpan field) {
    if (is_workbook_ && field.size > column_.display_width)
      column_.display_width = std::max(column_.display_width, estimate_display_width(field));
    if (!field.empty() && has_candidate()) add_value(field);
  });
}

void ColumnProfiler::add_value(ByteSpan field) {
  Statistics& state = statistics_;
  const ByteSpan text = trim_whitespace(field);
  const std::string_view view = to_string_view(text);
  if (source_kind_ == ColumnKind::Number && !text.empty() && !is_digit(text.end()[-1]) && state.can_be_number &&
      decode_number<double>(view)) {
    state.needs_double = true;  // an infinity or NaN
    return;
  }
  const bool is_null = column_.is_null(text);
  state.is_canonical &= !is_null && text.size == field.size;
  if (is_null) return;
  const bool is_spelling_allowed = column_.is_lenient || text.size == field.size;
  state.has_value = true;
  state.rejected_status = ParseStatus::Malformed;
  state.can_be_number = state.can_be_number && is_spelling_allowed && add_number(text);
  state.can_be_date = state.can_be_date && is_spelling_allowed && add_date(text);
  state.can_be_boolean = state.can_be_boolean && decode_boolean(view).has_value();
  state.can_be_time = state.can_be_time && add_time(view);
  if (!has_candidate()) state.rejected_value = view;
}

/// Returns true if the value needs a format that is not inferred yet, so that it must be inspected again.
bool ColumnProfiler::record_evidence(ParseStatus status, unsigned shape, ByteSpan text) {
  if (status == ParseStatus::Malformed) return false;
  statistics_.rejected_status = status;
  if (is_format_final_) return false;
  evidence_.try_emplace(shape << 8 | std::to_underlying(status), to_string_view(text));
  const bool needs_format = status >= ParseStatus::Ambiguous || status == ParseStatus::OtherCurrency;
  needs_format_ |= needs_format;
  return needs_format;
}

bool ColumnProfiler::is_identifier(const NumberField& number) const {
  const bool may_be_long =
      column_.is_computed ||
      (!is_workbook_ && (request_ || source_kind_ == ColumnKind::Integer || source_kind_ == ColumnKind::Decimal));
  const bool is_long =
      number.is_integer_text() && number.parts.integer_digits > (is_workbook_ ? kExcelDigits : kInt64Digits);
  return number.has_leading_zero() || (is_long && !may_be_long);
}

bool ColumnProfiler::add_number(ByteSpan text) {
  const NumberField number = column_.parse_number(text);
  const NumberText& parts = number.parts;
  if (record_evidence(number.status, (parts.decimals > 0 ? 1 : 0) + (parts.separator != 0 ? 2 : 0), text)) return true;
  const bool is_canonical = number.is_number() && number.is_canonical();
  if (number.status > ParseStatus::OtherCurrency && !is_canonical) return false;
  // A workbook keeps an identifier as a text cell, even among requested numbers.
  if (is_identifier(number)) return is_workbook_ && request_;
  if (!column_.is_lenient) {
    // Telephone numbers and codes also parse as numbers: +4712345678, '12, 12-, 12E3.
    if (number.status != ParseStatus::Value || number.prefix.find_first_of("+='`") != std::string_view::npos ||
        number.suffix.find_first_of("-0123456789") != std::string_view::npos) {
      return false;
    }
    if (is_workbook_ ? !is_displayable(number) : parts.currency != kNoCurrency) return false;
  }
  Statistics& state = statistics_;
  const int integer_digits = parts.integer_digits + parts.exponent;
  state.is_canonical &= is_canonical && number.suffix.empty();
  state.integer_digits = std::max(state.integer_digits, integer_digits);
  state.scale = std::max(state.scale, parts.decimals - parts.exponent);
  state.fits_int64 &= integer_digits <= kInt64Digits || decode_number<std::int64_t>(to_string_view(text));
  if (!is_workbook_ && source_kind_ == ColumnKind::Number)
    state.fits_double &= is_exact_as_double(number, to_string_view(text));
  return true;
}

bool ColumnProfiler::add_date(ByteSpan text) {
  DateTime time;
  const DateOrder order = column_.parse_options.date_order;
  const ParseStatus status = parse_date_time(text, order, time);
  if (record_evidence(status, 4, text)) return true;
  if (status != ParseStatus::Value) return false;

  Statistics& state = statistics_;
  state.is_canonical &= source_kind_ == ColumnKind::Date && !time.has_time;
  state.scale = std::max(state.scale, time.scale);
  state.has_time_of_day |= time.has_time;
  if (is_workbook_) return column_.is_lenient || derive_date_format(to_string_view(text), time, order, format_code_);
  (time.has_zone ? state.has_zone : state.lacks_zone) = true;
  state.fits_nanoseconds &= time.date.year > 1677 && time.date.year < 2262;
  return (state.scale <= 6 || (state.scale <= 9 && state.fits_nanoseconds)) &&
         (column_.is_lenient || !state.has_zone || !state.lacks_zone);
}

bool ColumnProfiler::add_time(std::string_view text) {
  const std::optional<WideTicks> microseconds = decode_time(text, 6);
  statistics_.is_duration |= microseconds < 0 || microseconds >= kSecondsPerDay * get_power_of_ten(6);
  return microseconds.has_value();
}

bool ColumnProfiler::infer_value_format() {
  if (!needs_format_ || !has_candidate()) return false;
  std::vector<std::string_view> values;
  values.reserve(evidence_.size());
  for (const auto& [key, value] : evidence_) values.emplace_back(value);
  column_.parse_options = infer_format(values, format_options_).options;
  statistics_ = initial_statistics_;
  is_format_final_ = true;
  return true;
}

std::optional<Attributes> ColumnProfiler::choose_number_type() const {
  const Statistics& state = statistics_;
  const bool is_integer = state.scale == 0 && state.fits_int64 && !state.needs_double;
  if (source_kind_ == ColumnKind::Number && state.fits_double && !is_integer) return Attributes{Physical::Double};
  if (is_integer) return Attributes{Physical::Int64};
  return state.needs_double ? std::nullopt : make_decimal_type(state.integer_digits + state.scale, state.scale);
}

std::optional<Attributes> ColumnProfiler::choose_parquet_type() const {
  const Statistics& state = statistics_;
  if (state.can_be_number) return choose_number_type();
  if (state.can_be_boolean) return Attributes{Physical::Boolean};
  if (state.can_be_time)
    return Attributes{Physical::Int64, state.is_duration ? Logical::Duration : Logical::Time, 0, 6};
  if (!state.has_time_of_day) return Attributes{Physical::Int32, Logical::Date};
  return Attributes{Physical::Int64, Logical::Timestamp, 0, static_cast<std::uint8_t>(state.scale <= 6 ? 6 : 9),
                    state.has_zone};
}

void ColumnProfiler::throw_request_error() const {
  const std::string name = quote_value(column_.name);
  const std::string value = quote_value(statistics_.rejected_value);
  const bool is_number = request_ == RequestedType::Number;
  if (has_candidate())
    throw_error(Message("the numbers in column {} need more than the 76 digits of a Parquet decimal", name));
  if (statistics_.rejected_status < ParseStatus::Ambiguous) {
    throw_error(is_number
                    ? Message("--type cannot write column {} as numbers, because it has the value {}", name, value)
                    : Message("--type cannot write column {} as dates, because it has the value {}", name, value));
  }
  throw_error(is_number
                  ? Message("the values of column {} do not decide how to read {}; give --thousands or --decimal-comma",
                            name, value)
                        .with_suggested_option("--thousands")
                  : Message("the values of column {} do not decide how to read {}; give --dates", name, value)
                        .with_suggested_option("--dates"));
}

TypedColumn ColumnProfiler::finish() const {
  const Statistics& state = statistics_;
  TypedColumn column = column_;
  // Without a value, only a source type or a request is a reason for a type.
  bool is_typed = has_candidate() && (state.has_value || request_ || source_kind_ > ColumnKind::String);
  if (is_typed && !is_workbook_) {
    const std::optional<Attributes> type = choose_parquet_type();
    is_typed = type.has_value();
    if (type) column.parquet_schema = ParquetType{*type}.serialize();
  }
  if (is_typed) {
    using enum ColumnKind;
    column.kind = state.can_be_number ? Number : state.can_be_boolean ? Boolean : state.can_be_time ? Time : Date;
    column.needs_normalization = !state.is_canonical;
    // A cell that is too narrow for its number shows ####.
    const int number_width = std::min(state.integer_digits + state.scale + 2, 2 * kExcelDigits);
    const int canonical_width = state.can_be_number ? number_width : state.has_time_of_day ? 24 : 10;
    if (column.is_lenient && !state.is_canonical)
      column.display_width = std::max<std::size_t>(column.display_width, canonical_width);
  } else if (request_ && request_ != RequestedType::Text && column.parquet_schema.empty()) {
    throw_request_error();
  }
  if (column.parquet_schema.empty()) column.parquet_schema = ParquetType{kStringType}.serialize();
  return column;
}

}  // namespace io
}  // namespace tenon
