// UTF-8 helpers, row and field tokenization, row validation and output escaping.
#include <gtest/gtest.h>

#include "kernels/core/output/escaping.hpp"
#include "kernels/core/scan/row_validation.hpp"
#include "tests/core/padded_text.hpp"

namespace tenon::test {
namespace {

/// Each row in brackets, and "open" after one whose quote never closes.
std::string split_rows(std::string_view bytes, const Dialect& dialect = {}) {
  const PaddedText text(bytes);
  std::string output;
  for (std::size_t offset = 0; offset < bytes.size();) {
    const RowExtent extent = find_row_extent(dialect, text, offset);
    output.append("[").append(to_string_view(extent.row)).append(extent.has_open_quote ? "]open" : "]");
    offset = extent.next_offset;
  }
  return output;
}

/// Each cell's value in brackets.
std::string split_fields(std::string_view row, const Dialect& dialect = {}) {
  const PaddedText text(row);
  ScalarFieldReader reader(dialect, text);
  std::string output;
  for (std::uint32_t column = 0; column < reader.get_field_count(); ++column) {
    output += '[';
    for_each_byte(dialect, reader.get_field(column), [&](char c) { output += c; });
    output += ']';
  }
  return output;
}

RowIssueMask get_row_issues(std::string_view row, const ScanSpec& spec = {.column_count = 2, .max_row_bytes = 20}) {
  const PaddedText text(row);
  ScalarFieldReader reader(spec.dialect, text);
  return validate_row(spec, {text, 1}, reader, false, false);
}

std::string escape_text(EscapeStyle style, std::string_view value, std::string_view delimiter = ",") {
  bool fits = true;
  const std::string text =
      capture_output([&](auto& sink) { fits = write_text(style, PaddedText(delimiter), PaddedText(value), sink); });
  return fits ? text : "(refused)";
}

TEST(Characters, WhiteSpaceIsSpaceTabAndTwoWideSpaces) {
  EXPECT_EQ(to_string_view(trim_whitespace(PaddedText(" \t\u00A0\u3000a b\u3000\u00A0\t "))), "a b");
  EXPECT_EQ(to_string_view(trim_whitespace(PaddedText("à"))), "à");  // ends in the last byte of U+00A0
  EXPECT_EQ(to_string_view(trim_whitespace(PaddedText("\na\r"))), "\na\r");
  EXPECT_EQ(trim_whitespace(PaddedText("\u3000 ")).size, 0U);
}

TEST(Characters, Utf8EndsAtTheFirstBadSequence) {
  EXPECT_EQ(get_valid_utf8_size(PaddedText("aé北\U0010FFFF")), 10U);
  for (const std::string bad : {"\x80", "\xC0\x80", "\xE0\x9F\xBF", "\xED\xA0\x80", "\xF0\x8F\xBF\xBF",
                                "\xF4\x90\x80\x80", "\xE5\x8C", "\xC3(", "\xFF"}) {
    EXPECT_EQ(get_valid_utf8_size(PaddedText("ab" + bad)), 2U) << bad;
  }
}

TEST(Rows, AnyLineEndEndsOne) {
  EXPECT_EQ(split_rows("a\nb\r\nc\rd"), "[a][b][c][d]");
  EXPECT_EQ(split_rows("\r\r\n\n\r"), "[][][][]");
  EXPECT_EQ(count_lines(PaddedText("a\r\n\"b\rc\"\n")), 3U);
}

TEST(Rows, AQuoteOpensOnlyAtTheStartOfACell) {
  EXPECT_EQ(split_rows("1,\"a\nb\"\n2"), "[1,\"a\nb\"][2]");
  EXPECT_EQ(split_rows("1,5\" nail\n2,7\" nail\n"), "[1,5\" nail][2,7\" nail]");
  EXPECT_EQ(split_rows("\"a\"\"\n\"\nb"), "[\"a\"\"\n\"][b]");
  EXPECT_EQ(split_rows("1, \"a\nb"), "[1, \"a][b]");
  EXPECT_EQ(split_rows("1, \"a\nb\"", {.space_follows = true}), "[1, \"a\nb\"]");
  EXPECT_EQ(split_rows("1\n\"a\nb"), "[1][\"a\nb]open");
  EXPECT_EQ(split_rows("\"a\nb", {.quote = Dialect::kNone}), "[\"a][b]");
}

TEST(Rows, AnEscapeHidesAQuoteOrALineEnd) {
  const Dialect dialect{.escape = '\\'};
  EXPECT_EQ(split_rows("\"a\\\"\nb\"\nc", dialect), "[\"a\\\"\nb\"][c]");
  EXPECT_EQ(split_rows("a\\\r\nb\nc\\\\\nd", dialect), "[a\\\r\nb][c\\\\][d]");
  EXPECT_EQ(split_rows("a\\,\"b\nc", dialect), "[a\\,\"b][c]");
}

TEST(Rows, AGuessedStartStepsOverTheRestOfAQuotedCell) {
  EXPECT_EQ(guess_row_start({}, PaddedText("tail\n2,b\n3,c\n")), 5U);
  EXPECT_EQ(guess_row_start({}, PaddedText("one\ntwo\",x\n3,c\n4,d\n")), 11U);
  EXPECT_EQ(guess_row_start({}, PaddedText("no line end")), 0U);
}

TEST(Cells, QuotesAreRemovedOnlyWhenTheyWrapTheCell) {
  EXPECT_EQ(split_fields("a,,\"b,c\",\"\","), "[a][][b,c][][]");
  EXPECT_EQ(split_fields("\"say \"\"hi\"\"\",\"\"\"\""), "[say \"hi\"][\"]");
  EXPECT_EQ(split_fields("\"Doc\" Smith,5\""), "[\"Doc\" Smith][5\"]");
}

TEST(Cells, AnEscapeBeforeAnOrdinaryByteIsText) {
  EXPECT_EQ(split_fields(R"(a\,b,\N,C:\data,"q\"q",\\)", {.escape = '\\'}), R"([a,b][\N][C:\data][q"q][\])");
}

TEST(Cells, ADelimiterMayBeLongOrBeFollowedByASpace) {
  Dialect dialect;
  dialect.set_delimiter("||");
  EXPECT_EQ(split_fields("a|b||\"c||d\"||", dialect), "[a|b][c||d][]");
  EXPECT_EQ(split_fields("a, \"b,c\",d,  e", {.space_follows = true}), "[a][b,c][d][ e]");
}

TEST(Cells, RunsOfWhiteSpaceSplit) {
  EXPECT_EQ(split_fields("  a \u3000b\t\"c d\" ", {.delimiter_mode = DelimiterMode::Spaces}), "[a][b][c d]");
  EXPECT_EQ(split_fields("New York  8\tNY", {.delimiter_mode = DelimiterMode::SpaceRuns}), "[New York][8][NY]");
  EXPECT_EQ(split_fields("Old Mill  Works 4", {.delimiter_mode = DelimiterMode::Spaces, .wide_column = 0}),
            "[Old Mill  Works][4]");
  EXPECT_EQ(split_fields("4 Old Mill  Works", {.delimiter_mode = DelimiterMode::Spaces, .wide_column = 1}),
            "[4][Old Mill  Works]");
}

TEST(Verdicts, AWellFormedRowHasNone) {
  EXPECT_EQ(get_row_issues("1,\"a\nb\""), 0U);
  EXPECT_EQ(get_row_issues("5\" nail,7\" nail"), 0U);
  EXPECT_EQ(get_row_issues("1,a, ", {.column_count = 2, .max_row_bytes = 20, .trailing_field_count = 1}), 0U);
}

TEST(Verdicts, NameWhatIsWrongOrDoubtful) {
  EXPECT_EQ(get_row_issues(" ,\t,"), to_issue_mask(kBlank));
  EXPECT_EQ(get_row_issues("1"), to_issue_mask(kPadded));
  EXPECT_EQ(get_row_issues("1,a,"), to_issue_mask(kWrongFieldCount));
  EXPECT_EQ(get_row_issues("1", {.column_count = 2, .max_row_bytes = 20, .pad_short = false}),
            to_issue_mask(kWrongFieldCount));
  EXPECT_EQ(get_row_issues("1", {.column_count = 2, .max_row_bytes = 20, .skip_ragged = true}), to_issue_mask(kRagged));
  EXPECT_EQ(get_row_issues("1,\xE9"), to_issue_mask(kNotUtf8));
  EXPECT_EQ(get_row_issues("1,1234567890123456789"), to_issue_mask(kRowTooLong));
  EXPECT_EQ(get_row_issues("1,\"a\" b"), to_issue_mask(kTextAfterQuote));
  EXPECT_EQ(get_row_issues("1,\"a\nb\" c"), to_issue_mask(kTextAfterMultilineQuote));
  EXPECT_EQ(get_row_issues("say \"a,b\""), to_issue_mask(kQuoteAcrossFields));
  EXPECT_EQ(get_row_issues("1,\"a\n2,b\""), to_issue_mask(kRowsInField));
}

TEST(Styles, DelimitedQuotesOnlyWhatItMust) {
  EXPECT_EQ(escape_text(EscapeStyle::Delimited, " a;b "), " a;b ");
  EXPECT_EQ(escape_text(EscapeStyle::Delimited, "a,b"), "\"a,b\"");
  EXPECT_EQ(escape_text(EscapeStyle::Delimited, "a\"\r"), "\"a\"\"\r\"");
  EXPECT_EQ(escape_text(EscapeStyle::Delimited, "|a|b", "||"), "|a|b");
  EXPECT_EQ(escape_text(EscapeStyle::Delimited, "a|", "||"), "\"a|\"");
}

TEST(Styles, ExcelDisarmsFormulasAndLeavesNumbers) {
  for (const std::string formula : {"=A1", "@x", "+1+1", "-A1", "\t=1"}) {
    EXPECT_EQ(escape_text(EscapeStyle::Excel, formula), "'" + formula);
  }
  for (const std::string plain : {"-5", "+1.5", "-", "a=b"}) EXPECT_EQ(escape_text(EscapeStyle::Excel, plain), plain);
  EXPECT_EQ(escape_text(EscapeStyle::Excel, "=F(1,2)"), "\"'=F(1,2)\"");
}

TEST(Styles, ExcelEscapesFullWidthFormulas) {
  for (const std::string formula : {"＝1+1", "＋A1", "－A1", "＠x"})
    EXPECT_EQ(escape_text(EscapeStyle::Excel, formula), "'" + formula);
  for (const std::string plain : {"－", "Ａ＝1", "，"}) EXPECT_EQ(escape_text(EscapeStyle::Excel, plain), plain);
}

TEST(Styles, ExcelEscapesAFormulaWhereAnotherLocaleWouldStartACell) {
  EXPECT_EQ(escape_text(EscapeStyle::Excel, "a;=1+1;@x;＝2;;-A1"), "a;'=1+1;'@x;'＝2;;'-A1");
  EXPECT_EQ(escape_text(EscapeStyle::Excel, "a\r\n=1\n+b"), "\"a\r\n'=1\n'+b\"");
  EXPECT_EQ(escape_text(EscapeStyle::Excel, "a;\"=1\""), "\"a;\"\"'=1\"\"\"");
  EXPECT_EQ(escape_text(EscapeStyle::Excel, "a,=1", ";"), "a,'=1");
  EXPECT_EQ(escape_text(EscapeStyle::Excel, "a,=1"), "\"a,=1\"");
  EXPECT_EQ(escape_text(EscapeStyle::Excel, "1;-2;+3.5;-;"), "1;-2;+3.5;-;");
  const std::string digits(60, '1');
  EXPECT_EQ(escape_text(EscapeStyle::Excel, "a;-" + digits + "+A1;=b"), "a;'-" + digits + "+A1;'=b");
}

TEST(Styles, HadoopNeverQuotesAndJsonEscapes) {
  EXPECT_EQ(escape_text(EscapeStyle::Hadoop, "\"a\",b", "\t"), "\"a\",b");
  EXPECT_EQ(escape_text(EscapeStyle::Hadoop, "a\tb", "\t"), "(refused)");
  EXPECT_EQ(escape_text(EscapeStyle::Hadoop, "a\n", "\t"), "(refused)");
  EXPECT_EQ(escape_text(EscapeStyle::Json, "é\"\\\n\t\x1F"), R"(é\"\\\n\t\u001f)");
}

}  // namespace
}  // namespace tenon::test
