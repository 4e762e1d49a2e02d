// Delimiters, headers and titles, as they are found in one file.
#include "tests/io/io_fixture.hpp"

namespace tenon::test {
namespace {

using Delimiters = IoTest;
using Headers = IoTest;
using Titles = IoTest;
using SniffWarnings = IoTest;
using InputErrors = IoTest;

SniffHints key(const std::string& column) { return {.keys = {column}}; }

TEST_F(Delimiters, EachIsFoundWithoutAWarning) {
  for (const std::string delimiter : {",", "\t", ";", "|", "\x01", " ", "   ", ", ", "\u00a0 ", "\u3000"}) {
    const auto row = [&](std::string a, const char* b) { return a.append(delimiter).append(b).append("\n"); };
    EXPECT_EQ(write_and_read("t.txt", row("id", "x") + row("1", "a") + row("2", "b")), "[id|x] 1|a / 2|b") << delimiter;
  }
}

TEST_F(Delimiters, PunctuationInsideCellsDoesNotMislead) {
  EXPECT_EQ(write_and_read("t.csv", "n;price\na;1,5\nb;2,5\n"), "[n|price] a|1,5 / b|2,5");
  EXPECT_EQ(write_and_read("t.csv", "1,\"a;b\"\n2,\"c;d\"\n"), "1|a;b / 2|c;d");
  EXPECT_EQ(write_and_read("t.csv", "\"a,b\";5\n\"c,d\";6\n"), "a,b|5 / c,d|6");
  EXPECT_EQ(write_and_read("t.tsv", "1\ta,b,c\n2\td,e,f\n"), "1|a,b,c / 2|d,e,f");
  EXPECT_EQ(write_and_read("t.txt", "Ann Lee\t5\nBo Chen\t6\n"), "Ann Lee|5 / Bo Chen|6");
  EXPECT_EQ(write_and_read("t.txt", "name n\nLee, Ann 5\nChen, Bo 6\n"), "[name|n] Lee, Ann|5 / Chen, Bo|6");
  EXPECT_EQ(write_and_read("t.txt", "1\t12\" disc\n2\t7\" disc\n"), "1|12\" disc / 2|7\" disc");
}

TEST_F(Delimiters, ASpaceAfterEachIsFoundWhereverQuotesMakeTheHeaderEnd) {
  for (const ReadOptions& options : {ReadOptions{}, ReadOptions{.delimiter = ","}}) {
    EXPECT_EQ(write_and_read("t.csv", "id, \"a,\"\n1, 2\n", options), "[id|a,] 1|2");
    EXPECT_EQ(write_and_read("t.csv", "id, \"a\nb\",c\n1,2\n", options, key("id")), "[id|\"a] b\"|c / 1|2");
  }
}

TEST_F(Delimiters, ATieIsResolvedDeterministicallyWithAWarning) {
  EXPECT_EQ(write_and_read("t.csv", "1;1,5\n2;2,5\n"), "1|1,5 / 2|2,5 !--delimiter:1");
  EXPECT_EQ(write_and_read("t.csv", "a;b,1,2\nc;d,3,4\n"), "a;b|1|2 / c;d|3|4 !--delimiter:1");
  EXPECT_EQ(write_and_read("t.txt", "Ann B Lee,5\nBo C Chen,6\n"), "Ann B Lee|5 / Bo C Chen|6 !--delimiter:1");
  EXPECT_EQ(write_and_read("t.csv", "1;1,5\n2;2,5\n", {.delimiter = ";"}), "1|1,5 / 2|2,5");
  EXPECT_EQ(write_and_read("t.csv", "a;b,id\nc;d,3\n", {}, key("id")), "[a;b|id] c;d|3");
}

TEST_F(Delimiters, AListOfNamesIsOneColumn) {
  EXPECT_EQ(write_and_read("t.csv", "full name\nAnn Lee\nBo Chen\n"), "[full name]? Ann Lee / Bo Chen");
  EXPECT_EQ(write_and_read("t.txt", "full name\nAnn Lee\nBo Chen\n", {}, key("full name")),
            "[full name] Ann Lee / Bo Chen");
  EXPECT_EQ(write_and_read("t.txt", "name\nLee, Ann\nChen, Bo\n", {}, key("name")), "[name] Lee, Ann / Chen, Bo");
  EXPECT_EQ(write_and_read("t.txt", "city\nOslo\nNew York\nLima\nRome\n"), "[city]? Oslo / New York / Lima / Rome");
  EXPECT_EQ(write_and_read("t.txt", "city\nNew York\nSan Jose\nLos Angeles\n"),
            "[city]? New York / San Jose / Los Angeles");
}

TEST_F(Delimiters, WhiteSpaceMayBeMixedOrAligned) {
  EXPECT_EQ(write_and_read("t.txt", "Red Star\t\t1\nTea House Ltd\t2\n"), "Red Star|1 / Tea House Ltd|2");
  EXPECT_EQ(write_and_read("t.txt", "Red Star   1\nTea\t2  \n"), "Red Star|1 / Tea|2");
  EXPECT_EQ(write_and_read("t.txt", " 1 ann  89\n10 bo 100\n"), "1|ann|89 / 10|bo|100");
  EXPECT_EQ(write_and_read("t.txt", "1\t\tb\n2\tc\td\n"), "1||b / 2|c|d");
}

TEST_F(Delimiters, TheColumnThatIsNotTheKeyTakesTheRemainingWords) {
  const std::string mills = "name town\nOld Silk Mill 2\nTea 7\nRed Star 1\n";
  EXPECT_EQ(write_and_read("t.txt", mills, {}, key("TOWN")), "[name|town] Old Silk Mill|2 / Tea|7 / Red Star|1");
  EXPECT_EQ(write_and_read("t.txt", mills), "[name|town] Old Silk Mill|2 / Tea|7 / Red Star|1");
  EXPECT_EQ(write_and_read("t.txt", "a one\nb two more\n", {.header = false}, key("1")),
            "a|one / b|two more !--delimiter:1");
}

TEST_F(Delimiters, ASepLineDeclaresIt) {
  EXPECT_EQ(write_and_read("t.csv", "\ufeffsep=:\r\nid:x\r\n1:a,b\r\n"), "[id|x] 1|a,b");
  EXPECT_EQ(write_and_read("t.csv", "\"sep=;\";\nid;x\n1;a\n"), "[id|x] 1|a");
  EXPECT_EQ(open_test_table("t.csv").files[0].lines_before, 2U);
}

TEST_F(Delimiters, QuotesAreTextWhereTheFormatHasNone) {
  EXPECT_EQ(write_and_read("part-r-00000", "1\t\"a\n2\tb\"\n"), "1|\"a / 2|b\"");
  EXPECT_EQ(write_and_read("part-0.tsv", "1\t\"a\"\n2\tb\n"), "1|a / 2|b");
  EXPECT_EQ(write_and_read("t", "1\"a\n2\"b\n", {.delimiter = "\""}), "1|a / 2|b");
}

TEST_F(Delimiters, ASpaceAfterEachIsPartOfIt) {
  EXPECT_EQ(write_and_read("t.csv", "id, x\n1, \"a, b\"\n2,c\n"), "[id|x] 1|a, b / 2|c");
  EXPECT_EQ(write_and_read("t.csv", "id, x,y\n1, a,b\n"), "[id|x|y] 1| a|b");
}

TEST_F(Delimiters, OneMayEndEveryRow) {
  EXPECT_EQ(write_and_read("t.csv", "id;x;\n1;a;\n2;b\n"), "[id|x] 1|a / 2|b");
  EXPECT_EQ(write_and_read("t.csv", "id,x,,,\n1,a,,,\n2,b,,,\n"), "[id|x] 1|a / 2|b");
  EXPECT_EQ(write_and_read("t.csv", "id,x,,\n1,a,,\n2,b,c,\n"), "[id|x|c3] 1|a| / 2|b|c");
  EXPECT_EQ(write_and_read("t.csv", "id,x\n1,a,\n2,b,\n"), "[id|x] 1|a / 2|b !--ragged:2");
  EXPECT_EQ(write_and_read("t.csv", "id,x\n1,a,\n2,b,\n", {.ragged = Ragged::Pad}), "[id|x] 1|a / 2|b");
}

TEST_F(Headers, TheContentDecides) {
  EXPECT_EQ(write_and_read("t.csv", "id,x\n1,a\n"), "[id|x] 1|a");
  EXPECT_EQ(write_and_read("t.csv", "7,x\n1,a\n"), "7|x / 1|a");
  EXPECT_EQ(write_and_read("t.csv", "day,x\n2024-03-01,a\n"), "[day|x] 2024-03-01|a");
  EXPECT_EQ(write_and_read("t.csv", "x,cost\na,$5\nb,n/a\n"), "[x|cost] a|$5 / b|n/a");
  EXPECT_EQ(write_and_read("t.csv", "7,x\n"), "7|x");
  EXPECT_EQ(write_and_read("t.csv", "１．５,x\n2,a\n"), "１．５|x / 2|a");
}

TEST_F(Headers, YearsAndMissingValuesDecideNothing) {
  EXPECT_EQ(write_and_read("t.csv", "land,2023\nPeru,5\n"), "[land|2023]? Peru|5");
  EXPECT_EQ(write_and_read("t.csv", "Chile,NA\nPeru,5\n"), "[Chile|NA]? Peru|5 !--no-header:1");
  EXPECT_ERROR(open_test_table("t.csv", {}, {.keys = {"1"}, .keys_by_position = true}), "2 t.csv: line 1: cannot tell");
}

TEST_F(Headers, ANameThatTheJobUsesMakesOne) {
  EXPECT_EQ(write_and_read("t.csv", "Land,5\nPeru,6\n", {}, key("land")), "[Land|5] Peru|6");
  EXPECT_EQ(write_and_read("t.csv", "a,b\nc,d\n", {}, {.optional_names = {"b", "z"}}), "[a|b] c|d");
  EXPECT_EQ(write_and_read("t.csv", "1,b\n2,d\n", {}, key("c1")), "1|b / 2|d");
}

TEST_F(Headers, NamesAreTrimmedAndMissingOnesNumbered) {
  EXPECT_EQ(write_and_read("t.csv", ", a\u00a0,\"b\n\"\"c\"\"\"\n0,1,2\n"), "[c1|a|b\n\"c\"] 0|1|2");
  EXPECT_EQ(open_test_table("t.csv").files[0].lines_before, 2U);
}

TEST_F(Headers, AFirstRowThatIsOddDoesNotSetTheWidthOfData) {
  EXPECT_EQ(write_and_read("t.csv", "1\n2,b\n3,c\n"), "1| / 2|b / 3|c");
  EXPECT_EQ(write_and_read("t.csv", "P1\nP2,b\nP3,c\n", {.header = false}), "P1| / P2|b / P3|c");
}

TEST_F(Titles, AreSkippedWithAWarning) {
  for (const std::string titles :
       {"Stock list\n", "Stock,,\nMade,2024-03-01,\n,,\n", "# a\n# b\n", ",Stock,\n", "\nStock\n\n"}) {
    const std::string expected = std::string("[id|x|y] 1|a|b !--skip:") + (titles[0] == '\n' ? '2' : '1');
    EXPECT_EQ(write_and_read("t.csv", titles + "id,x,y\n1,a,b\n"), expected) << titles;
    EXPECT_EQ(format_table(open_test_table("t.csv", {}, key("id"))), expected) << titles;
    EXPECT_EQ(format_table(open_test_table("t.csv", open_test_table("t.csv").detected_options)), "[id|x|y] 1|a|b")
        << titles;
  }
}

TEST_F(Titles, StandAboveOtherTablesToo) {
  EXPECT_EQ(write_and_read("t.txt", "Stock list\nid\tx\n1\ta\n"), "[id|x] 1|a !--skip:1");
  EXPECT_EQ(write_and_read("t.csv", "Stock list\n1,a\n2,b\n"), "1|a / 2|b !--skip:1");
  EXPECT_EQ(write_and_read("t.csv", "Stock,\nname,town\nann,Oslo\n"), "[name|town]? ann|Oslo !--skip:1");
  EXPECT_EQ(write_and_read("t.txt", "All the mills\n\nname town\nRed Star 1\n", {}, key("town")),
            "[name|town] Red Star|1 !--skip:1");
}

TEST_F(Titles, AreNeverRowsOfTheTable) {
  EXPECT_EQ(write_and_read("t.csv", "ann,,\nbo,1,x\n", {.header = false}), "ann|| / bo|1|x");
  EXPECT_EQ(write_and_read("t.csv", "id,x,\n1,a,b\n2,c,d\n"), "[id|x|c3] 1|a|b / 2|c|d");
  for (const std::string above : {"a,b,c\n", "5,6\n"}) {
    EXPECT_ERROR(write_and_read("t.csv", above + "id,x,y\n1,a,b\n", {}, key("id")),
                 "2 t.csv: there is no column \"id\"; its columns");
  }
  EXPECT_EQ(write_and_read("t.csv", "id,x\n1,a,b\n2,c,d\n"), "[id|x]");
}

TEST_F(Titles, SkipCountsLinesAsAnEditorDoes) {
  EXPECT_EQ(write_and_read("t.csv", "\"open\r\n\xFF\rid,x\n1,a\n", {.skip = 2}), "[id|x] 1|a");
  EXPECT_EQ(write_and_read("t.csv", make_numbered_rows(50'000), {.skip = 49'999}), "50000|a");
  EXPECT_ERROR(open_test_table("t.csv", {.skip = 50'000}), "1 t.csv: the file is empty after");
}

TEST_F(SniffWarnings, AColumnInSingleQuotes) {
  EXPECT_EQ(write_and_read("t.csv", "id,x\n1,'a'\n2,\n"), "[id|x] 1|'a' / 2| !--quote:2");
  EXPECT_EQ(format_table(open_test_table("t.csv", {.quote = "'"})), "[id|x] 1|a / 2|");
  EXPECT_EQ(write_and_read("t.csv", "id,x\n1,'a'\n2,b\n"), "[id|x] 1|'a' / 2|b");
}

TEST_F(SniffWarnings, ASecondHeaderRow) {
  EXPECT_EQ(write_and_read("t.csv", "x,mass\n,kg\na,1\nb,2\n"), "[x|mass] |kg / a|1 / b|2 !--where:2");
  EXPECT_EQ(write_and_read("t.csv", "x,mass\nc,n/a\na,1\nb,2\n"), "[x|mass] c|n/a / a|1 / b|2");
}

TEST_F(SniffWarnings, AHeaderBelowLinesThatAreAsWideAsTheTable) {
  EXPECT_EQ(write_and_read("t.csv", "Bank,North\nAccount,123\n\nid,sum\na,5\nb,6\n"),
            "[Bank|North] Account|123 / id|sum / a|5 / b|6 !--skip:4");
  EXPECT_EQ(format_table(open_test_table("t.csv", {.skip = 3})), "[id|sum] a|5 / b|6");
  EXPECT_EQ(write_and_read("t.csv", "id,x\nK7,b\n1,a\n\n2,c\n3,d\n"), "[id|x] K7|b / 1|a / 2|c / 3|d");
}

TEST_F(SniffWarnings, ATotalsRowIsFoundAtAnySize) {
  EXPECT_EQ(write_and_read("t.csv", "x,n\na,1\nb,2\nTotal:,3\n"), "[x|n] a|1 / b|2 / Total:|3 !--where:4");
  EXPECT_EQ(format_table(open_test_table("t.csv", {}, {.is_filtered = true})), "[x|n] a|1 / b|2 / Total:|3");
  EXPECT_EQ(write_and_read("t.csv", "x,n\nsum,1\nb,2\nsum,3\n"), "[x|n] sum|1 / b|2 / sum|3");
  write_file("t.csv", "id,x\r\n" + make_numbered_rows(100'000) + "合计,5\r\n\r\n");
  EXPECT_EQ(open_test_table("t.csv").warnings.at(0).line, 100'002U);
}

TEST_F(InputErrors, WhatIsNotATable) {
  EXPECT_ERROR(write_and_read("t.csv", ""), "1 t.csv: the file is empty");
  EXPECT_ERROR(write_and_read("t.csv", "\ufeff \r\n\r\n"), "1 t.csv: the file is empty");
  EXPECT_ERROR(write_and_read("t.csv", "\n\"id,x\n1,a\n"), "1 t.csv: line 2: a quote opens");
  EXPECT_ERROR(write_and_read("t.csv", "id,x\n1,caf\xE9\n"),
               "1 t.csv: line 2: the text is not UTF-8; give its encoding with --encoding");
  EXPECT_ERROR(write_and_read("t.csv", std::string("i\0d\0\n\0", 6)),
               "1 t.csv: line 1: the text is not UTF-8; if it is UTF-16");
  EXPECT_ERROR(write_and_read("t.csv", "PK\x03\x04....."), "1 t.csv: the zip data is truncated");
  EXPECT_ERROR(open_test_table("gone.csv"), "1 gone.csv: no such file");
}

TEST_F(InputErrors, WhatIsPastALimit) {
  std::string header = "a";
  for (std::uint32_t i = 1; i < kMaxColumns; ++i) header += ",a";
  write_file("t.csv", header + '\n');
  EXPECT_EQ(open_test_table("t.csv").columns.size(), kMaxColumns);
  EXPECT_ERROR(write_and_read("t.csv", header + ",a\n"), "1 t.csv: line 1: the row has more than 100,000 columns");
  EXPECT_ERROR(write_and_read("t.csv", std::string(5 << 20, 'a')),
               "1 t.csv: line 1: the row is longer than the limit of 4 MiB");
}

TEST_F(InputErrors, OptionsThatMakeNoDialect) {
  write_file("t.csv", "id,x\n1,a\n");
  EXPECT_ERROR(open_test_table("t.csv", {.delimiter = ""}), "2 --delimiter takes");
  EXPECT_ERROR(open_test_table("t.csv", {.quote = "ab"}), "2 --quote takes");
  EXPECT_ERROR(open_test_table("t.csv", {.delimiter = ";", .escape = ";"}), "2 --escape cannot be");
}

TEST(Columns, AreFoundByNameThenPositionThenWithoutCase) {
  const std::vector<std::string> columns = {"3", "Id", "ID", "Straße"};
  EXPECT_EQ(find_column(columns, true, "3", ""), 0U);
  EXPECT_EQ(find_column(columns, false, "3", ""), 2U);
  EXPECT_EQ(find_column(columns, true, "ID", ""), 2U);
  EXPECT_EQ(find_column(columns, true, "STRASSE", ""), 3U);
  EXPECT_EQ(find_column(columns, true, "0", ""), std::nullopt);
  EXPECT_EQ(find_column(columns, true, "5", ""), std::nullopt);
  EXPECT_ERROR(find_column(columns, true, "id", "t"), "2 t: the name \"id\" is ambiguous");
}

}  // namespace
}  // namespace tenon::test
