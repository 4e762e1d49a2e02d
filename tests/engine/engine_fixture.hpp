// The fixture of the engine tests. A test states a command and its expected result; the fixture runs it in every
// configuration.
#pragma once

#include <gtest/gtest.h>

#include "tests/support/run_result.hpp"

namespace tenon::test {

class BackendTest : public testing::TestWithParam<Device> {
 protected:
  /// Runs the job in each configuration and, if it succeeds, also through Result. Fails the test unless all results are
  /// equal and satisfy the invariants.
  static RunResult run_command(const std::string& command);

  static std::string get_output(const std::string& command) { return run_command(command).get_output(); }

  /// Succeeds if the job fails with `status` and a message that contains all `substrings`.
  static testing::AssertionResult fails_with(const std::string& command, int status,
                                             const std::vector<std::string>& substrings);

  /// Succeeds if exactly one warning of the job contains all `substrings`.
  static testing::AssertionResult warns_with(const std::string& command, const std::vector<std::string>& substrings);

  static RunConfig get_default_config() { return {GetParam()}; }

 private:
  TempDirectory temp_directory_;
};

/// Compares two texts. A failure prints only the context of the first difference.
testing::AssertionResult is_same_text(const std::string& actual, const std::string& expected);

/// Calls `check` once for each Highway target that this processor supports.
void for_each_instruction_set(const std::function<void()>& check);

/// Returns the line `header`, followed by the line `row(i)` for each i in [0, rows).
std::string make_csv_lines(const std::string& header, int rows, const std::function<std::string(int)>& row);

}  // namespace tenon::test
