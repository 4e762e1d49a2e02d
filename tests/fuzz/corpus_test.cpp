// Replays the fuzz corpus: the seeds, and every input that has exposed a bug.
#include <gtest/gtest.h>

#include <filesystem>

#include "tests/fuzz/targets.hpp"
#include "tests/support/temp_directory.hpp"

namespace tenon::fuzz {
namespace {

class Corpus : public testing::TestWithParam<Target> {};

TEST_P(Corpus, SatisfiesTheTargetsInvariants) {
  int inputs = 0;
  for (const auto& entry : std::filesystem::directory_iterator(std::string(TENON_CORPUS "/") + GetParam().name)) {
    EXPECT_NO_THROW(GetParam().run(test::read_file(entry.path()))) << entry.path();
    ++inputs;
  }
  EXPECT_GT(inputs, 0);
}

INSTANTIATE_TEST_SUITE_P(Of, Corpus, testing::ValuesIn(kTargets), [](const auto& target) { return target.param.name; });

}  // namespace
}  // namespace tenon::fuzz
