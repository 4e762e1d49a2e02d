// How the column names in a job may and may not influence header and dialect detection.
#include "tests/engine/engine_fixture.hpp"

namespace tenon::test {
namespace {

TEST_P(BackendTest, AssumedHeaderProducesAWarningIfItIsNotWritten) {
  write_files({{"years.csv", "oak,1999\nelm,250\nash,3\n"}, {"words.csv", "oak,tall\nelm,wide\n"}});
  EXPECT_TRUE(warns_with("group --sum 2 years.csv", {"years.csv", "--no-header"}));
  EXPECT_TRUE(warns_with("union words.csv --select shape=2", {"words.csv", "--no-header"}));
  EXPECT_EQ(get_output("group --sum 2 --no-header years.csv"), "2252\n");
}

TEST_P(BackendTest, ColumnNameOfOneInputDoesNotImplyAHeaderInAnother) {
  write_files({{"named.csv", "id,a\n1,x\n2,y\n"}, {"bare.csv", "1,a,7\n2,b,8\n"}});
  EXPECT_EQ(get_output("join --on 1 named.csv bare.csv --sort a"), "id,a,c2,c3\n1,x,a,7\n2,y,b,8\n");
  EXPECT_EQ(get_output("join --on 1 named.csv bare.csv --where a=x"), "id,a,c2,c3\n1,x,a,7\n");
}

TEST_P(BackendTest, TitleMatchingAColumnNameIgnoringCaseIsSkipped) {
  write_file("a.csv", "Sales,\nregion,sales\nN,1\nS,3\n");
  EXPECT_EQ(get_output("union a.csv --select sales"), "sales\n1\n3\n");
  EXPECT_EQ(get_output("group --on region --sum sales a.csv"), "region,sum_sales\nN,1\nS,3\n");
}

TEST_P(BackendTest, SelectedGroupColumnImpliesAHeader) {
  write_file("t.csv", "tree,shape\noak,tall\n");
  EXPECT_EQ(get_output("group --on 1 --count t.csv --select t.tree"), "tree\noak\n");
}

TEST_P(BackendTest, InputPositionTakesPrecedenceOverANumericName) {
  write_files({{"2.csv", "id,v\n1,first\n"}, {"1.csv", "id,v\n1,second\n"}});
  EXPECT_EQ(get_output("join --on id 2.csv 1.csv --select 1.v"), "v\nfirst\n");
}

TEST_P(BackendTest, SortUsesTheInputsDateFormat) {
  write_file("a.csv", "id,day\n1,02.01.2024\n2,01.02.2024\n3,15.12.2023\n");
  EXPECT_EQ(get_output("union a.csv --sort day --dates dmy --select id"), "id\n3\n1\n2\n");
}

TEST_P(BackendTest, DurationToleranceOnPlainNumbersProducesAWarning) {
  write_files({{"a.csv", "k,t\na,20240301\n"}, {"b.csv", "k,t\na,20230101\n"}});
  EXPECT_TRUE(warns_with("join --on k --asof t a.csv b.csv --tolerance 1d", {"--tolerance", "seconds"}));
}

TEST_P(BackendTest, UnclosedQuoteInTheHeaderIsAnError) {
  write_file("a.csv", "id,\"v\n1,say \"when\n2,x\n");
  EXPECT_TRUE(fails_with("union a.csv -d ,", 1, {"line 1", "--quote"}));
}

TEST_P(BackendTest, RowsThatMayBeTotalsAreKeptWithAWarning) {
  write_files({{"sum.csv", "id,n\n1,3\n2,4\n,7\n"}, {"firms.csv", "firm,n\nTotal,3\nNorth,4\nSouth,9\n"}});
  EXPECT_TRUE(warns_with("group --sum n sum.csv", {"line 4", "totals"}));
  EXPECT_EQ(get_output("group --sum n firms.csv"), "sum_n\n16\n");
  EXPECT_TRUE(warns_with("group --sum n firms.csv", {"line 2", "labelled as a total"}));
}

TEST_P(BackendTest, WarningsApplyOnlyToObservedConditions) {
  write_files({{"a.csv", "id,v\n1,x\n2,y\n"}, {"b.csv", "id,w\n1,p\n"}, {"c.csv", "id,v\n1,\"a \\\"b\\\", c\"\n"}});
  EXPECT_TRUE(run_command("join --anti --on id --on id a.csv b.csv b.csv").report.warnings.empty());
  EXPECT_TRUE(run_command("union a.csv b.csv --select id").report.warnings.empty());
  EXPECT_TRUE(warns_with("join --on id a.csv b.csv --where v=Z", {"a.csv", "--where"}));
  EXPECT_TRUE(fails_with("union c.csv", 1, {"line 2", "--escape"}));
}

}  // namespace
}  // namespace tenon::test
