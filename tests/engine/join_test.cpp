// Joins: kinds, keys, order, chains, as-of and diff.
#include "tests/engine/engine_fixture.hpp"

namespace tenon::test {
namespace {

const FileContents kPets = {{"a.csv", "id,pet\n3,cat\n1,dog\n,eel\n3,fox\n"},
                            {"b.csv", "id,toy\n4,ball\n3,rope\n,bell\n"}};

TEST_P(BackendTest, EachJoinTypeReturnsItsRows) {
  write_files(kPets);
  EXPECT_EQ(get_output("join --on id a.csv b.csv"), "id,pet,toy\n3,cat,rope\n3,fox,rope\n");
  EXPECT_EQ(get_output("join --left --on id a.csv b.csv"), "id,pet,toy\n1,dog,\n3,cat,rope\n3,fox,rope\n,eel,\n");
  EXPECT_EQ(get_output("join --right --on id a.csv b.csv"), "id,pet,toy\n3,cat,rope\n3,fox,rope\n4,,ball\n,,bell\n");
  EXPECT_EQ(get_output("join --full --on id a.csv b.csv --fill ? --indicator"),
            "id,pet,toy,_source\n1,dog,?,a\n3,cat,rope,a+b\n3,fox,rope,a+b\n4,?,ball,b\n,eel,?,a\n,?,bell,b\n");
  EXPECT_EQ(get_output("join --semi --on id a.csv b.csv"), "id,pet\n3,cat\n3,fox\n");
  EXPECT_EQ(get_output("join --anti --on id a.csv b.csv"), "id,pet\n1,dog\n,eel\n");
}

TEST_P(BackendTest, NullKeysMatchOnlyWithMatchNulls) {
  write_files({{"a.csv", "id,pet\n\\N,cat\nNA,dog\n"}, {"b.csv", "id,toy\n,ball\nNA,rope\n"}});
  EXPECT_EQ(get_output("join --on id a.csv b.csv"), "id,pet,toy\nNA,dog,rope\n");
  EXPECT_EQ(get_output("join --on id a.csv b.csv --null NA"), "id,pet,toy\n");
  EXPECT_EQ(get_output("join --on id a.csv b.csv --match-nulls"), "id,pet,toy\nNA,dog,rope\n\\N,cat,ball\n");
}

TEST_P(BackendTest, AKeyThatTwoOfThreeInputsHaveIsUnmatched) {
  write_files({{"a.csv", "id,v\n1,a\n2,b\n"}, {"b.csv", "id,v\n1,c\n2,d\n"}, {"c.csv", "code,v\n2,e\n2,f\n"}});
  const RunResult result = run_command("join --on id --on 3:code a.csv b.csv c.csv");
  EXPECT_EQ(result.get_output(), "id,v,v_b,v_c\n2,b,d,e\n2,b,d,f\n");
  EXPECT_EQ(result.format_counts(),
            "a: 2 rows, 1 matched, 1 unmatched\nb: 2 rows, 1 matched, 1 unmatched\nc: 2 rows, 2 matched\n");
}

TEST_P(BackendTest, FieldTextIsPreserved) {
  write_files({{"a.csv", "id,n\n 007 ,1.10\n9223372036854775808,NA\n"},
               {"b.csv", "id,m\n9223372036854775809,x\n007,1e5\n9223372036854775808, y \n"}});
  EXPECT_EQ(get_output("join --on id a.csv b.csv"), "id,n,m\n 007 ,1.10,1e5\n9223372036854775808,NA, y \n");
}

TEST_P(BackendTest, CompositeKeyColumnsAreComparedSeparately) {
  write_files({{"a.csv", "p,q,v\nab,c,1\na,bc,2\na,,3\n"}, {"b.csv", "s,r,w\nbc,a,4\n,a,5\n"}});
  EXPECT_EQ(get_output("join --on p,q=r,s a.csv b.csv"), "p,q,v,w\na,bc,2,4\n");
  EXPECT_TRUE(warns_with("join --on p,q=r,s a.csv b.csv", {"--match-nulls"}));
}

TEST_P(BackendTest, RelaxedKeyOptionsAreSuggestedAndApplied) {
  write_files({{"a.csv", "k\nGroß\nＸ２\n1.50\n2023-12-25\nnai\u0308ve\n"},
               {"b.csv", "k,v\nGROSS,case\nX2,width\n015e-1,number\n25 Dec 2023,date\nnaïve,form\n"}});
  const std::string join = "join --on k a.csv b.csv ";
  EXPECT_EQ(get_output(join), "k,v\nnai\u0308ve,form\n");
  for (const char* option : {"--ignore-case", "--ignore-width", "--numeric", "--dates"}) {
    EXPECT_TRUE(warns_with(join, {option})) << option;
  }
  EXPECT_EQ(get_output(join + "-i --ignore-width --numeric --dates dmy"),
            "k,v\n1.50,number\n2023-12-25,date\nGroß,case\nnai\u0308ve,form\nＸ２,width\n");
}

TEST_P(BackendTest, OnlySuspiciousJoinsProduceWarnings) {
  write_files({{"a.csv", "k,v\nx9,1\nx9,2\ny,3\n"},
               {"b.csv", "k,w\nx9,4\ny,5\n"},
               {"c.csv", "k,w\nz,6\n"},
               {"d.csv", "k,w\ny,6\n3.1E+17,7\n"}});
  EXPECT_EQ(run_command("join --on k a.csv b.csv").format_warnings(), "");
  EXPECT_TRUE(warns_with("join --on k a.csv a.csv", {"many-to-many", "x9"}));
  EXPECT_TRUE(warns_with("join --on k a.csv c.csv", {"match"}));
  EXPECT_TRUE(warns_with("join --on k a.csv d.csv", {"3.1E+17", "line 3"}));
}

TEST_P(BackendTest, OrderOptionSelectsKeyByteOrInputOrder) {
  write_files({{"a.csv", "k,v\nb,1\n10,2\n,3\n9,4\n"}, {"b.csv", "k\n09\n-2\nb\n"}});
  const std::string join = "join --full --on k a.csv b.csv --order ";
  EXPECT_EQ(get_output(join + "key"), "k,v\n-2,\n9,4\n10,2\n09,\nb,1\n,3\n");
  EXPECT_EQ(get_output(join + "bytes"), "k,v\n-2,\n09,\n10,2\n9,4\nb,1\n,3\n");
  EXPECT_EQ(get_output(join + "input"), "k,v\nb,1\n10,2\n,3\n9,4\n09,\n-2,\n");
}

TEST_P(BackendTest, SortIsStableWithNullsLast) {
  write_file("a.csv", "n,v\n1,\n2,10\n3,x\n4,9.5\n5,10.0\n");
  EXPECT_EQ(get_output("union a.csv --sort v"), "n,v\n4,9.5\n2,10\n5,10.0\n3,x\n1,\n");
  EXPECT_EQ(get_output("union a.csv --sort v:desc --where v!=x"), "n,v\n2,10\n5,10.0\n4,9.5\n1,\n");
  EXPECT_EQ(get_output("union a.csv --sort v,n:desc --limit 2"), "n,v\n4,9.5\n5,10.0\n");
  EXPECT_EQ(get_output("union a.csv --sort v --select n --limit 1"), "n\n4\n");
  EXPECT_EQ(get_output("union a.csv --limit 0"), "n,v\n");
}

TEST_P(BackendTest, MultipleChoosesAmongTheRowsOfAKey) {
  write_files({{"a.csv", "k,v\n1,a\n1,b\n"}, {"b.csv", "k,w\n1,x\n1,y\n1,z\n"}});
  const std::string join = "join --on k a.csv b.csv --multiple ";
  EXPECT_EQ(get_output(join + "first"), "k,v,w\n1,a,x\n1,b,x\n");
  EXPECT_EQ(get_output(join + "last --full"), "k,v,w\n1,a,z\n1,b,z\n1,,x\n1,,y\n");
  const RunResult paired = run_command(join + "pair --unmatched b:rest.csv");
  EXPECT_EQ(paired.files, (FileContents{{kOutputPath, "k,v,w\n1,a,x\n1,b,y\n"}, {"rest.csv", "k,w\n1,z\n"}}));
  EXPECT_EQ(paired.format_counts(), "a: 2 rows, 2 matched\nb: 3 rows, 2 matched, 1 unmatched\n");
}

TEST_P(BackendTest, ValidationReportsTheDuplicateKeyAndItsLines) {
  write_files({{"a.csv", "k,v\nq7,\"a\nb\"\nr,c\nq7,d\n"}, {"b.csv", "k,w\nq7,x\n"}, {kOutputPath, "old\n"}});
  const std::string join = "join --on k a.csv b.csv ";
  EXPECT_TRUE(fails_with(join + "--validate 1:1", 3, {"a.csv", "q7", "2", "5"}));
  EXPECT_TRUE(fails_with(join + "--validate 1:m", 3, {"q7"}));
  EXPECT_TRUE(fails_with(join + "--fail-above-rows 1", 3, {"2"}));
  EXPECT_EQ(get_output(join + "--validate m:1 --fail-above-rows 2 --select w"), "w\nx\nx\n");
}

TEST_P(BackendTest, ChainJoinsOnColumnsOfTheIntermediateResult) {
  write_files({{"trips.csv", "trip,stop\nt1,s2\nt2,s9\nt3,s1\n"},
               {"stops.csv", "id,zone\ns1,z9\ns2,z1\ns3,z1\n"},
               {"zones.csv", "id,fare\nz1,3\nz2,4\n"}});
  const std::string chain = "join --on stop=id --on stops.zone=id trips.csv stops.csv zones.csv ";
  const RunResult inner = run_command(chain);
  EXPECT_EQ(inner.get_output(), "trip,stop,zone,fare\nt1,s2,z1,3\n");
  EXPECT_EQ(inner.format_counts(),
            "trips: 3 rows, 1 matched, 2 unmatched\nstops: 3 rows, 1 matched, 2 unmatched\n"
            "zones: 2 rows, 1 matched, 1 unmatched\n");
  const RunResult left = run_command(chain + "--left --fill z2");
  EXPECT_EQ(left.get_output(), "trip,stop,zone,fare\nt1,s2,z1,3\nt2,s9,z2,z2\nt3,s1,z9,z2\n");
  EXPECT_EQ(left.format_counts(),
            "trips: 3 rows, 1 matched, 2 unmatched\nstops: 3 rows, 2 matched, 1 unmatched\n"
            "zones: 2 rows, 1 matched, 1 unmatched\n");
  EXPECT_TRUE(fails_with(chain + "--order key", 2, {"--order"}));
}

TEST_P(BackendTest, SemiAndAntiChainsFilterTheFirstInput) {
  write_files({{"a.csv", "p,q\n1,1\n1,2\n2,1\n2,2\n"}, {"b.csv", "id\n1\n1\n"}, {"c.csv", "id\n1\n"}});
  EXPECT_EQ(get_output("join --semi --on p=id --on q=id a.csv b.csv c.csv"), "p,q\n1,1\n");
  EXPECT_EQ(get_output("join --anti --on p=id --on q=id a.csv b.csv c.csv"), "p,q\n2,2\n");
}

TEST_P(BackendTest, CrossJoinReturnsTheCartesianProduct) {
  write_files({{"a.csv", "v\n2\n1\n"}, {"b.csv", "v\ny\nx\n"}, {"none.csv", "w\n"}});
  EXPECT_EQ(get_output("join --cross --header yes a.csv b.csv"), "v,v_b\n2,y\n2,x\n1,y\n1,x\n");
  EXPECT_EQ(get_output("join --cross --header yes a.csv none.csv"), "v,w\n");
}

TEST_P(BackendTest, AsofTakesTheLatestRowAtOrBefore) {
  write_files({{"a.csv", "at\n2024-05-01T12:00\n2024-05-01T08:59\n2024-05-01T09:00Z\n"},
               {"b.csv", "from,rate\n2024-05-01T13:00,3\n2024-05-01T09:00,1\n2024-05-01T11:00+02:00,2\n"}});
  const std::string join = "join --asof at=from a.csv b.csv --select at,rate ";
  const RunResult result = run_command(join);
  EXPECT_EQ(result.get_output(), "at,rate\n2024-05-01T12:00,2\n2024-05-01T08:59,\n2024-05-01T09:00Z,2\n");
  EXPECT_EQ(result.format_counts(), "a: 3 rows, 2 matched, 1 unmatched\nb: 3 rows, 1 matched, 2 unmatched\n");
  EXPECT_EQ(get_output(join + "--inner --tolerance 3h"), "at,rate\n2024-05-01T12:00,2\n2024-05-01T09:00Z,2\n");
  EXPECT_EQ(get_output(join + "--inner --tolerance 179m"), "at,rate\n2024-05-01T09:00Z,2\n");
}

TEST_P(BackendTest, AsofRejectsInvalidTimes) {
  write_files({{"a.csv", "t\n5\nsoon\n"}, {"b.csv", "t,v\n1,x\n"}});
  EXPECT_TRUE(fails_with("join --asof t a.csv b.csv", 1, {"a.csv", "line 3", "soon"}));
}

TEST_P(BackendTest, DiffComparesValuesByColumnName) {
  write_files({{"a.csv", "id,p,q\n1,\"x\",y\n2,x,y\n3,x,y\n"},
               {"b.csv", "q;id;p\ny;1;x\nY;2;x\n;5;n\n"},
               {"c.csv", "id,p,q\n1,x,y\n1,x,y\n"}});
  EXPECT_EQ(get_output("join --diff --on id a.csv b.csv"),
            "id,p,q,_change,_columns\n2,x,Y,changed,q\n3,x,y,removed,\n5,n,,added,\n");
  EXPECT_TRUE(fails_with("join --diff --on id a.csv c.csv", 3, {"c.csv"}));
}

TEST_P(BackendTest, UnknownColumnErrorListsTheColumns) {
  write_files(kPets);
  EXPECT_TRUE(fails_with("join --on id=code a.csv b.csv", 2, {"code", "b.csv", "toy"}));
  EXPECT_TRUE(fails_with("join --on id a.csv b.csv --select size", 2, {"size", "pet", "toy"}));
  EXPECT_TRUE(fails_with("join --on id a.csv b.csv --where size=1", 2, {"size"}));
}

}  // namespace
}  // namespace tenon::test
