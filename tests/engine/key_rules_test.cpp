// The comparison of keys, and its use by --where, --diff, match suggestions and the steps of a chain.
#include "tests/engine/engine_fixture.hpp"

namespace tenon::test {
namespace {

TEST_P(BackendTest, PaddingAndConstantFormulasAreNotPartOfKeysOrNames) {
  write_files({{"a.csv", "\u200Bid,=\"x\"\n\u202D103\u202C,a\n\"104\n\",b\n=\"007\",c\n\"=\"\"ab\"\"\",d\n"},
               {"b.csv", "id,y\n103,p\n104,q\n007,r\nab,s\n"}});
  EXPECT_EQ(get_output("join --on id a.csv b.csv --select x,y --order input"), "x,y\na,p\nb,q\nc,r\nd,s\n");
  EXPECT_EQ(get_output("union a.csv --where id=007"), "id,x\n\"=\"\"007\"\"\",c\n");
}

TEST_P(BackendTest, AccentsAndPunctuationAreSuggestedAndIgnored) {
  write_files({{"a.csv", "k,n\nŁódź,1\n'0012,2\ntxn100667,3\n-5,4\n"},
               {"b.csv", "k,v\nLodz,10\n0012,20\nTXN-100667,30\n5,40\n"}});
  const std::string join = "join --on k a.csv b.csv --order input --select n,v ";
  EXPECT_TRUE(warns_with(join, {"1 more row would match with --ignore-accents"}));
  EXPECT_TRUE(warns_with(join, {"1 more row would match with --ignore-punctuation"}));
  EXPECT_TRUE(warns_with(join, {"2 more rows would match with --ignore-case --ignore-punctuation"}));
  EXPECT_EQ(get_output(join + "--ignore-accents"), "n,v\n1,10\n");
  EXPECT_EQ(get_output(join + "--ignore-punctuation -i"), "n,v\n2,20\n3,30\n");
}

TEST_P(BackendTest, IgnorePunctuationIsNotSuggestedWhereTheSeparatorPositionMatters) {
  write_file("a.csv", "k,n\n10.1.11.1,1\n10.11.1.1,2\n");
  EXPECT_EQ(run_command("group --on k --count a.csv").format_warnings(), "");
}

TEST_P(BackendTest, WhereComparesAsKeys) {
  write_file("a.csv", "id,v\n1,CAFE\u0301\n2,café\n3,0.00\n4,NA\n5,\\N\n6,31.1.2024\n7,cafe\u0301\n");
  const auto get_ids = [&](const std::string& options) { return get_output("union a.csv --select id " + options); };
  EXPECT_EQ(get_ids("--where v=café"), "id\n2\n7\n");
  EXPECT_EQ(get_ids("--where v=café -i"), "id\n1\n2\n7\n");
  EXPECT_EQ(get_ids("--where v!=cafe -i --ignore-accents"), "id\n3\n4\n5\n6\n");
  EXPECT_EQ(get_ids("--where v=0"), "id\n");
  EXPECT_EQ(get_ids("--where v=0 --numeric"), "id\n3\n");
  EXPECT_EQ(get_ids("--where v=2024-01-31 --dates dmy"), "id\n6\n");
  EXPECT_EQ(get_ids("--where v="), "id\n5\n");
  EXPECT_EQ(get_ids("--where v=NA --null NA"), "id\n4\n5\n");
}

TEST_P(BackendTest, EqualityConditionsOnOneColumnMeanAnyOfThem) {
  write_file("a.csv", "id,origin,n\n1,JFK,1\n2,LGA,2\n3,EWR,1\n4,LGA,1\n");
  EXPECT_EQ(get_output("union a.csv --select id --where origin=JFK --where 1:2=LGA --where n=1"), "id\n1\n4\n");
  EXPECT_EQ(get_output("union a.csv --select id --where origin!=JFK --where origin!=LGA"), "id\n3\n");
  EXPECT_EQ(get_output("group a.csv --sum n --where origin=JFK --where origin=LGA"), "sum_n\n4\n");
}

TEST_P(BackendTest, ConditionOnAColumnOfSeveralJoinInputsMustNameItsInput) {
  write_files({{"a.csv", "tail,year\nA,2013\nB,2013\n"}, {"b.csv", "tail,year\nA,1999\nB,2013\n"}});
  const std::string join = "join --on tail a.csv b.csv --select tail ";
  EXPECT_TRUE(fails_with(join + "--where year=2013", 2, {"year", "a:year=2013", "*:year=2013"}));
  EXPECT_EQ(get_output(join + "--where a:year=2013"), "tail\nA\nB\n");
  EXPECT_EQ(get_output(join + "--where *:year=2013"), "tail\nB\n");
  EXPECT_EQ(get_output(join + "--where tail=A"), "tail\nA\n");
  EXPECT_EQ(get_output(join + "--diff --where year=2013"), "tail\nA\n");
  EXPECT_EQ(get_output("union a.csv b.csv --where year=1999"), "tail,year\nA,1999\n");
}

TEST_P(BackendTest, DiffAppliesKeyOptionsToComparedFields) {
  write_files({{"a.csv", "id,v\n1,1.0\n2,É\n3,NA\n4,31.1.2024\n5,x-y\n"},
               {"b.csv", "id,v\n1,1\n2,é\n3,\n4,2024-01-31\n5,xy\n"}});
  const std::string diff = "join --diff --on id a.csv b.csv --select id ";
  EXPECT_EQ(get_output(diff), "id\n1\n2\n3\n4\n5\n");
  EXPECT_EQ(get_output(diff + "--numeric"), "id\n2\n3\n4\n5\n");
  EXPECT_EQ(get_output(diff + "-i --ignore-punctuation"), "id\n1\n3\n4\n5\n");
  EXPECT_EQ(get_output(diff + "--null NA"), "id\n1\n2\n4\n5\n");
  EXPECT_EQ(get_output(diff + "--dates dmy"), "id\n1\n2\n3\n5\n");
}

TEST_P(BackendTest, DiffSkipsIgnoredColumnsAndThoseOfOneVersion) {
  write_files({{"a.csv", "id,v,seen,gone\n1,7,mon,g\n2,7,mon,g\n,7,mon,g\n"},
               {"b.csv", "id,v,seen,extra\n1,7,tue,z\n2,8,tue,z\n,7,tue,z\n"}});
  const std::string diff = "join --diff --on id a.csv b.csv --ignore-columns ";
  EXPECT_EQ(get_output(diff + "seen"), "id,v,seen,gone,extra,_change,_columns\n2,8,tue,g,z,changed,v\n");
  EXPECT_TRUE(warns_with(diff + "seen", {"a.csv", "gone", "not compared"}));
  EXPECT_TRUE(warns_with(diff + "seen", {"b.csv", "extra", "not compared"}));
  EXPECT_EQ(run_command(diff + "seen,gone,extra").format_warnings(), "");
  EXPECT_TRUE(fails_with(diff + "sen", 2, {"sen", "seen"}));
}

const FileContents kChainFiles = {
    {"c.csv", "c,c_key\nx,1\ny,2\nz,9\n"}, {"n.csv", "n_key,name\n1,N\n2,M\n"}, {"s.csv", "s,s_key\np,1\nq,9\n"}};

TEST_P(BackendTest, ChainNamesAnEarlierKeyAndHasAKindPerStep) {
  write_files(kChainFiles);
  const std::string chain = "join --on c_key=n_key --on n_key=s_key c.csv n.csv s.csv ";
  EXPECT_EQ(get_output(chain + "--left=3"), "c,c_key,name,s\nx,1,N,p\ny,2,M,\n");
  EXPECT_EQ(get_output(chain + "--left --inner=s"), "c,c_key,name,s\nx,1,N,p\n");
  EXPECT_EQ(get_output(chain + "--anti=3"), "c,c_key,name\ny,2,M\n");
  EXPECT_EQ(get_output("join --on c_key=n_key --on c_key=s_key c.csv n.csv s.csv --anti=2"), "c,c_key,s\nz,9,q\n");
}

TEST_P(BackendTest, ReportCountsUnmatchedRowsPerStep) {
  write_files(kChainFiles);
  const Report report = run_command("join --on c_key=n_key --on c_key=s_key c.csv n.csv s.csv --left=3").report;
  EXPECT_EQ(report.steps, (std::vector<JoinStepReport>{{"n", "inner", 3, 1}, {"s", "left", 2, 1}}));
}

}  // namespace
}  // namespace tenon::test
