#include "kernels/common/format_inference.hpp"

#include <gtest/gtest.h>

#include <vector>

namespace tenon::test {
namespace {

using Values = std::vector<std::string_view>;

InferredFormat infer_from(const Values& values, const FormatOptions& options = {}) {
  return infer_format(values, options);
}

/// Returns the description of the format, or "?" and the value that leaves it unsettled.
std::string describe_format(const Values& values, const FormatOptions& options = {}) {
  const InferredFormat format = infer_format(values, options);
  return format.ambiguous_value.empty() ? format.description : "?" + format.ambiguous_value;
}

TEST(FormatInference, OneValueCanSettleTheSeparators) {
  EXPECT_EQ(describe_format({"1,200", "2,000.00"}), "1,234.5");
  EXPECT_EQ(describe_format({"1,200", "1,000,000"}), "1,234.5");
  EXPECT_EQ(describe_format({"1,200", "0.5"}), "1,234.5");
  EXPECT_EQ(describe_format({"1,200", "9,50"}), "1234,5");
  EXPECT_EQ(describe_format({"1.200", "3", "9,50 €"}), "1.234,5");
  EXPECT_EQ(describe_format({"1 200", "3"}), "1 234.5");
  EXPECT_EQ(describe_format({"1.200", "3", "0.125"}), "");
}

TEST(FormatInference, AMarkBeforeThreeDigitsIsAmbiguous) {
  EXPECT_EQ(describe_format({"950", "1,200"}), "?1,200");
  EXPECT_EQ(describe_format({"950", "1.200"}), "?1.200");
  EXPECT_EQ(describe_format({"9.500", "1.200"}), "");
}

TEST(FormatInference, OptionsAndTypedSourcesDecide) {
  EXPECT_EQ(describe_format({"950", "1,200"}, {.thousands = ","}), "1,234.5");
  EXPECT_EQ(describe_format({"950", "1,200"}, {.decimal_comma = true}), "1234,5");
  EXPECT_EQ(describe_format({"950", "1.200"}, {.thousands = "."}), "1.234,5");
  EXPECT_EQ(describe_format({"950", "1.200"}, {.thousands = "none"}), "");
  EXPECT_EQ(describe_format({"950", "1.200"}, {.decimal_comma = true, .is_typed = true}), "");
  EXPECT_EQ(describe_format({"05/01/2024", "31/01/2024"}, {.dates = DateOrder::Mdy}), "mdy");
}

TEST(FormatInference, OneValueCanSettleTheDateOrder) {
  EXPECT_EQ(describe_format({"1/5/2024", "12/31/2023"}), "mdy");
  EXPECT_EQ(describe_format({"1/5/2024 10:00", "31.12.2023"}), "dmy");
  EXPECT_EQ(describe_format({"31/12/23", "5/1/24"}), "dmy");
  EXPECT_EQ(describe_format({"2024-01-05", "4 Mar 2024", "1/1/2024"}), "");
  EXPECT_EQ(describe_format({"2024-01-31", "05/01/2024"}), "?05/01/2024");
  EXPECT_EQ(describe_format({"31/12/23"}), "?31/12/23");
}

TEST(FormatInference, TheMajorityOrTheFirstValueWinsAContradiction) {
  EXPECT_EQ(infer_from({"9,50", "1.5", "2.5"}).options.number.point, '.');
  EXPECT_EQ(infer_from({"9,50", "1.5"}).options.number.point, ',');
  EXPECT_EQ(infer_from({"12/31/2023", "31/12/2023"}).options.date_order, DateOrder::Mdy);
}

TEST(FormatInference, TheTypeIsThatOfHalfTheValues) {
  EXPECT_EQ(infer_from({"", "NA", " \\N "}).type, InferredType::Empty);
  EXPECT_EQ(infer_from({"5", "NA", "NA", "late"}).type, InferredType::Number);
  EXPECT_EQ(infer_from({"5", "early", "late"}).type, InferredType::Text);
  EXPECT_EQ(infer_from({"2024-01-05", "soon"}).type, InferredType::Time);
  EXPECT_EQ(infer_from({"192.168.100.200", "::1"}).type, InferredType::Address);
  EXPECT_EQ(infer_from({"1.2.10", "1.2.11"}).type, InferredType::Text);
}

TEST(FormatInference, FindsTheCurrencyAndZones) {
  EXPECT_EQ(infer_from({"$5", "6", "7 USD"}).options.number.currency, make_currency("USD"));
  EXPECT_TRUE(infer_from({"$5", "€6"}).has_mixed_currencies);
  const InferredFormat times = infer_from({"2024-01-05", "2024-01-05 10:00", "2024-01-05T10:00Z"});
  EXPECT_EQ(times.time_of_day_count, 2U);
  EXPECT_EQ(times.zone_count, 1U);
}

}  // namespace
}  // namespace tenon::test
