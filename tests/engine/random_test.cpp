// Seeded random jobs, compared with the oracle. TENON_TEST_SEEDS=FIRST-LAST overrides the seed range.
#include <cstdio>
#include <cstdlib>
#include <sstream>

#include "host/engine/command_line.hpp"
#include "host/engine/enum_names.hpp"
#include "host/engine/result.hpp"
#include "tests/engine/engine_fixture.hpp"
#include "tests/engine/random_job.hpp"

namespace tenon::test {
namespace {

RunResult make_expected_result(const oracle::ExpectedResult& oracle_result, const Job& job) {
  RunResult result{
      .status = oracle_result.status, .files = oracle_result.files, .report = {.rows_out = oracle_result.rows.size()}};
  for (const oracle::Counts& counts : oracle_result.counts) {
    result.report.inputs.push_back({.name = job.inputs[result.report.inputs.size()].name,
                                    .rows = counts.rows,
                                    .matched = counts.matched,
                                    .unmatched = counts.rows - counts.matched - counts.filtered - counts.rejected,
                                    .filtered = counts.filtered,
                                    .rejected = counts.rejected});
  }
  for (const oracle::StepCounts& step : oracle_result.steps) {
    result.report.steps.push_back({job.inputs[result.report.steps.size() + 1].name,
                                   std::string(tenon::to_string(step.kind)), step.rows, step.unmatched});
  }
  return result;
}

/// Error and warning texts are ignored, because the oracle does not produce them.
testing::AssertionResult matches_expected(RunResult actual, const RunResult& expected) {
  if (!actual.find_invariant_violation().empty())
    return testing::AssertionFailure() << actual.find_invariant_violation();
  if (actual.status == expected.status) actual.error.clear();
  actual.report.warnings.clear();
  return is_same_text(actual.format_all(), expected.format_all());
}

void check_row_range(const Job& job, const RunConfig& config, const oracle::ExpectedResult& oracle_result,
                     RandomGenerator& rng) {
  const Result::Pointer result = Result::open(config.apply_to(job), config.make_control());
  ASSERT_EQ(result->row_count(), oracle_result.rows.size());
  std::size_t row_index = rng.next_below(oracle_result.rows.size() + 1);
  const std::size_t end = std::min(row_index + 5, oracle_result.rows.size());
  for (const ResultRow& row : result->fetch_rows(row_index, 5)) {
    ASSERT_LT(row_index, end);
    ASSERT_EQ(row.cells.size(), oracle_result.rows[row_index].size());
    for (std::size_t i = 0; i < row.cells.size(); ++i) {
      ASSERT_EQ(row.cells[i].value_or(job.fill), oracle_result.rows[row_index][i].value_or(job.fill))
          << "row " << row_index;
    }
    ++row_index;
  }
  ASSERT_EQ(row_index, end);
  for (std::size_t i = job.is_chain() ? 1 : 0; i < job.inputs.size(); ++i) {
    if (i == 0 && job.order == Order::Input && !result->report().inputs[0].distinct_keys) continue;
    ASSERT_EQ(result->report().inputs[i].distinct_keys, oracle_result.counts[i].distinct_keys) << "input " << i;
  }
}

void check_seed(JobFamily family, Device device, unsigned seed) {
  const TempDirectory temp_directory;
  RandomGenerator rng(seed * 16 + static_cast<unsigned>(family));
  const auto [job, tables, files] = make_random_job(family, rng);
  write_files(files);
  const oracle::ExpectedResult oracle_result = oracle::evaluate_job(job, tables);
  RunResult expected = make_expected_result(oracle_result, job);
  const RunConfig first_config = make_random_config(device, rng);
  const RunConfig second_config = make_random_config(device, rng);
  SCOPED_TRACE("seed " + std::to_string(seed) + ": " + format_command_line(job) +
               "\nawkward: " + first_config.to_debug_string() + "\nother: " + second_config.to_debug_string());
  ASSERT_TRUE(matches_expected(run_once(job, {device}), expected));
  ASSERT_TRUE(matches_expected(run_once(job, first_config), expected));
  ASSERT_TRUE(matches_expected(open_and_save(job, second_config), expected));
  if (oracle_result.status == 0) check_row_range(job, first_config, oracle_result, rng);
  expected.files.erase(kOutputPath);
  ASSERT_TRUE(matches_expected(run_once(job, second_config, {.dry_run = true}), expected));
}

void check_seeds(JobFamily family, Device device, unsigned default_seed_count) {
  unsigned first = 1;
  unsigned last = default_seed_count;
  if (const char* seeds = std::getenv("TENON_TEST_SEEDS")) {
    char dash = 0;
    ASSERT_TRUE(std::istringstream(seeds) >> first >> dash >> last && dash == '-');
  }
  for (unsigned seed = first; seed <= last && !testing::Test::HasFailure(); ++seed) check_seed(family, device, seed);
}

TEST_P(BackendTest, RandomJoinsAgreeWithTheOracle) { check_seeds(JobFamily::Join, GetParam(), 150); }
TEST_P(BackendTest, RandomChainsAgreeWithTheOracle) { check_seeds(JobFamily::Chain, GetParam(), 50); }
TEST_P(BackendTest, RandomCrossJoinsAgreeWithTheOracle) { check_seeds(JobFamily::Cross, GetParam(), 15); }
TEST_P(BackendTest, RandomAsofJoinsAgreeWithTheOracle) { check_seeds(JobFamily::Asof, GetParam(), 50); }
TEST_P(BackendTest, RandomDiffsAgreeWithTheOracle) { check_seeds(JobFamily::Diff, GetParam(), 30); }
TEST_P(BackendTest, RandomGroupsAgreeWithTheOracle) { check_seeds(JobFamily::Group, GetParam(), 80); }
TEST_P(BackendTest, RandomUnionsAgreeWithTheOracle) { check_seeds(JobFamily::Union, GetParam(), 60); }

TEST(Cpu, RandomJobsAgreeWithTheOracleOnEveryInstructionSet) {
  for_each_instruction_set([] {
    for (const JobFamily family : {JobFamily::Join, JobFamily::Group, JobFamily::Union})
      check_seeds(family, Device::Cpu, 12);
  });
}

}  // namespace
}  // namespace tenon::test
