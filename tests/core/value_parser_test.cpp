// Parsing of numbers, dates, times and addresses, and exact sums.
#include <arpa/inet.h>
#include <gtest/gtest.h>

#include <chrono>
#include <format>

#include "kernels/core/aggregate/aggregate_state.hpp"
#include "kernels/core/types/ip_address.hpp"
#include "tests/core/padded_text.hpp"

namespace tenon::test {
namespace {

constexpr NumberFormat kPointFormat{'.', NumberFormat::kAnyThousands};
constexpr NumberFormat kCommaFormat{',', NumberFormat::kAnyThousands};

std::string repeat_nines(std::size_t count) { return std::string(count, '9'); }

std::string format_status(ParseStatus status) {
  return status == ParseStatus::Ambiguous       ? "ambiguous"
         : status == ParseStatus::Contradictory ? "contradictory"
                                                : "malformed";
}

std::string format_state(const SumState& sum, bool is_mean = false) {
  return sum.has_overflowed() ? "overflow" : std::string(to_string_view(SumFormatter(sum, is_mean).get_text()));
}

SumState sum_fields(const std::vector<std::string>& fields, const NumberFormat& format = kPointFormat) {
  SumState sum;
  for (const std::string& field : fields) sum.add(parse_sum_state(PaddedText(field), format));
  return sum;
}

std::string format_sum(const std::vector<std::string>& fields) { return format_state(sum_fields(fields)); }
std::string format_mean(const std::vector<std::string>& fields) { return format_state(sum_fields(fields), true); }

/// Returns the number in plain spelling, or the reason why it is none.
std::string read_number(std::string_view text, const NumberFormat& format = kPointFormat) {
  Decimal value;
  const ParseStatus status = parse_decimal(PaddedText(text), format, value);
  return status <= ParseStatus::OtherCurrency ? format_state(SumState::from_value(value)) : format_status(status);
}

Decimal to_decimal(std::string_view text) {
  Decimal value;
  EXPECT_LE(parse_decimal(PaddedText(text), {}, value), ParseStatus::OutOfRange) << text;
  return value;
}

Currency read_currency(std::string_view text) { return scan_amount(PaddedText(text), kPointFormat).currency; }

/// Returns the date in ISO 8601, or the reason why it is none.
std::string read_date(std::string_view text, DateOrder order) {
  DateTime time;
  const ParseStatus status = parse_date_time(PaddedText(text), order, time);
  if (status != ParseStatus::Value) return format_status(status);
  return std::format("{:04}-{:02}-{:02}", time.date.year, time.date.month, time.date.day);
}

/// Returns the seconds since the start of 2024 in UTC.
std::string read_seconds(std::string_view text) {
  Decimal start = to_seconds({{2024, 1, 1}});
  start.negative = true;
  Decimal value;
  const ParseStatus status = parse_time(PaddedText(text), DateOrder::Mdy, value);
  if (status != ParseStatus::Value) return format_status(status);
  return format_state(SumState::from_value(value).merge(SumState::from_value(start)));
}

TEST(Numbers, KeepTheirScale) {
  EXPECT_EQ(read_number("007"), "7");
  EXPECT_EQ(read_number("-1.10"), "-1.10");
  EXPECT_EQ(read_number("+.5"), "0.5");
  EXPECT_EQ(read_number("5."), "5");
  EXPECT_EQ(read_number("1.5E3"), "1500");
  EXPECT_EQ(read_number("15e-3"), "0.015");
  EXPECT_EQ(read_number("-0.0"), "0.0");
  EXPECT_EQ(read_number(repeat_nines(38)), repeat_nines(38));
  EXPECT_EQ(read_number(std::string(50, '0') + "1"), "1");
}

TEST(Numbers, AcceptEveryThousandsSeparator) {
  for (const char* text : {"1,234,567.50", "12,34,567.50", "1 234 567.50", "1\u00A0234\u202F567.50", "1'234'567.50",
                           "1’234’567.50", "１，２３４，５６７．５０"}) {
    EXPECT_EQ(read_number(text), "1234567.50") << text;
  }
  EXPECT_EQ(read_number("-1.234,5", kCommaFormat), "-1234.5");
  EXPECT_EQ(read_number("1 234,50 €", kCommaFormat), "1234.50");
  EXPECT_EQ(read_number("1_000", {'.', '_'}), "1000");
}

TEST(Numbers, AcceptCurrenciesSignsAndGuards) {
  for (const char* text : {"$5", "5 EUR", "5EUR", "EUR 5", "5元", "￥5", "US$ 5", "$5 USD", "+£5", "5 zł", "５",
                           "=\"5\"", "=\"\"5\"\"", "'5", "`5"}) {
    EXPECT_EQ(read_number(text), "5") << text;
  }
  for (const char* text : {"-$5", "$-5", "−5", "－5", "5-", "(5)", "($5)", "$ (5)", "(5 EUR)", "5- €", "USD -5"})
    EXPECT_EQ(read_number(text), "-5") << text;
  EXPECT_EQ(read_number("15%"), "0.15");
  EXPECT_EQ(read_number("(2.5 %)"), "-0.025");
}

TEST(Numbers, RejectOtherText) {
  for (const char* text :
       {"-",      ".",      "$",    "e5",        "1e",  "1.2.3", "0x10",   "NaN",      "inf",    "--1",   "-5-",
        "(5",     "5)",     "(-5)", "5+",        "%5",  "$5%",   "$$5",    "$5 EUR",   "5 ABC",  "5 eur", "5 USDT",
        "PEN001", "CUP-10", "1 2",  "1,234 567", "5,-", "5.-",   "1,,234", "1,234e3x", "2024-01"}) {
    EXPECT_EQ(read_number(text), "malformed") << text;
  }
}

TEST(Numbers, InAnotherFormatAreContradictory) {
  for (const char* text : {"1,5", "1,23", "1234,567", "0,500", "1.234,50", "1.234.567"})
    EXPECT_EQ(read_number(text), "contradictory") << text;
  EXPECT_EQ(read_number("1.5", kCommaFormat), "contradictory");
  EXPECT_EQ(read_number("1,234.5", {}), "contradictory");
}

TEST(Numbers, WithOneMarkBeforeThreeDigitsAreAmbiguousInAnUnsettledFormat) {
  constexpr NumberFormat kUnsettled{'.', NumberFormat::kAnyThousands, true, true};
  for (const char* text : {"1,200", "1.200", "-999.000", "$1,200", "1.200%"})
    EXPECT_EQ(read_number(text, kUnsettled), "ambiguous") << text;
  EXPECT_EQ(read_number("0.125", kUnsettled), "0.125");
  EXPECT_EQ(read_number("1200.125", kUnsettled), "1200.125");
  EXPECT_EQ(read_number("1.200E+03", kUnsettled), "1200");
  EXPECT_EQ(read_number("1,200,000", kUnsettled), "1200000");
}

TEST(Numbers, CompareByValueWithAnyExponent) {
  const std::vector<std::string> ascending{
      "-1e400", "-" + repeat_nines(38), "-10",  "-9.99",   "-1e-300", "0", "1e-400", "1e-38", "0.5",
      "2",      repeat_nines(38),       "1e38", "1.5e300", "2e300"};
  for (std::size_t a = 0; a < ascending.size(); ++a) {
    for (std::size_t b = 0; b < ascending.size(); ++b) {
      EXPECT_EQ(is_less(to_decimal(ascending[a]), to_decimal(ascending[b])), a < b)
          << ascending[a] << " " << ascending[b];
    }
  }
  EXPECT_FALSE(is_less(to_decimal("-0"), to_decimal("0.0")));
}

TEST(Currencies, SharedSignsMergeWithTheirCodes) {
  EXPECT_EQ(read_currency("€5"), read_currency("5 EUR"));
  EXPECT_EQ(merge_currencies(read_currency("$5"), read_currency("5 CAD")), make_currency("CAD"));
  EXPECT_EQ(merge_currencies(read_currency("5元"), read_currency("¥5")), make_currency("CNY"));
  EXPECT_EQ(merge_currencies(read_currency("5元"), read_currency("5円")), kMixedCurrencies);
  EXPECT_EQ(merge_currencies(read_currency("$5"), read_currency("€5")), kMixedCurrencies);
  for (const char* code : {"AED", "CZK", "DJF", "KMF", "PKR", "UYU", "ZWL"})
    EXPECT_EQ(read_currency(std::string("5 ") + code), make_currency(code)) << code;
}

TEST(Sums, TrackTheCurrencyOfTheirValues) {
  constexpr NumberFormat kDollars{.currency = kDollarSign};
  const auto get_currency = [&](const std::vector<std::string>& fields, const NumberFormat& format) {
    return sum_fields(fields, format).get_currency(format.currency);
  };
  EXPECT_EQ(get_currency({"$1", "2"}, kDollars), kDollarSign);
  EXPECT_EQ(get_currency({"€1", "€2.5"}, kDollars), make_currency("EUR"));
  EXPECT_EQ(get_currency({"$1", "€2"}, kDollars), kMixedCurrencies);
  EXPECT_EQ(get_currency({"1", "€2"}, {}), make_currency("EUR"));
  EXPECT_EQ(get_currency({"£1", "0", "€2"}, {}), kMixedCurrencies);
}

TEST(Sums, AreExactTo76Digits) {
  EXPECT_EQ(format_sum({"0.1", "0.2"}), "0.3");
  EXPECT_EQ(format_sum({"1.50", "-2"}), "-0.50");
  EXPECT_EQ(format_sum({"18446744073709551615", "1"}), "18446744073709551616");
  EXPECT_EQ(format_sum({"100", "5.5e-31", "25000000"}), "25000100.00000000000000000000000000000055");
  EXPECT_EQ(format_sum({repeat_nines(75), "1"}), "1" + std::string(75, '0'));
  EXPECT_EQ(format_sum({"-0." + repeat_nines(76)}), "-0." + repeat_nines(76));
  EXPECT_EQ(format_sum({repeat_nines(76), "-" + repeat_nines(76)}), "0");
  EXPECT_EQ(format_sum({"1e50", "-1"}), repeat_nines(50));
  EXPECT_EQ(format_sum({repeat_nines(76), "1"}), "overflow");
  EXPECT_EQ(format_sum({repeat_nines(76), "0.1"}), "overflow");
  EXPECT_EQ(format_sum({"1e76"}), "overflow");
  EXPECT_EQ(format_sum({"1e-77"}), "overflow");
}

TEST(Sums, SurviveTheirPartialForm) {
  const SumState sum = sum_fields({"€1e60", "-€0.25"});
  const SumState parsed =
      parse_partial_sum(PaddedText(capture_output([&](auto& sink) { write_partial_sum(sum, kNoCurrency, sink); })));
  EXPECT_EQ(format_state(parsed), repeat_nines(60) + ".75");
  EXPECT_EQ(parsed.count, 2U);
  EXPECT_EQ(parsed.get_currency(kNoCurrency), make_currency("EUR"));
}

TEST(Means, RoundHalfToEvenAtSixMoreDigits) {
  EXPECT_EQ(format_mean({"1", "1", "0"}), "0.666667");
  EXPECT_EQ(format_mean({"-1.0", "0", "0"}), "-0.3333333");
  EXPECT_EQ(format_mean({"100", "300"}), "200");
  EXPECT_EQ(format_mean({"1", "-1"}), "0");
  EXPECT_EQ(format_mean({"1e60", "0", "0"}), std::string(60, '3') + ".333333");
  EXPECT_EQ(format_state(SumState::from_short(1, 0, 128, 0), true), "0.007812");
  EXPECT_EQ(format_state(SumState::from_short(3, 0, 128, 0), true), "0.023438");
  EXPECT_EQ(format_state(SumState::from_short(3'999'999, 0, 4'000'000, 0), true), "1");
  EXPECT_EQ(format_state(SumState::from_short(0, 1, 4'000'000, 0), true), "0");
}

TEST(NullWords, AreRecognizedInAnyCase) {
  for (const char* text : {"NA", "N/A", "#N/A", "NaN", "nan", "NULL", "null", "None"})
    EXPECT_TRUE(is_null_word(PaddedText(text))) << text;
  for (const char* text : {"N", "NY", "NAT", "#NA", "NULLS", "Nine"})
    EXPECT_FALSE(is_null_word(PaddedText(text))) << text;
}

TEST(Dates, TheOrderDecidesNumericSpellings) {
  EXPECT_EQ(read_date("03/04/2024", DateOrder::Dmy), "2024-04-03");
  EXPECT_EQ(read_date("03/04/2024", DateOrder::Mdy), "2024-03-04");
  EXPECT_EQ(read_date("14.03.2024", DateOrder::Ymd), "2024-03-14");
  EXPECT_EQ(read_date("1.2.68", DateOrder::Dmy), "2068-02-01");
  EXPECT_EQ(read_date("69-1-2", DateOrder::Ymd), "1969-01-02");
  EXPECT_EQ(read_date("4/4/2024", DateOrder::None), "2024-04-04");
  EXPECT_EQ(read_date("5-Jan-24", DateOrder::None), "2024-01-05");
}

TEST(Dates, ThatNeedAnotherOrderAreNotGuessed) {
  EXPECT_EQ(read_date("03/04/2024", DateOrder::None), "ambiguous");
  EXPECT_EQ(read_date("31/12/23", DateOrder::None), "ambiguous");
  EXPECT_EQ(read_date("03/04/2024", DateOrder::Ymd), "contradictory");
  EXPECT_EQ(read_date("31/01/2024", DateOrder::Mdy), "contradictory");
  EXPECT_EQ(read_date("12/31/2023", DateOrder::None), "contradictory");
}

TEST(Dates, AFourDigitYearOrAMonthNameNeedsNoOrder) {
  for (const DateOrder order : {DateOrder::None, DateOrder::Ymd, DateOrder::Dmy, DateOrder::Mdy}) {
    for (const char* text : {"2024-03-04", "2024/3/4", "4 Mar 2024", "04Mar2024", "MARCH 4, 2024", "2024年3月4日",
                             "24年3月4日", "２０２４/３/４", "'2024-03-04"}) {
      EXPECT_EQ(read_date(text, order), "2024-03-04") << text;
    }
  }
}

TEST(Dates, OtherTextIsMalformed) {
  for (const char* text : {"", "2023-02-29", "1900-02-29", "2024-04-31", "2024-13-01", "2024-03", "1.2.3", "4 Ma 2024",
                           "2024-03-04x", "10.0.0.1", "Mar 4 10:04:05", "2024-03-04-05:00", "2024-03-04T"}) {
    EXPECT_EQ(read_date(text, DateOrder::Dmy), "malformed") << text;
  }
}

TEST(Dates, DayNumbersFollowTheCalendar) {
  using namespace std::chrono;
  const int epoch = Date{1970, 1, 1}.get_day_number();
  for (sys_days day = 1896y / 1 / 1; day < sys_days(2105y / 1 / 1); day += days(1)) {
    const year_month_day civil(day);
    const Date date{int(civil.year()), int(unsigned(civil.month())), int(unsigned(civil.day()))};
    ASSERT_TRUE(date.is_valid() && date.get_next_day().is_valid() && date.get_previous_day().is_valid());
    ASSERT_EQ(date.get_day_number() - epoch, day.time_since_epoch().count());
    ASSERT_EQ(date.get_next_day().get_day_number(), date.get_day_number() + 1);
    ASSERT_EQ(date.get_previous_day().get_day_number(), date.get_day_number() - 1);
  }
}

TEST(Times, AreUtcUnlessTheyNameAZone) {
  EXPECT_EQ(read_seconds("2024-01-02"), "86400");
  EXPECT_EQ(read_seconds("2024-01-01T01:02"), "3720");
  EXPECT_EQ(read_seconds("2024-01-01T01:02:03Z"), "3723");
  EXPECT_EQ(read_seconds("2024-01-01 00:00:01.250Z"), "1.250");
  EXPECT_EQ(read_seconds("2024-01-01T00:00:00+05:30"), "-19800");
  EXPECT_EQ(read_seconds("2024-01-01T00:00-0100"), "3600");
  EXPECT_EQ(read_seconds("1/1/2024 8:00 GMT+8"), "0");
  EXPECT_EQ(read_seconds("01/Jan/2024:00:00:00 -0700"), "25200");
  EXPECT_EQ(read_seconds("Jan 1, 2024, 1:00 AM EST"), "21600");
  for (const char* text : {"2024-01-01T25:00", "2024-01-01T10", "2024-01-01 10:60:00", "2024-01-01T10:00:00.", "10:00",
                           "2024-01-01 13:00 PM", "2024-01-01 10:00 CST", "2024-01-01 10:00+24:00"}) {
    EXPECT_EQ(read_seconds(text), "malformed") << text;
  }
}

TEST(Times, UseTheTwelveHourClock) {
  EXPECT_EQ(read_seconds("1/1/2024 12:00 AM"), "0");
  EXPECT_EQ(read_seconds("1/1/2024 12:00:01 PM"), "43201");
  for (const char* text : {"1/1/2024 3:00 PM", "1/1/2024 3pm", "1/1/24 3:00\u202FPM", "2024年1月1日 下午3:00"})
    EXPECT_EQ(read_seconds(text), "54000") << text;
}

TEST(AsofValues, KeepOrderOrAreNull) {
  EXPECT_TRUE(to_asof_value(to_decimal("-1")) < to_asof_value(to_decimal("-0.5")));
  EXPECT_TRUE(to_asof_value(to_decimal("0")) + 1 == to_asof_value(to_decimal("1e-18")));
  EXPECT_TRUE(to_asof_value(to_decimal("1e-19")) == get_null_asof_value());
  EXPECT_TRUE(to_asof_value(to_decimal("1e20")) == get_null_asof_value());
}

TEST(Addresses, ParseAsInetPtonDoes) {
  for (const std::string text : {"::",
                                 "::1",
                                 "1::",
                                 "2001:DB8::8:800:200C:417A",
                                 "1:2:3:4:5:6:7:8",
                                 "::ffff:1.2.3.4",
                                 "1:2:3:4:5:6:7::",
                                 "",
                                 ":",
                                 ":::",
                                 "1::2::3",
                                 "1:2:3:4:5:6:7",
                                 "1:2:3:4:5:6:7:8:9",
                                 "12345::",
                                 "::1:",
                                 "g::",
                                 "1.2.3.4::",
                                 "10:00:00",
                                 "10.0.0.1",
                                 "255.255.255.255",
                                 "256.0.0.1",
                                 "1.2.3",
                                 "1.2.3.4.5",
                                 "1.2.3.04"}) {
    unsigned char bytes[16] = {};
    const std::string ipv6 = text.contains(':') ? text : "::ffff:" + text;
    const bool is_valid = inet_pton(AF_INET6, ipv6.c_str(), bytes) == 1;
    UInt128 expected = 0;
    for (const unsigned char byte : bytes) expected = expected << 8 | byte;
    UInt128 address = 0;
    ASSERT_EQ(parse_ip_address(PaddedText(text), address), is_valid) << text;
    EXPECT_TRUE(!is_valid || address == expected) << text;
  }
}

}  // namespace
}  // namespace tenon::test
