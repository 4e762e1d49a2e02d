// Result, which the app uses, converts only the Parquet columns that a job names.
#include <gtest/gtest.h>

#include "host/engine/result.hpp"
#include "tests/support/run_result.hpp"

namespace tenon::test {
namespace {

TEST(ParquetProjection, ResultReadsOtherColumnsOnlyForUnmatchedRows) {
  const TempDirectory directory;
  const std::string note = std::string(1000, 'n') + "\nline";
  write_files({{"a.csv", "k,note,v\n1,\"" + note + "\",p\n2,two,q\n3,three,r\n"}, {"b.csv", "k,w\n2,x\n"}});
  run_job(parse_job("union a.csv -o a.parquet"));

  Job job = parse_job("join --on k a.parquet b.csv --select v,w");
  const Result::Pointer result = Result::open(job);
  using Cells = std::vector<std::optional<std::string>>;
  EXPECT_LT(result->report().inputs[0].bytes, note.size());
  EXPECT_EQ(result->fetch_rows(0, 9).at(0).cells, (Cells{"q", "x"}));
  const std::vector<ResultRow> unmatched = result->get_unmatched_rows(0, {})->fetch_rows(0, 9);
  ASSERT_EQ(unmatched.size(), 2);
  EXPECT_EQ(unmatched[0].cells, (Cells{"1", note, "p"}));
  EXPECT_EQ(unmatched[1].cells, (Cells{"3", "three", "r"}));

  job.kind = JoinKind::Left;
  const Result::Pointer left = Result::open(job, {}, result);
  EXPECT_EQ(left->fetch_rows(0, 1).at(0).cells, (Cells{"p", std::nullopt}));

  const OutputOptions output{.path = "notes.txt", .row_template = "{a.2}"};
  left->apply_view({.filters = {{0, "r"}}}, {})->save(output, {}, {});
  EXPECT_EQ(read_file("notes.txt"), "three\n");

  job.select.clear();
  job.output = output;
  EXPECT_EQ(Result::open(job)->fetch_rows(1, 1).at(0).cells, (Cells{"2", "two", "q", "x"}));
}

}  // namespace
}  // namespace tenon::test
