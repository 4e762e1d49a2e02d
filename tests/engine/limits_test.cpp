// Each documented limit: a job at the limit succeeds, and one above it fails.
#include "tests/engine/engine_fixture.hpp"

namespace tenon::test {
namespace {

testing::AssertionResult is_rejected(const RunResult& result, const std::string& message) {
  return testing::AssertionResult(result.status == 1 && result.files.empty() &&
                                  result.error.find(message) != std::string::npos)
         << result.get_output().substr(0, 300);
}

std::string make_wide_csv(int columns) {
  std::string header = "k";
  std::string row = "1";
  for (int i = 1; i < columns; ++i) {
    header += ",n" + std::to_string(i);
    row += ",7";
  }
  return header + "\n" + row + "\n";
}

TEST_P(BackendTest, LimitOfARowIsASixteenthOfMemory) {
  const RunConfig config{GetParam(), 2, {}, 64 << 20};
  const std::string max_size_csv = "k,v\n1,x\n2," + std::string((4 << 20) - 2, 'x');
  write_files({{"most.csv", max_size_csv + "\n"}, {"more.csv", max_size_csv + "x\n3,x\n"}});
  EXPECT_TRUE(is_same_text(run_once(parse_job("union --on k most.csv"), config).get_output(), max_size_csv + "\n"));
  const RunResult result = run_once(parse_job("union --on k more.csv"), config);
  EXPECT_TRUE(is_rejected(result, "line 3"));
  EXPECT_TRUE(is_rejected(result, "4 MiB"));
}

TEST_P(BackendTest, LimitOfColumnsIs100000) {
  write_files({{"most.csv", make_wide_csv(100'000)}, {"more.csv", make_wide_csv(100'001)}});
  EXPECT_TRUE(
      is_same_text(run_once(parse_job("union --on k most.csv most.csv --distinct"), get_default_config()).get_output(),
                   make_wide_csv(100'000)));
  EXPECT_EQ(run_once(parse_job("join --on k most.csv most.csv"), get_default_config()).report.rows_out, 1U);
  EXPECT_TRUE(is_rejected(run_once(parse_job("union more.csv"), get_default_config()), "100"));
}

TEST_P(BackendTest, LimitOfInputsIs4096WithAnyNumberOfHandles) {
  Job job{.command = Command::Union};
  for (int i = 0; i < 4096; ++i) {
    job.inputs.push_back({.path = "t" + std::to_string(i) + ".csv", .keys = {"k"}});
    write_file(job.inputs.back().path, "k,n\n7," + std::to_string(i) + "\n");
  }
  const ScopedResourceLimit handles(RLIMIT_NOFILE, 256);
  EXPECT_TRUE(is_same_text(run_once(job, get_default_config()).get_output(),
                           make_csv_lines("k,n", 4096, [](int i) { return "7," + std::to_string(i); })));
  job.command = Command::Join;
  job.select = {{"1.n", "first"}, {"4096.n", "last"}};
  EXPECT_EQ(run_once(job, get_default_config()).get_output(), "first,last\n0,4095\n");
  job.inputs.push_back(job.inputs[0]);
  EXPECT_TRUE(is_rejected(run_once(job, get_default_config()), "4,096"));
}

TEST(Cpu, EachOfManyColumnsCanBeAggregatedAndSelectedByName) {
  constexpr int kColumnCount = 5000;
  const TempDirectory temp_directory;
  Job job{.command = Command::Group, .inputs = {{.path = "a.csv", .keys = {"k"}}}};
  std::string header = "k";
  std::string row = "7";
  std::string expected;
  for (int i = 0; i < kColumnCount; ++i) {
    header += ",v" + std::to_string(i);
    row += "," + std::to_string(i);
    job.aggregates.push_back({.kind = AggregateKind::Sum, .column = "V" + std::to_string(i)});
    job.select.push_back({"a.v" + std::to_string(kColumnCount - 1 - i)});
    expected += std::to_string(2 * (kColumnCount - 1 - i)) + (i + 1 == kColumnCount ? "\n" : ",");
  }
  job.output.header = false;
  write_file("a.csv", header + "\n" + row + "\n" + row + "\n");
  EXPECT_TRUE(is_same_text(run_once(job, {Device::Cpu}).get_output(), expected));
}

TEST_P(BackendTest, LimitOfACountIs63Bits) {
  write_file("a.csv", make_csv_lines("k,n", 512, [](int i) { return "7," + std::to_string(i); }));
  const std::string six_way_join = "join --on k a.csv a.csv a.csv a.csv a.csv a.csv";
  EXPECT_EQ(run_once(parse_job(six_way_join), get_default_config(), {.dry_run = true}).report.rows_out,
            std::uint64_t{1} << 54);
  EXPECT_TRUE(
      is_rejected(run_once(parse_job(six_way_join + " a.csv"), get_default_config(), {.dry_run = true}), "rows"));
  EXPECT_TRUE(is_rejected(run_once(parse_job(six_way_join + " a.csv a.csv"), get_default_config()), "rows"));
}

TEST_P(BackendTest, LimitOfAResultIsTheFreeDiskSpace) {
  write_file("a.csv", make_csv_lines("k,n", 512, [](int i) { return "7," + std::to_string(i); }));
  const std::string six_way_join = "join --on k a.csv a.csv a.csv a.csv a.csv a.csv";
  // Protects the real disk if the free space check fails to stop the run.
  const ScopedResourceLimit size(RLIMIT_FSIZE, 64 << 20);
  for (const char* options : {"", " --sort n:desc", " --order input"}) {
    EXPECT_TRUE(is_rejected(run_once(parse_job(six_way_join + options), get_default_config()), "space")) << options;
  }
}

}  // namespace
}  // namespace tenon::test
