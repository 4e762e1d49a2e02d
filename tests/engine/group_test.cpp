// Aggregation and union.
#include "tests/engine/engine_fixture.hpp"

namespace tenon::test {
namespace {

TEST_P(BackendTest, EveryAggregateIgnoresNulls) {
  write_file("a.csv", "k,v\nx,\nx,2.50\ny,\\N\nx,-1\nx,10\nx,-1\nx,\n");
  EXPECT_EQ(get_output("group --on k --count --sum v --mean v --min v --max v a.csv"),
            "k,count,sum_v,mean_v,min_v,max_v\nx,6,10.50,2.625,-1,10\ny,1,,,,\n");
  EXPECT_EQ(get_output("group --on k --first v --last v --list v --list-distinct some=v --count-distinct v a.csv"),
            "k,first_v,last_v,list_v,some,count_distinct_v\nx,2.50,-1,2.50;-1;10;-1,2.50;-1;10,3\ny,,,,,0\n");
}

TEST_P(BackendTest, EachInputIsAggregatedSeparately) {
  write_files({{"a.csv", "k,v\n1,1\n1,2\n2,3\n"}, {"b.csv", "k,v\n1,10\n1,20\n3,30\n"}});
  const std::string group = "group --on k a.csv b.csv --sum v ";
  const RunResult result = run_command(group + "--fill 0");
  EXPECT_EQ(result.get_output(), "k,a,b\n1,3,30\n2,3,0\n3,0,30\n");
  EXPECT_EQ(result.format_counts(), "a: 3 rows, 2 matched, 1 unmatched\nb: 3 rows, 2 matched, 1 unmatched\n");
  EXPECT_EQ(get_output(group + "--left"), "k,a,b\n1,3,30\n2,3,\n");
  EXPECT_EQ(get_output(group + "--inner --count=2"), "k,a_sum_v,b_sum_v,b_count\n1,3,30,2\n");
}

TEST_P(BackendTest, NullKeyFormsAGroup) {
  write_file("a.csv", "k,j,v\n,1,1\nx,,2\n,1,4\nx,,8\n,2,16\n");
  const RunResult result = run_command("group --on k,j --sum v a.csv");
  EXPECT_EQ(result.get_output(), "k,j,sum_v\nx,,10\n,1,5\n,2,16\n");
  EXPECT_EQ(result.format_counts(), "a: 5 rows, 5 matched\n");
}

TEST_P(BackendTest, GlobalAggregateOfEmptyInputHasOneRow) {
  write_files({{"a.csv", "k,v\nx,1\ny,2\n"}, {"none.csv", "k,v\n"}});
  EXPECT_EQ(get_output("group --sum v --count a.csv"), "sum_v,count\n3,2\n");
  EXPECT_EQ(get_output("group --sum v --count none.csv"), "sum_v,count\n,0\n");
  EXPECT_EQ(get_output("group --sum v --count none.csv --fill -"), "sum_v,count\n-,0\n");
  EXPECT_EQ(get_output("group --on k --count none.csv"), "k,count\n");
}

TEST_P(BackendTest, MinAndMaxAcceptTimesAndPreserveTheirText) {
  write_file("a.csv", "k,t\n1,2024-06-01T23:00-05:00\n1,2024-06-02\n1,2024-06-02 01:00\n");
  EXPECT_EQ(get_output("group --min t --max t a.csv"), "min_t,max_t\n2024-06-02,2024-06-01T23:00-05:00\n");
}

TEST_P(BackendTest, ASumHas76Digits) {
  const std::string max_value(76, '9');
  write_files({{"a.csv", "k,v\nx," + max_value + "\ny,1\n"}, {"b.csv", "k,v\nx,1" + max_value + "\n"}});
  EXPECT_EQ(get_output("group --on k --sum v a.csv"), "k,sum_v\nx," + max_value + "\ny,1\n");
  EXPECT_TRUE(fails_with("group --sum v a.csv", 1, {"sum_v", "row 1", "more than 76 digits"}));
  EXPECT_TRUE(fails_with("group --sum v b.csv", 1, {"76", "line 2"}));
}

TEST_P(BackendTest, SumOverflowIsIndependentOfPartitioning) {
  const auto make_alternating_rows = [](int rows, const std::string& size) {
    return make_csv_lines("k,v", rows, [&](int i) { return (i % 2 == 0 ? "x," : "x,-") + size; }) + "x,7\n";
  };
  const std::string large = "1" + std::string(73, '0');
  write_files({{"most.csv", make_alternating_rows(1998, large)}, {"more.csv", make_alternating_rows(2000, large)}});
  EXPECT_EQ(get_output("group --on k --sum v --mean v most.csv"), "k,sum_v,mean_v\nx,7,0.003502\n");
  EXPECT_TRUE(fails_with("group --on k --sum v more.csv", 1, {"sum_v", "76 digits"}));
  EXPECT_TRUE(fails_with("group --count --mean v more.csv --sort count", 1, {"mean_v", "76 digits"}));
}

TEST_P(BackendTest, InvalidNumberErrorSuggestsAnOption) {
  write_files({{"word.csv", "k,v\n1,2\n1,absent\n"},
               {"groups.csv", "k,v\n1,2\n1,1_000_000.5\n"},
               {"comma.csv", "k;v\n1;2.5\n1;0,25\n"},
               {"unit.csv", "k,v\n1,12 kg\n"}});
  EXPECT_TRUE(fails_with("group --sum v word.csv", 1, {"word.csv", "line 3", "absent", "--null"}));
  EXPECT_TRUE(fails_with("group --sum v groups.csv", 1, {"1_000_000.5", "--thousands '_'"}));
  EXPECT_TRUE(fails_with("group --sum v comma.csv", 1, {"0,25", "--decimal-comma"}));
  EXPECT_TRUE(fails_with("group --sum v unit.csv", 1, {"12 kg", "--invalid skip"}));
  EXPECT_EQ(get_output("group --sum v word.csv groups.csv --null 1:absent --thousands 2:_"),
            "word,groups\n2,1000002.5\n");
}

TEST_P(BackendTest, AggregatesAcrossChunksAreExact) {
  write_file("a.csv",
             make_csv_lines("k,v", 1200, [](int i) { return std::to_string(i % 3) + (i == 700 ? ",0.001" : ",0.1"); }));
  EXPECT_EQ(get_output("group --on k --sum v --count --min v a.csv"),
            "k,sum_v,count,min_v\n0,40.0,400,0.1\n1,39.901,400,0.001\n2,40.0,400,0.1\n");
}

TEST_P(BackendTest, UnionAlignsColumnsByNameIgnoringCase) {
  write_files({{"a.csv", "id,town\n2,Bergen\n"}, {"b.tsv", "size\tID\n9\t1\n"}});
  EXPECT_EQ(get_output("union a.csv b.tsv --fill - --indicator"), "id,town,size,_source\n2,Bergen,-,a\n1,-,9,b\n");
  EXPECT_EQ(get_output("union --on id a.csv b.tsv"), "id,town,size\n1,,9\n2,Bergen,\n");
  EXPECT_TRUE(warns_with("union a.csv b.tsv", {"town"}));
}

TEST_P(BackendTest, UnionWithoutHeadersAlignsByPosition) {
  write_files({{"a.csv", "p,q\nr,s\n"}, {"b.csv", "t,u\nv,w\n"}});
  EXPECT_TRUE(fails_with("union a.csv b.csv", 2, {"--no-header"}));
  EXPECT_EQ(get_output("union --no-header a.csv b.csv"), "p,q\nr,s\nt,u\nv,w\n");
}

TEST_P(BackendTest, DistinctKeepsTheFirstOfEqualRows) {
  write_files({{"a.csv", "id,v\n2,x\n1,y\n2,x\n"}, {"b.csv", "v;id\n\"y\";1\nz;2\nx ;2\n"}});
  const RunResult result = run_command("union --distinct a.csv b.csv");
  EXPECT_EQ(result.get_output(), "id,v\n2,x\n1,y\n2,z\n2,x \n");
  EXPECT_EQ(result.format_counts(), "a: 3 rows, 3 matched\nb: 3 rows, 3 matched\n");
  EXPECT_EQ(get_output("union --distinct a.csv b.csv --select id"), "id\n2\n1\n");
  EXPECT_EQ(get_output("union --distinct --on id a.csv b.csv"), "id,v\n1,y\n2,x\n");
}

}  // namespace
}  // namespace tenon::test
