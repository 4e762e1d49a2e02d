#include "tests/engine/engine_fixture.hpp"

#include <hwy/targets.h>

#include <algorithm>

namespace tenon::test {
namespace {

bool contains_all(const std::string& text, const std::vector<std::string>& substrings) {
  return std::ranges::all_of(substrings, [&](const std::string& word) { return text.find(word) != std::string::npos; });
}

}  // namespace

RunResult BackendTest::run_command(const std::string& command) {
  const Job job = parse_job(command);
  RunResult first = run_once(job, {Device::Cpu});
  const auto check = [&](const RunResult& result, const char* entry_point, const RunConfig& config) {
    EXPECT_EQ(result.find_invariant_violation(), "") << command << entry_point << config.to_debug_string();
    EXPECT_TRUE(is_same_text(result.format_all(), first.format_all()))
        << command << entry_point << config.to_debug_string();
  };
  for (const RunConfig& config : make_run_configs(GetParam())) {
    check(run_once(job, config), "\nrun with ", config);
    if (first.status == 0) check(open_and_save(job, config), "\nopened with ", config);
    if (HasFailure()) break;
  }
  return first;
}

testing::AssertionResult BackendTest::fails_with(const std::string& command, int status,
                                                 const std::vector<std::string>& substrings) {
  const RunResult result = run_command(command);
  return testing::AssertionResult(result.status == status && contains_all(result.error, substrings))
         << result.get_output();
}

testing::AssertionResult BackendTest::warns_with(const std::string& command,
                                                 const std::vector<std::string>& substrings) {
  const RunResult result = run_command(command);
  const auto is_match = [&](const Message& warning) { return contains_all(warning.text(), substrings); };
  return testing::AssertionResult(std::ranges::count_if(result.report.warnings, is_match) == 1)
         << result.error << result.format_warnings();
}

testing::AssertionResult is_same_text(const std::string& actual, const std::string& expected) {
  if (actual == expected) return testing::AssertionSuccess();
  const auto common_prefix_size =
      static_cast<std::size_t>(std::ranges::mismatch(actual, expected).in1 - actual.begin());
  const std::size_t from = common_prefix_size - std::min<std::size_t>(common_prefix_size, 200);
  return testing::AssertionFailure() << "the texts differ at byte " << common_prefix_size << "\n   after "
                                     << testing::PrintToString(actual.substr(from, common_prefix_size - from))
                                     << "\n  actual " << testing::PrintToString(actual.substr(common_prefix_size, 200))
                                     << "\nexpected "
                                     << testing::PrintToString(expected.substr(common_prefix_size, 200)) << "\n";
}

void for_each_instruction_set(const std::function<void()>& check) {
  for (std::int64_t targets = hwy::SupportedTargets() & (HWY_AVX3_DL | HWY_AVX2 | HWY_STATIC_TARGET); targets != 0;
       targets &= targets - 1) {
    SCOPED_TRACE(hwy::TargetName(targets & -targets));
    hwy::SetSupportedTargetsForTest(targets);
    check();
  }
  hwy::SetSupportedTargetsForTest(0);
}

std::string make_csv_lines(const std::string& header, int rows, const std::function<std::string(int)>& row) {
  std::string text = header + "\n";
  for (int i = 0; i < rows; ++i) text += row(i) + "\n";
  return text;
}

INSTANTIATE_TEST_SUITE_P(On, BackendTest, testing::ValuesIn(list_test_devices()),
                         [](const auto& device) { return get_device_label(device.param); });

}  // namespace tenon::test
