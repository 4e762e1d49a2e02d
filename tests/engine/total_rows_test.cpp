// Rows that hold the total of other rows.
#include "tests/engine/engine_fixture.hpp"

namespace tenon::test {
namespace {

TEST_P(BackendTest, TotalRowsAreRejectedInFileOrderWithOtherRows) {
  write_file("a.csv", "r,i,n\nN,a,5\nN,b,7\r\nN Total,,12\r\nS,a,1\nS,b,2,x\nS Total,,3\n\nGrand Total,,15");
  const RunResult result = run_command("group --on r --sum n --list-distinct i a.csv --ragged skip --rejects bad.csv");
  EXPECT_EQ(result.get_output(), "r,sum_n,list_distinct_i\nN,12,a;b\nS,1,a\n");
  EXPECT_EQ(result.format_counts(), "a: 7 rows, 3 matched, 4 rejected\n");
  EXPECT_EQ(result.report.inputs.at(0).blank_lines, 1U);
  EXPECT_EQ(result.files.at("bad.csv"),
            "file,line,reason,text\na.csv,4,total of other rows,\"N Total,,12\"\n"
            "a.csv,6,4 cells instead of 3,\"S,b,2,x\"\na.csv,7,total of other rows,\"S Total,,3\"\n"
            "a.csv,9,total of other rows,\"Grand Total,,15\"\n");
}

/// The sum of column n of "r,n" and `rows`, and then the line of each warning.
std::string sum_with_warning_lines(const std::string& rows, const std::string& options = "") {
  write_file("a.csv", "r,n\n" + rows);
  const RunResult result = run_once(parse_job("group --sum n --out-header no a.csv " + options), {Device::Cpu});
  std::string text = result.get_output();
  text.pop_back();
  for (const Message& warning : result.report.warnings) text += " !" + std::to_string(warning.line);
  return text;
}

TEST(TotalRows, AreFoundByLabelsOfManyLanguages) {
  const TempDirectory temp_directory;
  for_each_instruction_set([] {
    for (const std::string label :
         {"Total", "TOTALS:", "Sub-total",      "** Total (EUR) **", "Total for a", "Total général", "Sous-total",
          "Sum",   "Summe",   "Gesamtergebnis", "Nord Ergebnis",     "Totaal",      "GRAND_TOTAL",   "Sum of n",
          "計",    "Suma",    "Razem",          "Genel Toplam",      "Yhteensä",    "Összesen",      "Итого",
          "ВСЕГО", "合计",    "合　计：",       "华北 汇总",         "小計",        "합계"}) {
      EXPECT_EQ(sum_with_warning_lines("a,5\nb,7\n" + label + ",12\n"), "12 !4") << label;
    }
  });
}

TEST(TotalRows, MayPrecedeTheirRowsAndBeNested) {
  const TempDirectory temp_directory;
  EXPECT_EQ(sum_with_warning_lines("Total,15\nN Total,12\na,5\nb,7\nS Total,3\nc,3\n"), "15 !2");
  const std::string region = "a,1\nb,2\nSubtotal,3\nc,4\nd,5\nSubtotal,9\nRegion Total,12\n";
  EXPECT_EQ(sum_with_warning_lines(region + region + "Grand Total,24\n"), "24 !4");
  EXPECT_EQ(sum_with_warning_lines("a,5\nTotal,12\nb,7\n"), "12 !3");
  EXPECT_EQ(sum_with_warning_lines("E,4\nN,5\nN,7\nN Total,12\n"), "16 !5");
  EXPECT_EQ(sum_with_warning_lines("x,4\nCosts,\na,5\nb,7\nTotal costs,12\n"), "16 !6");
}

TEST(TotalRows, OneRowIsEnoughWhereTheLabelNamesAGroup) {
  const TempDirectory temp_directory;
  EXPECT_EQ(sum_with_warning_lines("E,4\nN,5\nN Total,5\n"), "9 !4");
  EXPECT_EQ(sum_with_warning_lines("a,5\nb,7\nTotal North,12\nc,3\nTotal South,3\n"), "15 !4");
  EXPECT_EQ(sum_with_warning_lines("a,5\nb,\nTotal,5\n"), "5 !4");
  EXPECT_EQ(sum_with_warning_lines("a,4\nb,5\nColgate Total,5\n"), "14 !4");
  write_file("b.csv", "r,i,n\nN,a,5\nN,b,7\nN,Subtotal,12\nS,a,3\nS,Subtotal,3\n");
  EXPECT_EQ(run_once(parse_job("group --sum n b.csv"), {Device::Cpu}).get_output(), "sum_n\n15\n");
}

TEST(TotalRows, MayDifferFromTheSumByRoundingOnly) {
  const TempDirectory temp_directory;
  EXPECT_EQ(sum_with_warning_lines("a,0.33\nb,0.33\nc,0.33\nTotal,1.00\n"), "0.99 !5");
  EXPECT_EQ(sum_with_warning_lines("a,10.4\nb,10.4\nTotal,21\n"), "20.8 !4");
  EXPECT_EQ(sum_with_warning_lines("a,5\nb,7\nTotal,13\n"), "25 !4");
  EXPECT_EQ(sum_with_warning_lines("a,5.00\nb,7.00\nTotal,12.10\n"), "24.10 !4");
}

TEST(TotalRows, NamesThatResembleLabelsAreData) {
  const TempDirectory temp_directory;
  EXPECT_EQ(sum_with_warning_lines("a,5\nTotal,5\n"), "10 !3");
  EXPECT_EQ(sum_with_warning_lines("a,5\nTotal Recall,5\nTotalEnergies,5\nDim Sum,15\n"), "30");
  EXPECT_EQ(sum_with_warning_lines("a,5\nTotal,9\nb,1\nGrand Total,15\n"), "15 !5 !3");
  std::string rows = "a,4\nb,5\nTotal,9\n";
  for (int i = 0; i < 9; ++i) rows += "a,1\nb,1\nTotal,7\n";
  EXPECT_EQ(sum_with_warning_lines(rows), "99 !4");
}

TEST(TotalRows, ExplicitOptionsOverrideDetection) {
  const TempDirectory temp_directory;
  const std::string rows = "a,5\nb,7\nTotal,12\n";
  EXPECT_EQ(sum_with_warning_lines(rows, "--total-rows keep"), "24 !4");
  EXPECT_EQ(sum_with_warning_lines(rows, "--where r!=Total"), "12");
  EXPECT_EQ(sum_with_warning_lines(rows, "--where r=Total"), "12");
}

TEST(TotalRows, OneInTheMiddleOfAnInputAbove64MiBIsRejected) {
  const TempDirectory temp_directory;
  const std::string rows = make_csv_lines("", 35'000, [](int /*i*/) { return "North,1," + std::string(1000, 'x'); });
  write_file("a.csv", "region,n,note" + rows + "North Total,35000,\n" + rows.substr(1));
  const RunResult result = run_once(parse_job("group --sum n a.csv"), {Device::Cpu});
  EXPECT_EQ(result.get_output(), "sum_n\n70000\n");
  EXPECT_EQ(result.report.inputs.at(0).rejected, 1U);
}

TEST(TotalRows, OneInTheMiddleOfALargeFileIsFound) {
  const TempDirectory temp_directory;
  std::string half;
  for (int i = 0; i < 100'000; ++i) half += "\"a\r\n\",3\r\n";
  EXPECT_EQ(sum_with_warning_lines(half + "Subtotal,300000\n" + half + "b,1\n"), "600001 !200002");
}

}  // namespace
}  // namespace tenon::test
