#include "kernels/common/format_inference.hpp"

#include <algorithm>
#include <array>
#include <vector>

#include "kernels/core/types/ip_address.hpp"

namespace tenon {
namespace {

constexpr std::array kDateOrders{DateOrder::Dmy, DateOrder::Mdy, DateOrder::Ymd};
constexpr std::array<std::string_view, 3> kDateOrderNames{"dmy", "mdy", "ymd"};

std::uint32_t get_thousands_separator(const FormatOptions& options) {
  if (options.is_typed || options.thousands == "none") return NumberFormat::kNoThousands;
  if (!options.thousands || options.thousands->empty()) return NumberFormat::kAnyThousands;
  return ValueCursor(make_span(*options.thousands)).peek();
}

/// Returns the decimal mark that `options` require, or 0.
char get_required_point(const FormatOptions& options) {
  if (options.is_typed) return '.';
  if (options.decimal_comma || options.thousands == ".") return ',';
  return options.thousands == "," ? '.' : '\0';
}

/// The evidence for a decimal point and for a decimal comma.
class NumberEvidence {
 public:
  explicit NumberEvidence(const FormatOptions& options)
      : thousands_(get_thousands_separator(options)), required_point_(get_required_point(options)) {}

  /// Returns true if `text` is a number in some format.
  bool add_value(ByteSpan text) {
    const NumberText with_point = scan_amount(text, {'.', thousands_});
    // A column of plain integers, the commonest kind, needs no second scan.
    const bool has_mark = !with_point.valid || with_point.mantissa.size != std::size_t(with_point.integer_digits);
    const NumberText with_comma = has_mark ? scan_amount(text, {',', thousands_}) : with_point;
    if (!with_point.valid && !with_comma.valid) return is_amount_in_any_format(text);

    if (with_point.valid != with_comma.valid) {
      if (first_point_ == 0) first_point_ = with_point.valid ? '.' : ',';
      ++(with_point.valid ? point_count_ : comma_count_);
    }
    has_integer_ |= with_point.valid && with_point.decimals == 0 && with_point.ambiguous_mark == 0;
    const Currency currency = with_point.valid ? with_point.currency : with_comma.currency;
    if (first_currency_ == kNoCurrency) first_currency_ = currency;
    currency_ = merge_currencies(currency_, currency);
    return true;
  }

  void set_format(InferredFormat& inferred) const {
    const char likely_point = point_count_ == comma_count_ ? first_point_ : point_count_ > comma_count_ ? '.' : ',';
    const char point = required_point_ != 0 ? required_point_ : likely_point;
    inferred.has_mixed_currencies = currency_ == kMixedCurrencies;
    inferred.first_currency = first_currency_;
    inferred.options.number = {.point = point != 0 ? point : '.',
                               .thousands = thousands_,
                               .is_comma_ambiguous = point == 0,
                               .is_point_ambiguous = point == 0 && has_integer_,
                               .currency = inferred.has_mixed_currencies ? kNoCurrency : currency_};
  }

 private:
  std::uint32_t thousands_;
  char required_point_;
  char first_point_ = 0;
  std::uint64_t point_count_ = 0;  // values that only a decimal point reads
  std::uint64_t comma_count_ = 0;
  bool has_integer_ = false;
  Currency first_currency_ = kNoCurrency;
  Currency currency_ = kNoCurrency;
};

/// The evidence for each order of day, month and year.
class DateEvidence {
 public:
  explicit DateEvidence(DateOrder required_order) : required_order_(required_order) {}

  /// Returns true if `text` is a date in some order.
  bool add_value(ByteSpan text) {
    DateTime time;
    const ParseStatus status = parse_date_time(text, DateOrder::None, time);
    if (status == ParseStatus::Malformed || status == ParseStatus::Value) {
      has_unordered_date_ |= status == ParseStatus::Value;
      return status == ParseStatus::Value;
    }
    ValueCursor cursor(strip_text_guard(text));
    DateFields fields;
    scan_date_fields(cursor, fields);
    // `1.2.10` is more likely a version number, so only a given order makes it a date.
    const bool is_like_version = fields.digit_counts[0] + fields.digit_counts[1] < 4 && fields.digit_counts[2] < 4 &&
                                 cursor.is_at_end() && to_string_view(text).contains('.');
    if (is_like_version && required_order_ == DateOrder::None) return false;
    for (std::size_t i = 0; i < kDateOrders.size(); ++i)
      counts_[i] += fields.resolve(kDateOrders[i]).is_valid() ? 1 : 0;
    if (first_order_ == DateOrder::None && status == ParseStatus::Contradictory)
      first_order_ =
          *std::ranges::find_if(kDateOrders, [&](DateOrder order) { return fields.resolve(order).is_valid(); });
    return true;
  }

  bool has_unordered_date() const { return has_unordered_date_; }

  /// Returns DateOrder::None if two orders read equally many values, unless the values contradict each other: the
  /// first value that has one reading then decides, so that the error is about a later one.
  DateOrder get_order() const {
    if (required_order_ != DateOrder::None) return required_order_;
    const auto* best = std::ranges::max_element(counts_);
    return std::ranges::count(counts_, *best) == 1 ? kDateOrders[static_cast<std::size_t>(best - counts_.data())]
                                                   : first_order_;
  }

 private:
  DateOrder required_order_;
  DateOrder first_order_ = DateOrder::None;
  std::array<std::uint64_t, 3> counts_{};  // per order, the order-dependent values that it reads
  bool has_unordered_date_ = false;
};

void choose_type(InferredFormat& inferred, bool has_unordered_date) {
  const std::uint64_t max_count = std::max({inferred.number_count, inferred.time_count, inferred.address_count});
  const std::uint64_t count =
      inferred.number_count + inferred.time_count + inferred.address_count + inferred.text_count;
  const bool is_text = 2 * max_count < count;
  ValueKind& kind = inferred.options.kind;
  if (max_count == 0) {
    kind = count == 0 ? ValueKind::NumberOrTime : ValueKind::Number;
  } else if (inferred.number_count != max_count) {
    const bool is_time = inferred.time_count == max_count;
    // A few values such as 10-11-12 among text are codes.
    kind = !is_time ? ValueKind::Address : !is_text || has_unordered_date ? ValueKind::Time : ValueKind::Number;
  }
  inferred.type = count == 0                  ? InferredType::Empty
                  : is_text                   ? InferredType::Text
                  : kind == ValueKind::Number ? InferredType::Number
                  : kind == ValueKind::Time   ? InferredType::Time
                                              : InferredType::Address;
  inferred.options.has_null_words = count != 0 && !is_text;
}

/// Fills in what depends on the chosen format.
void describe_values(InferredFormat& inferred, std::span<const ByteSpan> numbers, std::span<const ByteSpan> times) {
  const ParseOptions& options = inferred.options;
  const auto add_ambiguous = [&](ByteSpan text) {
    if (inferred.ambiguous_value.empty()) inferred.ambiguous_value = to_string_view(text);
  };
  char separator = 0;
  for (const ByteSpan text : numbers) {
    const NumberText number = scan_amount(text, options.number);
    if (!number.valid) continue;
    if (options.kind == ValueKind::Number && number.is_ambiguous_in(options.number)) add_ambiguous(text);
    inferred.fraction_count += number.decimals > number.exponent ? 1 : 0;
    if (separator == 0) separator = number.separator;
  }
  bool needs_order = false;
  for (const ByteSpan text : times) {
    DateTime time;
    needs_order = needs_order || parse_date_time(text, DateOrder::None, time) != ParseStatus::Value;
    const ParseStatus status = parse_date_time(text, options.date_order, time);
    if (options.kind == ValueKind::Time && status == ParseStatus::Ambiguous) add_ambiguous(text);
    inferred.time_of_day_count += time.has_time ? 1 : 0;
    inferred.zone_count += time.has_zone ? 1 : 0;
  }

  if (!inferred.ambiguous_value.empty()) return;
  if (options.kind == ValueKind::Time && needs_order && options.date_order != DateOrder::None) {
    inferred.description = kDateOrderNames[std::ranges::find(kDateOrders, options.date_order) - kDateOrders.begin()];
  } else if (options.kind == ValueKind::Number && !numbers.empty() && (separator != 0 || options.number.point != '.')) {
    inferred.description = {'1', separator, '2', '3', '4', options.number.point, '5'};
    std::erase(inferred.description, '\0');
  }
}

}  // namespace

InferredFormat infer_format(std::span<const std::string_view> values, const FormatOptions& options) {
  std::string padded;
  for (const std::string_view value : values) padded += value;
  padded.append(kPadding, '\0');

  InferredFormat inferred;
  NumberEvidence number_evidence(options);
  DateEvidence date_evidence(options.dates);
  std::vector<ByteSpan> numbers;
  std::vector<ByteSpan> times;
  const char* next = padded.data();
  for (const std::string_view value : values) {
    const ByteSpan text = trim_whitespace({next, value.size()});
    next += value.size();
    if (is_null_field({}, {text}, {}) || is_null_word(text)) continue;
    // An address comes first, since a decimal comma would read 192.168.100.200 as a number.
    if (UInt128 address = 0; parse_ip_address(text, address)) {
      ++inferred.address_count;
    } else if (date_evidence.add_value(text)) {
      times.push_back(text);
    } else if (number_evidence.add_value(text)) {
      numbers.push_back(text);
    } else {
      ++inferred.text_count;
    }
  }
  inferred.number_count = numbers.size();
  inferred.time_count = times.size();
  number_evidence.set_format(inferred);
  inferred.options.date_order = date_evidence.get_order();
  choose_type(inferred, date_evidence.has_unordered_date());
  describe_values(inferred, numbers, times);
  return inferred;
}

}  // namespace tenon
