// Normalized keys, and the output cardinality of key groups.
#include <gtest/gtest.h>

#include "kernels/common/unicode_normalizer.hpp"
#include "kernels/core/join/key_group.hpp"
#include "tests/core/padded_text.hpp"

namespace tenon::test {
namespace {

using Words = std::vector<std::string>;

constexpr KeyColumnSpec kDmyKey{.parse_options = {.kind = ValueKind::Time, .date_order = DateOrder::Dmy}};

std::string encode_text(std::string_view field, const KeyColumnSpec& spec = {}) {
  UnicodeNormalizer normalizer;
  return capture_output([&](auto& sink) { encode_key_column(spec, {}, {}, {PaddedText(field)}, normalizer, sink); });
}

KeyStatus get_key_status(std::string_view field, const KeyColumnSpec& spec = {}) {
  NullNormalizer normalizer;
  CountingSink sink;
  return encode_key_column(spec, {}, {}, {PaddedText(field)}, normalizer, sink);
}

/// Checks that each key sorts before the next and is not a prefix of it.
testing::AssertionResult is_ascending(const Words& fields, const KeyColumnSpec& spec = {}) {
  for (std::size_t i = 1; i < fields.size(); ++i) {
    const std::string low = encode_text(fields[i - 1], spec);
    const std::string high = encode_text(fields[i], spec);
    if (low >= high || high.starts_with(low)) return testing::AssertionFailure() << fields[i - 1] << ", " << fields[i];
  }
  return testing::AssertionSuccess();
}

std::string encode_utf8(std::uint32_t code) {
  const auto tail = [code](int shift) { return static_cast<char>(0x80 | (code >> shift & 0x3F)); };
  if (code < 0x800) return {static_cast<char>(0xC0 | code >> 6), tail(0)};
  return {static_cast<char>(0xE0 | code >> 12), tail(6), tail(0)};
}

/// Lists the output rows of a key group with `counts` rows per input: each input's 1-based source row, or a dash.
std::string list_source_rows(ReduceSpec spec, const std::vector<std::uint64_t>& counts, bool is_null = false) {
  spec.input_count = static_cast<std::uint32_t>(counts.size());
  const EncodedRow encoded_rows[4] = {};
  std::vector<tenon::KeyRun> runs;
  for (std::uint32_t input = 0; input < counts.size(); ++input) {
    if (counts[input] != 0) runs.push_back({encoded_rows, counts[input], input, is_null});
  }
  const OutputCardinality cardinality = compute_cardinality(spec, make_span(runs));
  std::string rows;
  for (std::uint64_t rank = 0; rank < cardinality.total; ++rank) {
    std::string row(counts.size(), '-');
    for_each_source_row(spec, make_span(runs), cardinality, rank, [&](const tenon::KeyRun& run) {
      row[run.input] = static_cast<char>('1' + (run.rows - encoded_rows));
    });
    rows += (rank == 0 ? "" : " ") + row;
  }
  return rows;
}

ReduceSpec make_join_spec(JoinKind kind, DuplicateMatchPolicy multiple = DuplicateMatchPolicy::All) {
  return {ReduceKind::Join, kind, multiple};
}

TEST(Keys, ShortDecimalsHaveTheKeysOfTheirLongSpellings) {
  for (const bool descending : {false, true}) {
    const KeyColumnSpec spec{.numeric = true, .descending = descending};
    for (const char* number : {"1", "10", "007", "0000000012", ".5", "5.", "0.000001", "12.3", "100.25", "99999999",
                               "1234567", "10000000", "0.0"})
      EXPECT_EQ(encode_text(number, spec), encode_text(std::string("+") + number + "e0", spec)) << number;
  }
}

TEST(Keys, WholeNumbersComeByValueThenTextThenMissing) {
  EXPECT_TRUE(is_ascending({"-999999999999999999",
                            "-65536",
                            "-256",
                            "-255",
                            "-1",
                            "0",
                            "9",
                            "10",
                            "255",
                            "256",
                            "99999999",
                            "100000000",
                            "999999999999999999",
                            "-0",
                            "007",
                            "1.5",
                            "1000000000000000000",
                            "A",
                            "a",
                            std::string("a\0", 2),
                            "a\x01",
                            "a\x02",
                            "ab",
                            "é",
                            "北",
                            ""}));
  EXPECT_TRUE(is_ascending({"-1", "10", "9", "a", "\\N"}, {.encode_integers = false}));
}

TEST(Keys, NumericOnesComeByExactValue) {
  const Words ascending{"-1e400",  "-1e127", "-1e126", "-12.5",  "-12.05", "-12",    "-1e-128", "-1e-129",
                        "-1e-400", "0",      "1e-400", "1e-130", "1e-129", "1e-128", "0.1",     "0.101",
                        "1",       "1.01",   "10",     "1e125",  "1e126",  "1e127",  "1e400",   "x"};
  EXPECT_TRUE(is_ascending(ascending, {.numeric = true}));
  Words descending(ascending.rbegin() + 1, ascending.rend());
  descending.insert(descending.end(), {"y", "xx", "x", ""});
  EXPECT_TRUE(is_ascending(descending, {.numeric = true, .descending = true}));
}

TEST(Keys, AreEqualAfterTrimmingAndNfc) {
  EXPECT_EQ(encode_text("\u3000 7\t"), encode_text("7"));
  EXPECT_EQ(encode_text("cafe\u0301"), encode_text("café"));
  EXPECT_EQ(encode_text("\u1112\u1161\u11AB"), encode_text("한"));
  EXPECT_EQ(encode_text("\u212B"), encode_text("Å"));
  EXPECT_NE(encode_text("Ａ"), encode_text("A"));
  EXPECT_NE(encode_text(" a", {.exact = true}), encode_text("a", {.exact = true}));
}

TEST(Keys, LooserMatchingIsAskedFor) {
  EXPECT_EQ(encode_text("Straße", {.ignore_case = true}), encode_text("STRASSE", {.ignore_case = true}));
  EXPECT_EQ(encode_text("ΟΔΟΣ", {.ignore_case = true}), encode_text("οδος", {.ignore_case = true}));
  EXPECT_EQ(encode_text("１２", {.ignore_width = true}), encode_text("12"));
  for (const char* seven : {"007", "7.0", "+7", "70e-1", ".7E1"}) {
    EXPECT_EQ(encode_text(seven, {.numeric = true}), encode_text("7", {.numeric = true})) << seven;
  }
  EXPECT_EQ(encode_text("-0.0", {.numeric = true}), encode_text("0", {.numeric = true}));
  EXPECT_EQ(encode_text("4.3.2024", kDmyKey), encode_text("2024-03-04"));
}

TEST(Keys, FormattedNumbersEqualPlainOnes) {
  const KeyColumnSpec spec{.parse_options = {.number = {'.', NumberFormat::kAnyThousands}}, .numeric = true};
  for (const char* text : {"(1,020.50)", "-€1 020.5", "－１０２０．５０", "-102050%"})
    EXPECT_EQ(encode_text(text, spec), encode_text("-1020.5", spec)) << text;
  EXPECT_EQ(get_key_status("€5", spec), KeyStatus::Present);
}

TEST(Keys, TimesAreTheTextOfTheirUtcForm) {
  EXPECT_EQ(encode_text("4.3.2024 0:00", kDmyKey), encode_text("2024-03-04"));
  EXPECT_EQ(encode_text("4.3.2024 3:04 PM", kDmyKey), encode_text("2024-03-04T15:04:00"));
  EXPECT_EQ(encode_text("2024-03-01 01:00:00.0250+02", kDmyKey), encode_text("2024-02-29T23:00:00.025"));
  EXPECT_EQ(encode_text("2023-12-31 23:00-01:00", kDmyKey), encode_text("2024-01-01"));
}

TEST(Keys, SortValuesComeBeforeTextAndNullsInBothDirections) {
  KeyColumnSpec spec{.parse_options = {.kind = ValueKind::Time, .date_order = DateOrder::Mdy, .has_null_words = true},
                     .numeric = true,
                     .is_sort_key = true};
  EXPECT_TRUE(is_ascending({"9/1/2023", "2023-09-01 0:00:00.25", "2023-09-01 0:00:00.3", "1/5/2024", "!", "NA"}, spec));
  spec.descending = true;
  EXPECT_TRUE(is_ascending({"1/5/2024", "2023-09-01 0:00:00.3", "9/1/2023", "~", "!", "NA"}, spec));
  spec.parse_options.kind = ValueKind::Address;
  EXPECT_TRUE(is_ascending({"fe80::", "::1", "10.0.0.10", "10.0.0.9", "9.0.0.0", "host", ""}, spec));
}

TEST(Keys, SayWhenTheyAreMissingDamagedOrNeedTheHost) {
  EXPECT_EQ(get_key_status(" \\N "), KeyStatus::Null);
  EXPECT_EQ(get_key_status("NA"), KeyStatus::NullWord);
  EXPECT_EQ(get_key_status("#N/A"), KeyStatus::Null);
  EXPECT_EQ(get_key_status("4.4E+17"), KeyStatus::ScientificNotation);
  EXPECT_EQ(get_key_status("北京 café"), KeyStatus::Present);
  EXPECT_EQ(get_key_status("cafe\u0301"), KeyStatus::NeedsHost);
  EXPECT_EQ(get_key_status("É", {.ignore_case = true}), KeyStatus::NeedsHost);
}

TEST(Keys, ASettledCharacterIsOneThatFoldingLeavesAlone) {
  UnicodeNormalizer normalizer;
  for (const KeyColumnSpec& spec : {KeyColumnSpec{}, KeyColumnSpec{.ignore_case = true, .ignore_width = true},
                                    KeyColumnSpec{.ignore_accents = true, .ignore_punctuation = true}}) {
    for (std::uint32_t code = 0x80; code < 0x10000; ++code) {
      if (!is_normalization_stable(code, spec)) continue;
      const std::string twice = "a" + encode_utf8(code) + encode_utf8(code);
      Field field{make_span(twice)};
      normalizer.normalize_key(spec, {}, field);
      ASSERT_EQ(to_string_view(field.text), twice) << std::hex << code;
    }
  }
}

TEST(Keys, CodesAndPrefixesStopAtTheirEnd) {
  EXPECT_EQ(get_key_prefix(PaddedText("abcdefghij"), 0), 0x6162636465666768U);
  EXPECT_EQ(get_key_prefix(PaddedText("abcdefghij"), 8), 0x696A000000000000U);
  EXPECT_EQ(get_key_prefix(PaddedText("ab"), 2), 0U);
  EXPECT_EQ(get_common_prefix_size(PaddedText("abcdefghiX"), PaddedText("abcdefghiY"), 0), 9U);
  EXPECT_EQ(get_common_prefix_size(PaddedText("ab"), PaddedText("ab99"), 0), 2U);
}

TEST(Segments, TheFirstInputVariesSlowest) {
  EXPECT_EQ(list_source_rows(make_join_spec(JoinKind::Inner), {2, 3}), "11 12 13 21 22 23");
  EXPECT_EQ(list_source_rows(make_join_spec(JoinKind::Full), {2, 0, 2}), "1-1 1-2 2-1 2-2");
}

TEST(Segments, EachKindWantsItsOwnKeys) {
  EXPECT_EQ(list_source_rows(make_join_spec(JoinKind::Inner), {1, 0, 1}), "");
  EXPECT_EQ(list_source_rows(make_join_spec(JoinKind::Left), {2, 0}), "1- 2-");
  EXPECT_EQ(list_source_rows(make_join_spec(JoinKind::Left), {0, 1, 1}), "");
  EXPECT_EQ(list_source_rows(make_join_spec(JoinKind::Right), {0, 1, 1}), "-11");
  EXPECT_EQ(list_source_rows(make_join_spec(JoinKind::Semi), {2, 3}), "1- 2-");
  EXPECT_EQ(list_source_rows(make_join_spec(JoinKind::Semi), {2, 3, 0}), "");
  EXPECT_EQ(list_source_rows(make_join_spec(JoinKind::Anti), {2, 0, 0}), "1-- 2--");
  EXPECT_EQ(list_source_rows(make_join_spec(JoinKind::Anti), {2, 0, 1}), "");
}

TEST(Segments, MissingKeysMatchNothing) {
  EXPECT_EQ(list_source_rows(make_join_spec(JoinKind::Inner), {1, 1}, true), "");
  EXPECT_EQ(list_source_rows(make_join_spec(JoinKind::Full), {2, 1}, true), "1- 2- -1");
  EXPECT_EQ(list_source_rows({.reduce_kind = ReduceKind::Join, .match_nulls = true}, {1, 1}, true), "11");
}

TEST(Segments, LeftoversFollowTheJoinedRows) {
  EXPECT_EQ(list_source_rows(make_join_spec(JoinKind::Left, DuplicateMatchPolicy::First), {2, 3}), "11 21");
  EXPECT_EQ(list_source_rows(make_join_spec(JoinKind::Full, DuplicateMatchPolicy::Last), {1, 3}), "13 -1 -2");
  EXPECT_EQ(list_source_rows(make_join_spec(JoinKind::Inner, DuplicateMatchPolicy::Pair), {3, 2}), "11 22");
  EXPECT_EQ(list_source_rows(make_join_spec(JoinKind::Full, DuplicateMatchPolicy::Pair), {1, 3, 2}), "111 -22 -3-");
  EXPECT_EQ(list_source_rows(make_join_spec(JoinKind::Anti, DuplicateMatchPolicy::Pair), {3, 2}), "3-");
}

TEST(Segments, StackingKeepsEveryRowOrTheFirst) {
  EXPECT_EQ(list_source_rows({ReduceKind::UnionAll}, {2, 1}), "1- 2- -1");
  EXPECT_EQ(list_source_rows({ReduceKind::Distinct}, {0, 2, 1}), "-1-");
}

TEST(Segments, CountsAre64BitAndSaturate) {
  const auto total = [](std::uint64_t rows) {
    const tenon::KeyRun runs[] = {{nullptr, rows, 0, false}, {nullptr, rows, 1, false}};
    return compute_cardinality({.reduce_kind = ReduceKind::Join, .input_count = 2}, {runs, 2}).total;
  };
  EXPECT_EQ(total(100'000), 10'000'000'000U);
  EXPECT_EQ(total(std::uint64_t{1} << 32), kCountSaturated);
  EXPECT_EQ(saturating_add(kCountSaturated, kCountSaturated), kCountSaturated);
}

}  // namespace
}  // namespace tenon::test
