// Tests of chains whose steps run as one pipeline, and of the rows that stages pass on.
#include "tests/engine/engine_fixture.hpp"

namespace tenon::test {
namespace {

RunResult count_on_cpu(const std::string& command, bool is_general_path = false) {
  return run_once(parse_job(command), {Device::Cpu, 2, {.general_path = is_general_path}}, {.dry_run = true});
}

TEST(Chain, DryRunCountsRowsWithoutMakingThem) {
  const TempDirectory directory;
  write_file("a.csv", make_csv_lines("k,t", 200'000, [](int i) { return "1," + std::to_string(i); }));
  write_file("b.csv", make_csv_lines("t,w", 150'000, [](int i) { return std::to_string(i) + ",w"; }));
  const RunResult result = count_on_cpu("join --on k --on 2=t a.csv a.csv b.csv");
  EXPECT_EQ(result.report.rows_out, 30'000'000'000);
  EXPECT_EQ(result.report.spilled_bytes, 0);
  EXPECT_EQ(result.format_counts(),
            "a: 200000 rows, 150000 matched, 50000 unmatched\na_2: 200000 rows, 200000 matched\n"
            "b: 150000 rows, 150000 matched\n");
}

TEST(Chain, PipelineReportsTheKeysThatSeparateStagesDo) {
  const TempDirectory directory;
  write_file("a.csv", make_csv_lines("k,t", 60, [](int i) { return std::format("{},{}", i % 9, i % 13); }));
  write_file("b.csv", make_csv_lines("k,u", 20, [](int i) { return std::format("{},{}", i % 7, i); }));
  write_file("c.csv", make_csv_lines("t,v", 15, [](int i) { return std::format("{},{}", i % 10, i); }));
  for (const std::string keys : {"--on k --on t", "--on k --on u=v", "--on k --on t --left --multiple last"}) {
    const auto format_report = [&](bool is_general_path) {
      const RunResult result = count_on_cpu("join a.csv b.csv c.csv " + keys, is_general_path);
      std::string text = result.format_all();
      for (const InputReport& input : result.report.inputs)
        text += std::format("{} keys\n", input.distinct_keys.value());
      for (const HotKey& key : result.report.hot_keys)
        text += std::format("{} {} {}\n", key.key, key.rows_out, key.rows_in);
      return text;
    };
    EXPECT_EQ(format_report(false), format_report(true)) << keys;
  }
}

TEST_P(BackendTest, ChainSuggestsAnOptionForALaterStep) {
  write_files(
      {{"a.csv", "id,x\n1,p\n2,q\n"}, {"b.csv", "id,city\n1,Oslo\n2,ROME\n"}, {"c.csv", "city,z\nOslo,7\nRome,8\n"}});
  EXPECT_TRUE(warns_with("join --on id --on city a.csv b.csv c.csv", {"1 more row would match with --ignore-case"}));
}

TEST_P(BackendTest, RowsLongerThanABlockPassBetweenStages) {
  const std::string long_field = "\"" + std::string(100'000, 'x') + ",\n\"";
  write_files({{"a.csv", "k,v\n1," + long_field + "\n2,short\n"}, {"b.csv", "k,n\n1,9\n2,8\n"}});
  const RunResult result = run_once(parse_job("join --on k a.csv b.csv --sort n"), get_default_config());
  EXPECT_TRUE(is_same_text(result.get_output(), "k,v,n\n2,short,8\n1," + long_field + ",9\n"));
}

}  // namespace
}  // namespace tenon::test
