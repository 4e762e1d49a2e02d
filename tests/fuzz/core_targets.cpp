#include <arpa/inet.h>

#include <ranges>
#include <vector>

#include "kernels/common/format_inference.hpp"
#include "kernels/common/unicode_normalizer.hpp"
#include "kernels/core/aggregate/aggregate_state.hpp"
#include "tests/core/padded_text.hpp"
#include "tests/fuzz/targets.hpp"

namespace tenon::fuzz {
namespace {

using test::capture_output;
using test::PaddedText;

std::string encode_key(const KeyColumnSpec& part, std::string_view field) {
  UnicodeNormalizer normalizer;
  return capture_output([&](auto& sink) { encode_key_column(part, {}, {}, {PaddedText(field)}, normalizer, sink); });
}

/// Encodes a key without fast paths: always through the Unicode normalizer and the generic encoder.
std::string encode_key_generic(const KeyColumnSpec& part, std::string_view text) {
  const PaddedText padded(text);
  Field field{get_key_text({}, {padded})};
  if (is_null_field({}, field, {})) return "\xFF";
  UnicodeNormalizer first;
  UnicodeNormalizer normalizer;
  first.normalize_key(part, {}, field);
  field.text = trim_key_padding(field.text);
  return capture_output([&](auto& sink) { encode_key_column_generic(part, {}, {}, field, normalizer, sink); });
}

bool try_parse_decimal(std::string_view text, Decimal& value) {
  return !text.empty() && parse_decimal(PaddedText(text), {}, value) == ParseStatus::Value;
}

std::string format_sum(const SumState& sum, bool is_mean) {
  return std::string(to_string_view(SumFormatter(sum, is_mean).get_text()));
}

bool is_same_decimal(const Decimal& a, const Decimal& b) {
  return a.scale == b.scale && !is_less(a, b) && !is_less(b, a);
}

void check_decimal(ByteSpan text, const NumberFormat& format) {
  Decimal fast;
  Decimal generic;
  const ParseStatus status = parse_decimal(text, format, fast);
  require(status == parse_decimal_generic(text, format, generic), "the fast and generic parsers give another status");
  if (status > ParseStatus::OtherCurrency) return;
  require(is_same_decimal(fast, generic), "the fast and generic parsers give another value");

  const SumState one = SumState::from_value(fast);
  const std::string plain = format_sum(one, false);
  Decimal reparsed;
  require(try_parse_decimal(plain, reparsed) && is_same_decimal(reparsed, fast), "a sum of one value differs");
  require(format_sum(parse_sum_state(text, format), false) == plain, "the 256-bit parser gives another value");
  require(format_sum(one.merge(one).merge(one), true) == format_sum(one, true), "the mean of equal values differs");
  require(encode_key({.parse_options = {.number = format}, .numeric = true}, to_string_view(text)) ==
              encode_key({.numeric = true}, plain),
          "a formatted number has another key than its plain form");
}

void check_time(ByteSpan text, DateOrder order) {
  DateTime time;
  DateTime generic;
  const ParseStatus status = parse_date_time(text, order, time);
  require(status == parse_date_time_generic(text, order, generic), "the ISO and generic parsers give another status");
  if (status != ParseStatus::Value) return;
  const AsofValue value = to_asof_value(to_seconds(time));
  require(value != get_null_asof_value(), "a time does not fit an AsofValue");
  require(value == to_asof_value(to_seconds(generic)), "the ISO and generic parsers give another time");

  if (time.date.year == 1 || time.date.year == 9999) return;
  const std::string key = capture_output([&](auto& sink) { make_time_key(text, order, false).write(0, sink); });
  Decimal reparsed;
  require(parse_time(PaddedText(key.substr(1, key.size() - 2)), DateOrder::None, reparsed) == ParseStatus::Value &&
              to_asof_value(reparsed) == value,
          "a time changes in its key");
}

void check_address(ByteSpan text) {
  const std::string given(to_string_view(text));
  if (given.contains('\0')) return;
  unsigned char bytes[16] = {};
  const bool is_valid = inet_pton(AF_INET6, (given.contains(':') ? given : "::ffff:" + given).c_str(), bytes) == 1 &&
                        (given.contains(':') || given.contains('.'));
  UInt128 expected = 0;
  for (const unsigned char byte : bytes) expected = expected << 8 | byte;
  UInt128 address = 0;
  require(parse_ip_address(text, address) == is_valid && (!is_valid || address == expected), "inet_pton disagrees");
}

/// A value that the inferred format reads must have the same value in every format that reads the whole column.
void check_inference(std::string_view lines) {
  const auto values = lines | std::views::split('\n') |
                      std::views::transform([](auto line) { return std::string_view(line); }) |
                      std::ranges::to<std::vector>();
  const InferredFormat inferred = infer_format(values);
  if (inferred.type != InferredType::Time || inferred.time_count != values.size()) return;
  const auto read_all = [&](DateOrder order) {
    std::vector<std::uint64_t> seconds;
    for (const std::string_view value : values) {
      DateTime time;
      if (parse_date_time(trim_whitespace(PaddedText(value)), order, time) == ParseStatus::Value)
        seconds.push_back(time.get_utc_seconds());
    }
    return seconds;
  };
  const std::vector<std::uint64_t> chosen = read_all(inferred.options.date_order);
  for (const DateOrder order : {DateOrder::Dmy, DateOrder::Mdy}) {
    const std::vector<std::uint64_t> other = read_all(order);
    require(chosen.size() < values.size() || other.size() < values.size() || chosen == other,
            "the inferred date order is a guess");
  }
}

}  // namespace

void fuzz_keys(std::string_view bytes) {
  const unsigned options = take_byte(bytes);
  if (get_valid_utf8_size(make_span(bytes)) != bytes.size()) return;
  const auto is_bit_set = [options](int bit) { return (options >> bit & 1) != 0; };
  KeyColumnSpec part{.parse_options = {.kind = is_bit_set(6) ? ValueKind::Time : ValueKind::Number,
                                       .date_order = static_cast<DateOrder>(options >> 4 & 3)},
                     .encode_integers = is_bit_set(0),
                     .numeric = is_bit_set(1),
                     .ignore_case = is_bit_set(2),
                     .ignore_width = is_bit_set(3)};
  const std::string_view left = bytes.substr(0, bytes.find('\n'));
  const std::string_view right = bytes.substr(std::min(left.size() + 1, bytes.size()));
  const std::string a = encode_key(part, left);
  const std::string b = encode_key(part, right);
  // Currency codes, zones and null words are recognized before their case is folded.
  const bool folds_values =
      (part.ignore_case || part.ignore_width) && (part.numeric || part.has_times() || a.size() <= 6);
  require(folds_values || a == encode_key_generic(part, left), "a fast path changes a key");
  require(a == b || !(a.starts_with(b) || b.starts_with(a)), "one key is a prefix of another");
  if (Decimal x, y; part.numeric && try_parse_decimal(left, x) && try_parse_decimal(right, y)) {
    require((a < b) == is_less(x, y) && (b < a) == is_less(y, x), "numeric keys are not in order of value");
  }
  part.descending = true;
  // Values, text and nulls come in that order in both directions.
  const auto get_class = [](const std::string& key) {
    return key == "\xFF" ? 2 : to_byte(key[0]) >= kTextTypeCode ? 1 : 0;
  };
  const bool is_reversed = get_class(a) == get_class(b);
  require(part.has_times() || (is_reversed ? b < a : a < b) == (encode_key(part, left) < encode_key(part, right)),
          "descending is not reversed");
}

void fuzz_values(std::string_view bytes) {
  check_inference(bytes);
  const PaddedText padded(bytes);
  const ByteSpan text = trim_whitespace(padded);
  if (text.empty()) return;
  constexpr std::uint32_t kAny = NumberFormat::kAnyThousands;
  for (const NumberFormat& format : {NumberFormat{}, {'.', kAny, true, true}, {',', kAny}, {'.', '_'}})
    check_decimal(text, format);
  for (const DateOrder order : {DateOrder::None, DateOrder::Ymd, DateOrder::Dmy, DateOrder::Mdy})
    check_time(text, order);
  check_address(text);
}

}  // namespace tenon::fuzz
