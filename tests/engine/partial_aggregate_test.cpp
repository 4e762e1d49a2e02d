// Partial aggregation before the shuffle.
#include <gmock/gmock.h>

#include "tests/engine/engine_fixture.hpp"

namespace tenon::test {
namespace {

using std::to_string;

TEST_P(BackendTest, PartialAggregatesAreExactForAnyValues) {
  const std::vector<std::string> values = {"1", "", "-2.50", "0.125", "\"7\"", "123456789012.5", "NA", "3e2"};
  write_file("a.csv",
             make_csv_lines("k,v", 2400, [&](int i) { return "key" + to_string(i % 3) + "," + values[i % 8]; }));
  write_file("b.csv", make_csv_lines("k,v", 900, [&](int i) {
               return i % 2 == 0 ? "key1," + std::string(i % 100 == 0 ? "9000000000000000000" : "1") : "other,5";
             }));
  const RunResult result = run_command("group --on k --sum v --mean v --count --null NA a.csv b.csv --out-header no");
  EXPECT_EQ(result.get_output(),
            "key0,12345678931812.500,20576131553.020833333,800,,,\n"
            "key1,12345678931812.500,20576131553.020833333,800,81000000000000000441,180000000000000000.98,450\n"
            "key2,12345678931812.500,20576131553.020833333,800,,,\n"
            "other,,,,2250,5,450\n");
  EXPECT_EQ(result.report.inputs[0].matched, 800);
  EXPECT_EQ(result.report.inputs[1].matched, 450);
}

TEST_P(BackendTest, PartialAggregationKeepsTheFirstKeyText) {
  const auto key = [](int i) -> std::string {
    if (i % 4 == 0) return i == 0 ? "Oslo" : "OSLO";
    if (i % 4 == 1) return i == 1 ? " rome" : "Rome";
    return i % 4 == 2 ? std::string(300, i == 2 ? 'x' : 'X') : "";
  };
  write_file("a.csv", make_csv_lines("k,v", 1200, [&](int i) { return key(i) + ",2"; }));
  EXPECT_EQ(get_output("group -i --on k --sum v a.csv"),
            "k,sum_v\nOslo,600\n rome,600\n" + std::string(300, 'x') + ",600\n,600\n");
  EXPECT_EQ(get_output("group -i --on k --count --order input a.csv --select count,k --limit 2"),
            "count,k\n300,Oslo\n300, rome\n");
}

TEST(Cpu, SimdValueParserMatchesTheGenericParser) {
  const TempDirectory temp_directory;
  const std::vector<std::string> values = {
      "0",     "7",  "-7",  "-0", "007",      "12345678",        "-1234567",         "-12345678", "1.5",
      "-1.25", ".5", "-.5", "5.", "0.000001", "1234.567",        "99999999",         "123456789", " 3",
      "3 ",    "+4", "1e2", "",   "\\N",      "0.1234567890123", "72057594037927936"};
  // There is one key per ordered pair of values. Input order disables per-chunk partial sums.
  const int count = static_cast<int>(values.size());
  write_file("a.csv", make_csv_lines("k,v", 40 * count * count, [&](int i) {
               const int key = i % (count * count);
               return to_string(key) + "," + values[i / (count * count) % 2 == 0 ? key % count : key / count];
             }));
  const Job job = parse_job("group --on k --sum v --mean v --order input a.csv");
  const std::string expected = run_once(job, {Device::Cpu, 1, {.general_path = true}}).get_output();
  EXPECT_THAT(expected, testing::HasSubstr("\n" + to_string(8 * count + 9) + ",5.00,0.125\n"));
  for_each_instruction_set([&] {
    EXPECT_TRUE(is_same_text(run_once(job, {Device::Cpu, 2, {.chunk_bytes = 8192}}).get_output(), expected));
  });
}

TEST_P(BackendTest, PartialAggregationRejectsInvalidValues) {
  for (const std::string bad : {"-", ".", "-.", "1.2.3", "1-2", "--1", "1 2", "1:", "/"}) {
    write_file("a.csv", make_csv_lines("k,v", 900, [&](int i) { return "key," + (i == 800 ? bad : "1"); }));
    EXPECT_TRUE(fails_with("group --on k --sum v --order input a.csv", 1, {"line 802"})) << bad;
  }
}

TEST_P(BackendTest, PartialAggregationValidatesRows) {
  const std::vector<std::string> irregular_rows = {
      "k,part,v",          ",,",           "a,x",      "4.4E+17,x,1", "\"a\"\"\",x,1",
      "\"a\",\"x\",\"1\"", "a,\"x\ny\",1", "k,part,1", "a,skip,1",    "ax,,1"};
  write_file("a.csv", make_csv_lines("k,part,v", 3000,
                                     [&](int i) { return i % 3 == 0 ? irregular_rows[i / 3 % 10] : "a,x,1"; }));
  const RunResult result =
      run_command("group --on k,part --count --where part!=skip --order input a.csv --out-header no");
  EXPECT_EQ(result.get_output(), "a,x,2200\n4.4E+17,x,100\n\"a\"\"\",x,100\na,\"x\ny\",100\nk,part,100\nax,,100\n");
  const InputReport& input = result.report.inputs[0];
  EXPECT_EQ(std::tuple(input.blank_lines, input.rejected, input.filtered), std::tuple(100, 100, 100));
  const auto is_scientific_notation_warning = [](const Message& warning) {
    return warning.text().find("4.4E+17") != std::string::npos && warning.text().ends_with("(100 such rows)");
  };
  EXPECT_EQ(std::ranges::count_if(result.report.warnings, is_scientific_notation_warning), 1);
}

TEST(Cpu, GenericPathRowsArePreaggregatedAcrossChunks) {
  const TempDirectory temp_directory;
  const auto key = [](int i) { return i % 2 == 0 ? to_string(i) : "\"q\"\"" + to_string(i) + "\""; };
  write_file("a.csv",
             make_csv_lines("k,v,w", 400'000, [&](int i) { return key(i % 4000) + (i < 4000 ? ",1,w" : ",1"); }));
  const RunResult result = run_once(parse_job("group --on k --sum v --order input a.csv"),
                                    {Device::Cpu, 2, {.chunk_bytes = 1 << 14}, 16 << 20});
  EXPECT_TRUE(
      is_same_text(result.get_output(), make_csv_lines("k,sum_v", 4000, [&](int i) { return key(i) + ",100"; })));
  EXPECT_EQ(result.report.spilled_bytes, 0);
}

TEST_P(BackendTest, RepeatedKeysOfAGroupAreAllMatched) {
  write_file("a.csv", make_csv_lines("k", 600, [](int i) { return i == 300 ? "lone" : to_string(i % 2); }));
  write_file("b.csv", "k\n0\n1\n");
  EXPECT_EQ(run_command("group --on k --count a.csv b.csv --unmatched 1:u.csv").files.at("u.csv"), "k\nlone\n");
}

TEST_P(BackendTest, PartialAggregationHandlesUnderestimatedCardinality) {
  // The file is sorted by key, so a sample underestimates the key count. Input order disables per-chunk partial sums.
  write_file("a.csv", make_csv_lines("k,v", 30000, [](int i) { return to_string(i / 30) + "," + to_string(i % 30); }));
  const Job job = parse_job("group --on k --sum v --order input a.csv");
  const std::string expected = make_csv_lines("k,sum_v", 1000, [](int i) { return to_string(i) + ",435"; });
  for (const std::uint64_t memory : {std::uint64_t{1} << 30, kTinyMemoryLimit})
    EXPECT_TRUE(is_same_text(run_once(job, {GetParam(), 2, {.chunk_bytes = 2048}, memory}).get_output(), expected));
}

TEST(Cpu, ShortRowsWithManySumsSpillNoMoreThanOnTheGeneralPath) {
  const TempDirectory temp_directory;
  write_file("a.csv", make_csv_lines("k,a,b,c,d,e,f", 20000, [](int i) { return to_string(i / 4 % 500) + ",1,,,,,"; }));
  const Job job = parse_job("group --on k --sum a,b,c,d,e,f --order input a.csv");
  const auto get_spilled_bytes = [&](bool general) {
    return run_once(job, {Device::Cpu, 1, {.general_path = general}, 4 * kTinyMemoryLimit}).report.spilled_bytes;
  };
  EXPECT_LE(get_spilled_bytes(false), get_spilled_bytes(true));
}

TEST_P(BackendTest, RareCaseVariantOfAKeyIsReported) {
  write_file("a.csv", make_csv_lines("city,v", 600'000, [](int i) {
               return i == 250'001 ? "PARIS,1" : i % 2 == 0 ? "Paris,1" : "Lisbon,2";
             }));
  const RunResult result =
      run_once(parse_job("group --on city --sum v a.csv"), {GetParam(), 2, {.chunk_bytes = 1 << 18}});
  ASSERT_EQ(result.report.warnings.size(), 1);
  EXPECT_EQ(result.report.warnings[0].text(), "1 key would merge with another with --ignore-case");
}

}  // namespace
}  // namespace tenon::test
