// What other programs put into their exports: comments, footers, padding, spare cells and short headers.
#include "tests/io/io_fixture.hpp"

namespace tenon::test {
namespace {

using Comments = IoTest;
using Footers = IoTest;
using Padding = IoTest;
using ShortHeaders = IoTest;
using TablesAboveWiderRows = IoTest;
using Ambiguities = IoTest;
using FileColumn = IoTest;

TEST_F(Comments, AreSkippedAnywhereButInsideAQuotedCell) {
  EXPECT_EQ(write_and_read("t.csv", "#a;b,\"\nid,v\n#,\"\n1,\"x\n#y\"\r#z\n2, #\n#", {.comment = "#"}),
            "[id|v] 1|x\n#y / 2| #");
  EXPECT_EQ(write_and_read("t.tsv", "##a\n#id\tn\n1\t5\n", {.comment = "##"}), "[#id|n] 1|5");
  EXPECT_EQ(write_and_read("t.md", "| id | n |\n|--|--|\n// old\n| //1 | 5 |\n", {.comment = "//"}), "[id|n] //1|5");
}

TEST_F(Comments, MayBeMoreThanTheSniffersSample) {
  std::string comments;
  for (int i = 0; i < 20'000; ++i) comments += "# a, b\r\n";
  EXPECT_EQ(write_and_read("t.csv", comments + "id;n\n1;5\n", {.comment = "#"}), "[id|n] 1|5");
}

TEST_F(Footers, SkipFooterCountsLinesAsAnEditorDoes) {
  for (const std::string footer : {"a\nb\nc\n", "a\r\n\r\n\"c", "\xFF\rb,b,b\r\r"})
    EXPECT_EQ(write_and_read("t.csv", "id,n\n1,5\n" + footer, {.skip_footer = 3}), "[id|n] 1|5") << footer;
  EXPECT_EQ(write_and_read("t.csv", make_numbered_rows(50'000), {.skip_footer = 49'999}), "1|a");
  EXPECT_ERROR(open_test_table("t.csv", {.skip_footer = 50'001}), "1 t.csv: the file is empty after --skip-footer");
}

TEST_F(Footers, OneOfFullWidthGetsAWarningWhoseOptionWorks) {
  for (const int row_count : {3, 30'000}) {
    write_file("t.csv", "id,x\n" + make_numbered_rows(row_count) + "Source: bank,\n\nAll rights reserved,\n\n");
    const Message warning = open_test_table("t.csv").warnings.at(0);
    EXPECT_EQ(warning.line, static_cast<std::uint64_t>(row_count) + 2);
    EXPECT_TRUE(warning.text().contains("--skip-footer 4 ")) << warning.text();
    EXPECT_TRUE(open_test_table("t.csv", {.skip_footer = 4}).warnings.empty());
  }
  for (const std::string footer : {"2 records,,", "Page 1 of 1,,", ",,checked"})
    EXPECT_TRUE(write_and_read("t.csv", "name,n,x\nAnn,1,\nBo,2,\n" + footer).ends_with("!--skip-footer:4")) << footer;
  EXPECT_EQ(write_and_read("t.csv", "name,n\nAnn,1\nBo,2\nCy,\n"), "[name|n] Ann|1 / Bo|2 / Cy|");
}

TEST_F(Padding, ASpaceAfterTheDelimiterIsKeptWithoutAHeaderUnlessAllRowsHaveIt) {
  EXPECT_EQ(write_and_read("t.csv", "1, a\n2,b\n3, c\n"), "1| a / 2|b / 3| c");
  EXPECT_EQ(write_and_read("t.tsv", "1\t a\n2\t b\n"), "1| a / 2| b");
  EXPECT_EQ(write_and_read("t.csv", "1; a\n2; \"b;c\"\n"), "1|a / 2|b;c");
}

TEST_F(Padding, TheSameEmptyCellsOnEveryRowButAFooterAreDropped) {
  EXPECT_EQ(write_and_read("t.csv", "id;n\n1;5;;\n2;7;;\n3;9\n"), "[id|n] 1|5 / 2|7 / 3|9 !--ragged:2");
  for (const char* rows : {"1,5,\n2,7\n", "1,5\n2,7,\n3,9\n", "1,5,\n2,7,\n3,9\n4,9\n"}) {
    write_file("t.csv", std::string("id,n\n") + rows);
    EXPECT_EQ(open_test_table("t.csv").files[0].trailing_field_count, 0U) << rows;
  }
}

TEST_F(ShortHeaders, OfRGetANameForTheRowNames) {
  for (const char* text : {"\"a\",\"b\"\n\"g1\",5,6\n\"g2\",7,8\n", "\"a\" \"b\"\n\"g1\" 5 6\n\"g2\" 7 8\n",
                           "a\tb\ng1\t5\t6\ng2\t7\t8\n"}) {
    EXPECT_EQ(write_and_read("t.txt", text), "[c1|a|b] g1|5|6 / g2|7|8 !:1") << text;
    EXPECT_EQ(format_table(open_test_table("t.txt", {}, {.keys = {"b"}})), "[c1|a|b] g1|5|6 / g2|7|8 !:1") << text;
  }
  EXPECT_EQ(write_and_read("t.csv", "\"x\"\n\"1\",5\n\"2\",7\n"), "[c1|x] 1|5 / 2|7 !:1");
}

TEST_F(ShortHeaders, OfOtherKindsLeaveTheRowsTooLong) {
  for (const char* text : {"a,b\ng1,5,6\ng2,7,8\n", "\"a\",\"b\"\ng1,5,6\ng1,7,8\n", "\"a\",\"b\"\ng1,5,6\n"})
    EXPECT_EQ(write_and_read("t.csv", text, {}, {.keys = {"a"}}), "[a|b]") << text;
}

TEST_F(TablesAboveWiderRows, AreReadOrRefusedAndNeverSkipped) {
  EXPECT_EQ(write_and_read("t.csv", "x,n,,\na,1,,\nb,2,,\n,,by,Ann\n", {.skip_footer = 0}),
            "[x|n|c3|c4] a|1|| / b|2|| / ||by|Ann");
  for (const std::string above : {"x,n,\na,1,\nb,2,\n", "Ann\nBo\nCy\n"}) {
    EXPECT_ERROR(write_and_read("t.csv", above + "\nid,v,w\n1,a,b\n2,c,d\n3,e,f\n4,g,h\n"),
                 "1 t.csv: line 1: lines 1 to 3 could be");
    EXPECT_EQ(open_test_table("t.csv", {.skip = 4}).columns.at(0), "id");
    EXPECT_EQ(open_test_table("t.csv", {}, {.keys = {"id"}}).files[0].lines_above.title, 3U);
  }
  EXPECT_EQ(write_and_read("t.csv", "# a\n# b\n# c\nid,n\n1,5\n"), "[id|n] 1|5 !--skip:1");
}

TEST_F(Ambiguities, AFirstRowThatResemblesTheOthers) {
  for (const std::string first_row : {"A1,#DIV/0!", "A1,unknown", "A1,<5", "A1,n"})
    EXPECT_TRUE(write_and_read("t.csv", first_row + "\nA2,5\nA3,6\n").ends_with("!--no-header:1")) << first_row;
  EXPECT_EQ(write_and_read("t.csv", "x,1,2,3\na,5,9,2\n"), "x|1|2|3 / a|5|9|2 !--header:1");
  EXPECT_EQ(write_and_read("t.csv", "x,1st,2nd\na,5,6\n"), "[x|1st|2nd] a|5|6");
  EXPECT_EQ(write_and_read("t.csv", "A1,n\nA2,5\n", {.header = true}), "[A1|n] A2|5");
}

TEST_F(Ambiguities, OneColumnThatAnotherDelimiterWouldSplit) {
  for (const std::string delimiter : {"#", ":", "::", "   ", " "}) {
    write_file("t.csv", std::string("id").append(delimiter).append("n\na").append(delimiter).append("5\n"));
    EXPECT_EQ(open_test_table("t.csv").warnings.at(0).option, "--delimiter") << delimiter;
    EXPECT_ERROR(open_test_table("t.csv", {}, {.keys = {"id"}}), "2 t.csv: line 1: the file is read as one column");
  }
  EXPECT_EQ(write_and_read("t.csv", "09:30\n10:00\n", {.header = false}), "09:30 / 10:00");
  EXPECT_EQ(write_and_read("t.csv", "http://a\nhttp://b\n", {.header = false}), "http://a / http://b");
}

TEST_F(Ambiguities, WordsThatWereSplitOnSpaces) {
  EXPECT_EQ(write_and_read("t.txt", "Ann Lee\nBo Chen\n", {.header = false}), "Ann|Lee / Bo|Chen !--delimiter:1");
  EXPECT_EQ(format_table(open_test_table("t.txt", {.delimiter = "tab", .header = false})), "Ann Lee / Bo Chen");
}

TEST_F(FileColumn, HoldsEachRowsPathAndNeedsANewName) {
  write_files({{"t/y=1/a.csv", "id\n1\n"}, {"t/y=2/b.csv", "id\n2\n"}});
  EXPECT_EQ(format_table(open_test_table("t", {.file_column = "file"}, {.keys = {"file"}})),
            "[id|y|file] 1|1|t/y=1/a.csv / 2|2|t/y=2/b.csv");
  EXPECT_ERROR(open_test_table("t", {.file_column = "id"}), "2 t: --file-column needs a new name");
}

TEST(Errors, ANulByteDoesNotEndTheText) {
  EXPECT_STREQ(Error(Status::Failed, Message("{} is wrong", std::string("a\0b", 3))).what(), "a\\x00b is wrong");
}

}  // namespace
}  // namespace tenon::test
