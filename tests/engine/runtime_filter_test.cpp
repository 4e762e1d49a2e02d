// Joins whose first input passes a semi-join filter before the shuffle.
#include <gmock/gmock.h>

#include "tests/engine/engine_fixture.hpp"

namespace tenon::test {
namespace {

using std::to_string;

/// Writes 3,000 rows with 1,000 distinct keys of 1 to 100 bytes, and 30 rows with a null key.
void write_probe_input() {
  write_file("a.csv", make_csv_lines("k,v", 3030, [](int i) {
               return (i < 3000 ? to_string(i % 1000) + std::string(i % 1000 % 98, 'x') : "") + "," + to_string(i);
             }));
}

TEST_P(BackendTest, RuntimeFilterPreservesRowsAndCounts) {
  write_probe_input();
  write_file("b.csv", "k,w\n3xxx,c\n98,d\nabsent,e\n3xxx,f\n,g\n");
  EXPECT_EQ(get_output("join --semi --on k a.csv b.csv --select v --out-header no"), "98\n1098\n2098\n3\n1003\n2003\n");
  EXPECT_EQ(get_output("join --on k a.csv b.csv --select v,w --limit 5 --out-header no"),
            "98,d\n1098,d\n2098,d\n3,c\n3,f\n");
  for_each_instruction_set([&] {
    for (const auto& [option, first, second] : {std::tuple{"", 6, 3}, {" --match-nulls", 36, 4}}) {
      const RunResult result = run_once(parse_job(std::string("join --anti --on k a.csv b.csv") + option),
                                        {GetParam(), 2, {.chunk_bytes = 8192}});
      EXPECT_EQ(result.report.rows_out, 3030 - first);
      EXPECT_EQ(result.report.inputs[0].matched, first);
      EXPECT_EQ(result.report.inputs[1].matched, second);
      EXPECT_THAT(result.report.warnings, testing::IsEmpty());
    }
  });
  EXPECT_EQ(get_output("join --anti --on k a.csv a.csv --limit 1"), "k,v\n,3000\n");
  write_file("b.csv", "k,w\nabsent,e\n");
  EXPECT_TRUE(warns_with("join --anti --on k a.csv b.csv", {"nothing matched"}));
}

TEST_P(BackendTest, RuntimeFilterReportsTheFirstInputsErrorFirst) {
  write_file("a.csv", make_csv_lines("k,v", 3000, [](int i) { return to_string(i) + (i == 2900 ? ",1,2,3" : ",1"); }));
  write_file("b.csv", make_csv_lines("k,w", 30, [](int i) { return to_string(i) + (i == 20 ? ",1,2,3" : ",1"); }));
  EXPECT_TRUE(fails_with("join --anti --on k a.csv b.csv", 1, {"a.csv", "line 2902"}));
}

TEST(Cpu, RuntimeFilteredRowsAreNotShuffled) {
  const TempDirectory temp_directory;
  write_file("a.csv",
             make_csv_lines("k,v", 200'000, [](int i) { return to_string(i % 1000) + ",a cell of some length"; }));
  write_file("few.csv", "k\n5\n");
  write_file("most.csv", make_csv_lines("k", 999, [](int i) { return to_string(i); }));
  for (const char* command : {"join --on k a.csv few.csv", "join --anti --on k a.csv most.csv"}) {
    const RunResult filtered = run_once(parse_job(command), {Device::Cpu, 1, {}, 4 << 20});
    const RunResult unfiltered = run_once(parse_job(command), {Device::Cpu, 1, {.general_path = true}, 4 << 20});
    EXPECT_EQ(filtered.report.rows_out, 200);
    EXPECT_EQ(filtered.get_output(), unfiltered.get_output());
    EXPECT_EQ(filtered.report.spilled_bytes, 0);
    EXPECT_GT(unfiltered.report.spilled_bytes, 0);
  }
}

}  // namespace
}  // namespace tenon::test
