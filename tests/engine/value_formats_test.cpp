// Format inference and value errors in whole jobs. The fixture checks that each result, and each error, is the same on
// every device, thread count and memory limit.
#include <format>

#include "tests/engine/engine_fixture.hpp"
#include "tests/engine/random_job.hpp"

namespace tenon::test {
namespace {

/// Returns a table with a row number `k` and a quoted value `v` on each line.
std::string make_value_table(const std::vector<std::string>& values) {
  return make_csv_lines("k,v", static_cast<int>(values.size()),
                        [&](int i) { return std::format("{},\"{}\"", i + 1, values[i]); });
}

TEST_P(BackendTest, InferredFormatsAreUsedAndReported) {
  write_files({{"us.csv", make_value_table({"$1,234.50", "($12.00)", "1,200", "NA", "5.00-"})},
               {"eu.csv", make_value_table({"1.200", "9,50 €", "1 000,25"})}});
  const RunResult result = run_command("group --sum v us.csv eu.csv");
  EXPECT_EQ(result.get_output(), "us,eu\n2417.50,2209.75\n");
  ASSERT_EQ(result.report.inputs.size(), 2U);
  EXPECT_EQ(result.report.inputs[0].formats, (std::vector<ColumnFormat>{{"v", "1,234.5"}}));
  EXPECT_EQ(result.report.inputs[1].formats, (std::vector<ColumnFormat>{{"v", "1.234,5"}}));
  EXPECT_EQ(result.report.inputs[0].null_word_rows, 1U);
  EXPECT_EQ(result.format_warnings(), "");
}

TEST_P(BackendTest, AnUnsettledFormatStopsTheJobUntilAnOptionDecides) {
  write_files({{"comma.csv", make_value_table({"950", "1,200"})},
               {"point.csv", make_value_table({"950", "1.200"})},
               {"dates.csv", make_value_table({"05/01/2024", "04/02/2024"})}});
  EXPECT_TRUE(fails_with("group --sum v comma.csv", 1, {"line 3", "1,200", "--thousands ','", "--decimal-comma"}));
  EXPECT_TRUE(fails_with("union point.csv --sort v", 1, {"line 3", "1.200", "--thousands none"}));
  EXPECT_TRUE(fails_with("join --on v --numeric point.csv point.csv", 1, {"line 3", "--thousands"}));
  EXPECT_TRUE(fails_with("group --max v dates.csv", 1, {"line 2", "--dates dmy or --dates mdy"}));
  EXPECT_EQ(get_output("group --sum v comma.csv --thousands ,"), "sum_v\n2150\n");
  EXPECT_EQ(get_output("group --sum v comma.csv --decimal-comma"), "sum_v\n951.200\n");
  EXPECT_EQ(get_output("group --sum v point.csv --thousands none"), "sum_v\n951.200\n");
  EXPECT_EQ(get_output("group --max v dates.csv --dates mdy"), "max_v\n05/01/2024\n");
  EXPECT_EQ(get_output("group --sum v comma.csv --where k=1"), "sum_v\n950\n");
}

TEST_P(BackendTest, WhereReadsEachInputInItsOwnNumberFormat) {
  write_files({{"a.csv", "id;v\n1;1.234,50\n2;9,50\n"}, {"b.csv", "id;v\n3;$1,234.50\n4;$9.50\n"}});
  EXPECT_EQ(get_output("union a.csv b.csv --select id --numeric --where v=1234.5"), "id\n1\n3\n");
  EXPECT_EQ(get_output("union a.csv --select id --numeric --where v=9,5"), "id\n2\n");
}

TEST_P(BackendTest, WhereStopsAtAFieldInAnotherFormatUnlessAnotherConditionRejectsItsRow) {
  write_file("a.csv", make_value_table({"2024-01-05", "05/01/2024"}));
  const std::string job = "union a.csv --select k --dates ymd --where ";
  EXPECT_TRUE(fails_with(job + "v=2024-01-05", 1, {"line 3", "05/01/2024"}));
  EXPECT_TRUE(fails_with(job + "v!=2024-01-05", 1, {"line 3", "05/01/2024"}));
  EXPECT_EQ(get_output(job + "v=2024/1/5 --where k=1"), "k\n1\n");
}

TEST_P(BackendTest, SortPutsValuesThenTextThenNulls) {
  write_files({{"n.csv", make_value_table({"5", "NA", "1,301.00", "late", "40", "early"})},
               {"t.csv", make_value_table({"1/5/2024 3:04 PM", "soon", "12/31/2023", "1/5/2024 11:00 AM", ""})},
               {"ip.csv", make_value_table({"192.168.100.200", "10.0.0.10", "::1", "10.0.0.9"})},
               {"text.csv", make_value_table({"None", "b", "1,200", "a", "05/01/2024"})}});
  EXPECT_EQ(get_output("union n.csv --sort v:desc --select k"), "k\n3\n5\n1\n4\n6\n2\n");
  EXPECT_EQ(get_output("union n.csv --sort v --select k --limit 4"), "k\n1\n5\n3\n6\n");
  EXPECT_EQ(get_output("join --on k t.csv n.csv --sort v:desc --select k"), "k\n1\n4\n3\n2\n5\n");
  EXPECT_EQ(get_output("union ip.csv --sort v --select k"), "k\n4\n2\n1\n3\n");
  EXPECT_EQ(get_output("union text.csv --sort v --select k"), "k\n5\n3\n1\n4\n2\n");
}

TEST_P(BackendTest, SortReadsEachStackedInputInItsOwnFormat) {
  write_files({{"us.csv", "k,v\n1,12/31/2023\n2,2/1/2024\n"}, {"uk.csv", "k,v\n3,30/12/2023\n4,2/1/2024\n"}});
  EXPECT_EQ(get_output("union us.csv uk.csv --sort v --select k"), "k\n3\n1\n4\n2\n");
  EXPECT_TRUE(fails_with("union --on k us.csv uk.csv --sort v", 2, {"different formats"}));
}

TEST_P(BackendTest, OptionsThatDifferByInputDoNotAffectASortOfIntegersOrIsoDates) {
  write_files({{"a.csv", "k,v\n10,2024-01-02\n"}, {"b.csv", "k,v\n9,2024-01-03\n"}});
  const std::string job = "union --on k a.csv b.csv --dates 1:dmy --dates 2:mdy --thousands 1:, --decimal-comma=2";
  EXPECT_EQ(get_output(job + " --sort k:desc --select k"), "k\n10\n9\n");
  EXPECT_EQ(get_output(job + " --sort v --select k"), "k\n10\n9\n");
}

TEST_P(BackendTest, TwoCurrenciesAreNeitherAddedNorCompared) {
  write_files({{"a.csv", "k,v\nx,$5.00\ny,€7.00\ny,1.50 EUR\nx,2\nz,£1\nz,$1\n"},
               {"usd.csv", "v\n$5\n"},
               {"eur.csv", "v\n€5\n"}});
  EXPECT_EQ(get_output("group --on k --sum v --max v a.csv --where k!=z"),
            "k,sum_v,max_v\nx,7.00,$5.00\ny,8.50,€7.00\n");
  EXPECT_EQ(get_output("union a.csv --where k=y --sort v"), "k,v\ny,1.50 EUR\ny,€7.00\n");
  EXPECT_TRUE(fails_with("group --sum v a.csv", 1, {"line 3", "currency"}));
  EXPECT_TRUE(fails_with("group --on k --sum v a.csv", 1, {"line 7", "currency"}));
  EXPECT_TRUE(fails_with("group --on k --min v a.csv", 1, {"line 7", "currency"}));
  EXPECT_TRUE(fails_with("union a.csv --sort v", 1, {"line 3", "currency"}));
  EXPECT_TRUE(fails_with("join --on v --numeric usd.csv eur.csv", 1, {"eur.csv", "line 2", "currency"}));
}

TEST_P(BackendTest, MinAndMaxTakeAnyExponent) {
  write_file("a.csv", make_value_table({"1e-300", "2", "1.5e300", "-1e400", "NaN"}));
  EXPECT_EQ(get_output("group --min v --max v a.csv"), "min_v,max_v\n-1e400,1.5e300\n");
}

TEST_P(BackendTest, DistinctAggregatesCompareAsKeys) {
  write_files({{"n.csv", make_value_table({"NA", "1.50", "1.5", "$2", "2"})},
               {"s.csv", make_value_table({"#N/A", "Tea", "TEA", "None"})}});
  EXPECT_EQ(get_output("group --count-distinct v --first v n.csv"), "count_distinct_v,first_v\n4,1.50\n");
  EXPECT_EQ(get_output("group --list-distinct v n.csv --numeric"), "list_distinct_v\n1.50;$2\n");
  EXPECT_EQ(get_output("group --count-distinct v --list-distinct v s.csv -i"),
            "count_distinct_v,list_distinct_v\n2,Tea;None\n");
}

TEST_P(BackendTest, InvalidSkipRejectsTheRowEverywhere) {
  write_files({{"a.csv", "k,v,x\n1,5,p\n1,absent,q\n2,12 kg,r\n3,7,s\n"}, {"b.csv", "k,v,x\n1,6,t\n"}});
  const RunResult result = run_command(
      "group --on k --sum 1:v --count-distinct 1:x --count=2 a.csv b.csv --inner --invalid skip --rejects bad.csv "
      "--unmatched 1:u.csv --out-header no");
  EXPECT_EQ(result.get_output(), "1,5,1,1\n");
  EXPECT_EQ(result.files.at("u.csv"), "k,v,x\n3,7,s\n");
  EXPECT_EQ(result.files.at("bad.csv"),
            "file,line,reason,text\na.csv,3,invalid value in column v,\"1,absent,q\"\n"
            "a.csv,4,invalid value in column v,\"2,12 kg,r\"\n");
  EXPECT_EQ(get_output("join --asof v a.csv b.csv --invalid skip --select a.x,b.x --out-header no"), "p,\ns,t\n");
}

TEST_P(BackendTest, UnreadableKeysAreCountedInAWarning) {
  write_files({{"a.csv", make_value_table({"5", "five", "6", "6 kg", "7"})},
               {"d.csv", make_value_table({"1/13/2024", "2/30/2024"})},
               {"words.csv", make_value_table({"x", "y"})}});
  EXPECT_TRUE(warns_with("group --on v --count --numeric a.csv", {"line 3", "five", "number", "2 such rows"}));
  EXPECT_TRUE(warns_with("group --on v --count --dates mdy d.csv", {"line 3", "2/30/2024", "date"}));
  EXPECT_EQ(run_command("group --on v --count --numeric words.csv").format_warnings(), "");
}

TEST_P(BackendTest, DatesForOneInputApplyToTheOthersKeys) {
  write_files({{"a.csv", make_value_table({"1/5/2024 3:04 PM", "1/6/2024 0:00"})},
               {"b.csv", make_value_table({"2024-01-06", "2024-01-05 15:04:00"})},
               {"uk.csv", make_value_table({"05/01/2024", "31/01/2024"})}});
  EXPECT_EQ(get_output("join --on v --dates 1:mdy a.csv b.csv --select a.k,b.k --out-header no"), "1,2\n2,1\n");
  EXPECT_TRUE(fails_with("join --on v --dates mdy a.csv uk.csv", 1, {"uk.csv", "line 3", "31/01/2024", "dmy"}));
}

TEST_P(BackendTest, NullWordsAreTextInKeysExceptTheSpreadsheetError) {
  write_files({{"a.csv", "k,x\n#N/A,a\nNULL,b\nNA,c\n"}, {"b.csv", "k,y\n#N/A,p\nNone,q\nNULL,r\n"}});
  const RunResult result = run_command("join --on k a.csv b.csv");
  EXPECT_EQ(result.get_output(), "k,x,y\nNULL,b,r\n");
  EXPECT_EQ(result.report.warnings.size(), 1U);
  EXPECT_TRUE(warns_with("join --on k a.csv b.csv", {"line 4", "--null NULL"}));
}

TEST_P(BackendTest, AsofWarnsOfTimesWithAndWithoutAZone) {
  write_files({{"a.csv", "t\n2024-01-05 10:30\n"}, {"b.csv", "t\n2024-01-05T10:00+08:00\n"}});
  EXPECT_TRUE(warns_with("join --asof t a.csv b.csv", {"zone", "UTC"}));
  EXPECT_EQ(run_command("join --asof t b.csv b.csv").format_warnings(), "");
}

TEST_P(BackendTest, TotalRowsAreFoundInTheInferredFormat) {
  write_file("a.csv", "item;v\ntea;1.200\njam;9,50\nTotal;1.209,50\n");
  EXPECT_EQ(get_output("group --sum v a.csv"), "sum_v\n1209.50\n");
}

TEST_P(BackendTest, RandomFormatChangeAfterTheSampleIsAlwaysTheSameError) {
  struct FormatChange {
    std::string usual;
    std::string changed;
    std::string key_option;
  };
  const std::vector<FormatChange> changes = {{"12.50", "9,50", "--numeric"},
                                             {"1.234,50", "12.5", "--numeric"},
                                             {"950", "1,200", "--numeric"},
                                             {"950", "1.200", "--numeric"},
                                             {"$5.00", "€7.00", "--numeric"},
                                             {"12/31/2023", "31/12/2023", "--dates mdy"},
                                             {"2024-01-31", "05/01/2024", "--dates ymd"}};
  // Rows are long, so that few of them make a table that is not sampled whole.
  constexpr int kRowCount = 1500;
  const std::string filler(180, 'x');
  RandomGenerator rng(7);
  for (const auto& [usual, changed, key_option] : changes) {
    const int changed_row = kRowCount - 1 - static_cast<int>(rng.next_below(40));
    write_file("a.csv", make_csv_lines("k;v;filler", kRowCount, [&](int i) {
                 return std::format("{};{};{}", i % 7, i == changed_row ? changed : usual, filler);
               }));
    write_file("b.csv", "k\n0\n");
    std::vector<std::string> commands = {"group --max v a.csv", "join --on k a.csv b.csv --sort v --limit 1",
                                         "group --on v --count a.csv " + key_option};
    // A condition does not compare the column's amounts with each other.
    if (!usual.starts_with('$')) commands.push_back("group --on k --count a.csv --where v=0 " + key_option);
    for (const std::string& command : commands) {
      const RunResult result = run_once(parse_job(command), make_random_config(GetParam(), rng));
      EXPECT_EQ(result.status, 1) << command << " on " << changed;
      EXPECT_TRUE(result.error.contains(std::format("line {}: \"{}\"", changed_row + 2, changed))) << result.error;
    }
  }
}

}  // namespace
}  // namespace tenon::test
