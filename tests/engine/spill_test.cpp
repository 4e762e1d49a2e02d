// Jobs much larger than their memory limit, with key distributions that mislead sampling.
#include <csignal>

#include "tests/engine/engine_fixture.hpp"

namespace tenon::test {
namespace {

constexpr int kRowCount = 3000;

/// A permutation of [0, kRowCount).
int permute_row_index(int i) { return i * 1009 % kRowCount; }

void write_table(const std::string& path, const std::function<std::string(int)>& key) {
  write_file(path, make_csv_lines("k,n", kRowCount, [&](int i) { return key(i) + "," + std::to_string(i); }));
}

/// Expects the job to spill under a tiny memory limit, and to match the CPU's result without a limit.
void expect_same_when_spilled(const std::string& command, Device device, std::uint64_t rows_out) {
  SCOPED_TRACE(command);
  const RunResult in_memory = run_once(parse_job(command), {Device::Cpu});
  const RunResult low_memory = run_once(parse_job(command), {device, 3, {}, kTinyMemoryLimit});
  EXPECT_EQ(in_memory.report.rows_out, rows_out) << in_memory.error;
  EXPECT_EQ(in_memory.report.spilled_bytes, 0U);
  EXPECT_GT(low_memory.report.spilled_bytes, 0U);
  EXPECT_TRUE(is_same_text(low_memory.format_all(), in_memory.format_all()));
}

TEST_P(BackendTest, EveryKindOfJobSpills) {
  write_table("a.csv", [](int i) { return std::to_string(permute_row_index(i)); });
  write_table("b.csv", [](int i) { return std::to_string(2 * i); });
  const std::string join = "join --on k a.csv b.csv ";
  expect_same_when_spilled(join + "--full --order input", GetParam(), 4500);
  expect_same_when_spilled(join + "--sort n_b:desc --unmatched 1:u.csv", GetParam(), 1500);
  expect_same_when_spilled(join + "--diff", GetParam(), 4499);
  expect_same_when_spilled("join --on k=k --on n=n a.csv b.csv a.csv", GetParam(), 1500);
  expect_same_when_spilled("group --on k --sum n --count-distinct n a.csv", GetParam(), 3000);
  expect_same_when_spilled("union --distinct a.csv b.csv a.csv", GetParam(), 5999);
}

TEST_P(BackendTest, SortedInputAndLongSharedPrefixesSpill) {
  write_table("a.csv", [](int i) { return std::to_string(i); });
  write_table("b.csv", [](int i) { return std::string(90 + i % 3 * 20, 'u') + std::to_string(permute_row_index(i)); });
  expect_same_when_spilled("join --on k a.csv a.csv", GetParam(), kRowCount);
  expect_same_when_spilled("join --on k b.csv b.csv", GetParam(), kRowCount);
}

TEST_P(BackendTest, OneKeyLargerThanMemorySpills) {
  write_table("a.csv", [](int i) { return i % 500 == 0 ? std::to_string(i) : "hot"; });
  const std::string join = "join --on k a.csv a.csv ";
  expect_same_when_spilled(join + "--limit 7000", GetParam(), 7000);
  expect_same_when_spilled(join + "--multiple pair", GetParam(), kRowCount);
  expect_same_when_spilled(join + "--multiple last --right --unmatched 2:u.csv", GetParam(), 2 * kRowCount - 7);
  expect_same_when_spilled(join + "--asof n", GetParam(), kRowCount);
  write_file("shuffled.csv", make_csv_lines("k,n", kRowCount, [](int i) {
               return "hot," + std::to_string(permute_row_index(i) * 7 % 2500);
             }));
  write_file("sparse.csv", make_csv_lines("k,n,v", kRowCount, [](int i) {
               return "hot," + std::to_string(100 + i / 2 * 5) + "," + std::to_string(i);
             }));
  expect_same_when_spilled("join --on k shuffled.csv sparse.csv --asof n --tolerance 2 --unmatched 2:u.csv", GetParam(),
                           kRowCount);
  expect_same_when_spilled("group --on k --list n --max n --count-distinct n a.csv", GetParam(), 7);
  expect_same_when_spilled("union --on k a.csv", GetParam(), kRowCount);
}

TEST_P(BackendTest, ARowLargerThanAChunkAndThanMemoryIsKeptWhole) {
  const std::string field = "\"" + make_csv_lines("", 9000, [](int /*i*/) { return "a,\"\"b"; }) + "\"";
  write_files({{"a.csv", "k,v\n2,x\n1," + field + "\n3,y\n"}, {"b.csv", "k,w\n1,p\n1,q\n"}});
  const RunConfig low_memory{GetParam(), 3, {.chunk_bytes = 500}, kTinyMemoryLimit};
  EXPECT_TRUE(is_same_text(run_once(parse_job("join --on k a.csv b.csv"), low_memory).get_output(),
                           "k,v,w\n1," + field + ",p\n1," + field + ",q\n"));
}

TEST_P(BackendTest, NoRowIsLostWhenALongRowReducesConcurrency) {
  const std::string table = make_csv_lines(
      "k,v", 40'000, [](int i) { return std::to_string(i) + "," + std::string(i == 9000 ? 900'000 : 9, 'x'); });
  write_file("a.csv", table);
  const RunConfig config{GetParam(), 4, {.chunk_bytes = 50'000}, 64 << 20};
  EXPECT_TRUE(is_same_text(run_once(parse_job("union --on k a.csv"), config).get_output(), table));
}

/// A one-row `union` neither shuffles nor spools, so only its file-backed buffers count as spilled.
TEST_P(BackendTest, ABufferThatDoesNotFitIsATemporaryFile) {
  const std::string table = "k,v\n1," + std::string(1'200'000, 'x') + "\n";
  write_file("a.csv", table);
  const RunConfig low_memory{GetParam(), 2, {.chunk_bytes = 500'000}, kTinyMemoryLimit};
  const RunResult result = run_once(parse_job("union a.csv"), low_memory);
  EXPECT_TRUE(is_same_text(result.get_output(), table));
  EXPECT_GT(result.report.spilled_bytes, table.size());
  EXPECT_EQ(run_once(parse_job("union a.csv"), get_default_config()).report.spilled_bytes, 0U);

  const ScopedResourceLimit size(RLIMIT_FSIZE, 1 << 20);
  const auto handler = std::signal(SIGXFSZ, SIG_IGN);
  EXPECT_NE(run_once(parse_job("union a.csv"), low_memory).error.find("--temp-dir"), std::string::npos);
  std::signal(SIGXFSZ, handler);
}

TEST_P(BackendTest, AListLargerThanMemoryIsWrittenWhole) {
  const auto value = [](int i) { return std::to_string(i) + std::string(4000, 'x'); };
  write_file("a.csv", make_csv_lines("k,v", 300, [&](int i) { return "7," + value(i); }));
  std::string list = value(0);
  for (int i = 1; i < 300; ++i) list += ";" + value(i);
  const RunConfig low_memory{GetParam(), 2, {.chunk_bytes = 100'000}, kTinyMemoryLimit};
  EXPECT_TRUE(is_same_text(run_once(parse_job("group --on k --list v a.csv --order input"), low_memory).get_output(),
                           "k,list_v\n7," + list + "\n"));
}

TEST_P(BackendTest, ReportTruncatesLongKeys) {
  const std::string key(5000, 'u');
  write_file("a.csv", "k,n\n" + key + ",1\n" + key + ",2\n");
  const Report report = run_once(parse_job("join --on k a.csv a.csv"), get_default_config()).report;
  EXPECT_EQ(report.hot_keys.at(0).key, key.substr(0, 4096) + "...");
}

}  // namespace
}  // namespace tenon::test
