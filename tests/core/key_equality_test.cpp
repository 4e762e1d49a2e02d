// Which fields are equal as keys: padding, constant formulas, accents and punctuation; and filters, which compare so.
#include <gtest/gtest.h>

#include "kernels/common/key_constants.hpp"
#include "kernels/common/unicode_normalizer.hpp"
#include "kernels/core/scan/row_filter.hpp"
#include "tests/core/padded_text.hpp"

namespace tenon::test {
namespace {

using TextPairs = std::initializer_list<std::pair<std::string_view, std::string_view>>;

/// `raw` is a field as it stands in a file.
std::string encode_raw_field(std::string_view raw, const KeyColumnSpec& spec = {}, const Dialect& dialect = {}) {
  const PaddedText padded(raw);
  UnicodeNormalizer normalizer;
  return capture_output(
      [&](auto& sink) { encode_key_column(spec, dialect, {}, decode_field(dialect, padded), normalizer, sink); });
}

void expect_key_equality(const KeyColumnSpec& spec, bool expected, TextPairs pairs) {
  for (const auto& [left, right] : pairs) {
    EXPECT_EQ(encode_raw_field(left, spec) == encode_raw_field(right, spec), expected) << left << " and " << right;
  }
}

template <class Normalizer>
RowIssueMask run_filter(std::string_view row, Filter filter, const std::vector<std::string>& constants) {
  const PaddedText pool(encode_key_constants(filter.key, {}, constants));
  const PaddedText padded_row(row);
  const ScanSpec spec{.column_count = 1, .text = pool, .filters = {&filter, 1}};
  filter.text = {0, static_cast<std::uint32_t>(spec.text.size)};
  ScalarFieldReader fields(spec.dialect, padded_row);
  return evaluate_filters(spec, fields, Normalizer{});
}

TEST(KeyEquality, IgnoresLineEndsAndInvisibleCharactersOnlyAroundAKey) {
  expect_key_equality({}, true,
                      {{"\u200b102", "102"},
                       {"\u202d103\u202c", "103"},
                       {"\"104\r\n\"", "104"},
                       {"\ufeff \u200eab\u200f\u00a0", "ab"},
                       {"北京\u200b", "北京"},
                       {"\u200b", ""}});
  expect_key_equality({}, false, {{"a\u200bb", "ab"}, {"\"a\nb\"", "ab"}, {"a!", "a"}});
  expect_key_equality({.exact = true}, false, {{"\u200b102", "102"}, {"=\"007\"", "007"}});
}

TEST(KeyEquality, ConstantFormulaEqualsItsLiteral) {
  expect_key_equality({}, true,
                      {{R"(="007")", "007"}, {R"("=""008""")", "008"}, {R"( =" 12" )", "12"}, {R"(="")", ""}});
  expect_key_equality({}, false, {{R"(="007")", "7"}, {R"(="a"&"b")", R"(a"&"b)"}, {R"(=")", ""}, {"=007", "007"}});
}

TEST(KeyEquality, EscapedQuotesAndLineEndsAreRemovedWithTheirEscape) {
  const Dialect dialect{.escape = '\\'};
  EXPECT_EQ(encode_raw_field(R"("=\"007\"")", {}, dialect), encode_raw_field("007"));
  EXPECT_EQ(encode_raw_field("\\\nab\\\n", {}, dialect), encode_raw_field("ab"));
  EXPECT_EQ(encode_raw_field("\"ab\\\\\n\"", {}, dialect), encode_raw_field("ab\\"));
}

TEST(KeyEquality, IgnoreAccentsRemovesDiacriticsButNotOtherMarks) {
  const KeyColumnSpec spec{.ignore_accents = true};
  expect_key_equality(spec, true,
                      {{"café", "cafe"},
                       {"cafe\u0301", "cafe"},
                       {"Łódź", "Lodz"},
                       {"Tromsø", "Tromso"},
                       {"Đà Nẵng", "Da Nang"},
                       {"ёж", "еж"},
                       {"Αθήνα", "Αθηνα"}});
  expect_key_equality(spec, false, {{"É", "e"}, {"が", "か"}, {"कुल", "कल"}, {"≠", "="}});
  expect_key_equality({.ignore_case = true, .ignore_accents = true}, true, {{"İSTANBUL", "istanbul"}, {"Ø", "o"}});
}

TEST(KeyEquality, IgnorePunctuationRemovesSpacesAndSymbols) {
  const KeyColumnSpec spec{.ignore_punctuation = true};
  expect_key_equality(spec, true,
                      {{"TXN-100667", "TXN100667"},
                       {"'0012", "0012"},
                       {"O’Neil & Co.", "ONeilCo"},
                       {"+1 (555) 123-4567", "15551234567"},
                       {"555.123.4567", "555-123-4567"},
                       {"PEN-1", "PEN1"},
                       {"北京，朝阳", "北京朝阳"},
                       {"\"1,234.50\"", "1234.50"},
                       {"#12", "12"},
                       {"a\u200bb", "ab"}});
  expect_key_equality(spec, false, {{"a-b", "A-B"}, {"é-1", "e1"}, {"0012", "12"}, {"?", "-"}, {"-", ""}});
}

TEST(KeyEquality, IgnorePunctuationKeepsTheSignAndPointOfANumber) {
  const KeyColumnSpec spec{.ignore_punctuation = true};
  expect_key_equality(spec, false,
                      {{"-5", "5"}, {"1.5", "15"}, {".5", "5"}, {"\"9,50\"", "950"}, {"(5)", "5"}, {"1e-5", "1e5"}});
  expect_key_equality(spec, true,
                      {{"-$5", "-5"}, {"−5", "-5"}, {"5-", "-5"}, {"+5", "5"}, {"\"1.234,50\"", "1234.50"}});
  expect_key_equality({.numeric = true, .ignore_punctuation = true}, true, {{"12-34", "1234.0"}, {"#1.50", "1.5"}});
}

TEST(RowFilter, ComparesAsKeysAndPassesAnyConstant) {
  constexpr RowIssueMask kDropped = to_issue_mask(kFiltered);
  const auto run = run_filter<UnicodeNormalizer>;
  EXPECT_EQ(run(" LGA ", {}, {"JFK", "LGA"}), 0U);
  EXPECT_EQ(run("LG", {}, {"JFK", "LGA"}), kDropped);
  EXPECT_EQ(run("LGAX", {}, {"JFK", "LGA"}), kDropped);
  EXPECT_EQ(run("\\N", {}, {""}), 0U);
  EXPECT_EQ(run("0.00", {}, {"0"}), kDropped);
  EXPECT_EQ(run("0.00", {.key = {.numeric = true}}, {"0"}), 0U);
  EXPECT_EQ(run("0.00", {.key = {.numeric = true}, .test = Filter::Test::Unequal}, {"1", "0"}), kDropped);
  EXPECT_EQ(run("MASSSTAB UND MEHR", {.key = {.ignore_case = true}}, {"Maßstab und mehr"}), 0U);
}

TEST(RowFilter, LeavesAFieldThatNeedsNormalizationToTheHost) {
  EXPECT_EQ(run_filter<NullNormalizer>("cafe\u0301", {}, {"café"}), to_issue_mask(kNeedsHost));
  EXPECT_EQ(run_filter<UnicodeNormalizer>("cafe\u0301", {}, {"café"}), 0U);
}

}  // namespace
}  // namespace tenon::test
