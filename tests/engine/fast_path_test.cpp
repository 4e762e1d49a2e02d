// Data-dependent fast paths. Each test states its expected result, and the fixture also compares it with the result of
// the generic path.
#include <gmock/gmock.h>

#include "tests/engine/engine_fixture.hpp"

namespace tenon::test {
namespace {

using std::to_string;

const std::string kSite = "https://example.com/items/";

TEST_P(BackendTest, TopNIsStable) {
  // The scores rise and then fall, and the notes differ only after many bytes.
  const auto note = [](int i) { return "\"the same, for a\nlong way " + to_string(i % 7) + "\""; };
  write_file("a.csv", make_csv_lines("k,score,note", 300, [&](int i) {
               return to_string(i) + "," + to_string(std::min(i, 300 - i) / 10) + "," + note(i);
             }));
  write_file("b.csv", make_csv_lines("k,w", 300, [](int i) { return to_string(i) + ",w"; }));
  for (const std::string job : {"union a.csv", "join --on k a.csv b.csv"}) {
    EXPECT_EQ(get_output(job + " --sort score:desc --limit 3 --select k"), "k\n150\n140\n141\n");
    EXPECT_EQ(get_output(job + " --sort score,k:desc --limit 2 --select k"), "k\n299\n298\n");
    EXPECT_EQ(get_output(job + " --sort note:desc --limit 2 --select k,note"),
              "k,note\n6," + note(6) + "\n13," + note(6) + "\n");
    EXPECT_EQ(get_output(job + " --sort score --limit 0 --select k"), "k\n");
  }
}

TEST_P(BackendTest, PrefixCompressionPreservesOrderAndTextOfOutlierKeys) {
  const std::vector<std::string> before = {"7", "http://example.com/", "https://example.com/", kSite};
  const std::vector<std::string> after = {kSite + "\u00E9", "https://example.com/j", "zebra", ""};
  const auto item = [](int i) { return kSite + to_string(1000 + i); };
  std::string outlier_rows;
  for (const std::string& key : after) outlier_rows += key + ",odd\n";
  for (const std::string& key : before) outlier_rows += key + ",odd\n";
  write_file("a.csv", make_csv_lines("k,v", 400, [&](int i) { return item(399 - i) + ",a"; }) + outlier_rows);
  write_file("b.csv",
             "k,w\n " + item(5) + ",padded\n\"" + kSite + "e\u0301\",accent\nzebra,z\n" + item(400) + ",new\n");

  std::string expected = "k,v,w\n";
  for (const std::string& key : before) expected += key + ",odd,\n";
  for (int i = 0; i < 400; ++i) expected += item(i) + (i == 5 ? ",a,padded\n" : ",a,\n");
  expected += item(400) + ",,new\n" + after[0] + ",odd,accent\n" + after[1] + ",odd,\nzebra,odd,z\n,odd,\n";
  EXPECT_TRUE(is_same_text(get_output("join --full --on k a.csv b.csv"), expected));
  EXPECT_EQ(get_output("join --on k a.csv b.csv --select k --limit 1"), "k\n" + item(5) + "\n");
  EXPECT_EQ(get_output("join --on k a.csv b.csv --format jsonl --select k --limit 1"), "{\"k\":\"" + item(5) + "\"}\n");
  EXPECT_EQ(get_output("group --on k --count a.csv --limit 5 --select k,count --out-header no"),
            "7,1\n" + before[1] + ",1\n" + before[2] + ",1\n" + kSite + ",1\n" + item(0) + ",1\n");
}

TEST_P(BackendTest, MessagesRestoreTheCompressedKeyPrefix) {
  write_file("a.csv", make_csv_lines("k", 400, [](int i) { return kSite + to_string(i % 399); }));
  EXPECT_TRUE(warns_with("join --on k a.csv a.csv --select a.k,a_2.k", {"many-to-many", kSite + "0\""}));
}

TEST(Cpu, ReleasedPartitionRangesAreNotReadAgain) {
  // 17 MB on one thread produce two partition ranges.
  const TempDirectory temp_directory;
  constexpr int kRowCount = 100'000;
  const auto row = [](int i) { return to_string(i) + "," + std::string(165, static_cast<char>('a' + i % 26)); };
  write_file("a.csv", make_csv_lines("k,v", kRowCount,
                                     [&](int i) { return row(static_cast<int>(std::int64_t{i} * 7919 % kRowCount)); }));
  const RunConfig in_memory{Device::Cpu, 1, {}, std::uint64_t{4} << 30};
  EXPECT_TRUE(is_same_text(run_once(parse_job("union --on k a.csv"), in_memory).get_output(),
                           make_csv_lines("k,v", kRowCount, row)));
}

TEST_P(BackendTest, LimitInInputOrderDoesNotMaterializeRemainingRows) {
  write_file("a.csv", make_csv_lines("k,t", 50'000, [](int i) { return to_string(i % 2) + "," + to_string(i); }));
  const RunResult result =
      run_once(parse_job("join --full --on k a.csv a.csv --order input --limit 3"), get_default_config());
  EXPECT_EQ(result.get_output(), "k,t,t_a_2\n0,0,0\n0,0,2\n0,0,4\n");
  EXPECT_EQ(result.report.hot_keys.at(0).rows_out, 625'000'000U);
  EXPECT_EQ(result.report.inputs.at(1).matched, 50'000U);
}

TEST(Cpu, BroadcastJoinWhoseBuildSideWasUnderestimatedSpillsAsAShuffle) {
  const TempDirectory temp_directory;
  // The estimate of the row count comes from the long rows at the start.
  const auto make_row = [](int i) { return to_string(i) + "," + std::string(i < 5 ? 2000 : 1, 'x'); };
  write_files({{"a.csv", "k\n70000\n9\n"}, {"b.csv", make_csv_lines("k,v", 100'000, make_row)}});
  const RunResult result =
      run_once(parse_job("join --left --on k a.csv b.csv --order input"), {Device::Cpu, 2, {}, 5 << 20});
  EXPECT_EQ(result.get_output(), "k,v\n70000,x\n9,x\n");
  EXPECT_EQ(result.report.inputs.at(1).rows, 100'000U);
  EXPECT_TRUE(std::ranges::contains(result.report.stages, "reduce", &PhaseTiming::name));
}

TEST_P(BackendTest, KeyOfManyCombiningMarksMatchesItsCanonicalOrder) {
  std::string alternating = "a";
  std::string below_marks = "a";
  std::string above;
  for (int i = 0; i < 100'000; ++i) {
    alternating += "\u0301\u0316";
    below_marks += "\u0316";
    above += "\u0301";
  }
  write_files({{"a.csv", "k,v\n" + alternating + ",1\nb,2\n"}, {"b.csv", "k,w\n" + below_marks + above + ",3\nc,4\n"}});
  EXPECT_EQ(run_once(parse_job("join --on k a.csv b.csv --select v,w"), get_default_config()).get_output(),
            "v,w\n1,3\n");
}

TEST_P(BackendTest, JoinResultsAreEqualOnEveryInstructionSet) {
  // Key i has i % 4 left rows and i / 4 % 3 right rows. From key 300 on, each side has at most one.
  const auto table = [](const char* side, auto rows_of_key) {
    std::string text = std::string("k,") + side + "\n";
    for (int key = 0; key < 600; ++key) {
      for (int row = 0; row < rows_of_key(key); ++row) text += to_string(key) + "," + side + to_string(row) + "\n";
    }
    return text;
  };
  const auto lefts = [](int key) { return key < 300 ? key % 4 : key % 5 != 0 ? 1 : 0; };
  const auto rights = [](int key) { return key < 300 ? key / 4 % 3 : key % 3 != 0 ? 1 : 0; };
  write_files({{"a.csv", table("l", lefts)}, {"b.csv", table("r", rights)}});
  std::string full = "k,l,r\n";
  std::string anti = "k,l\n";
  for (int key = 0; key < 600; ++key) {
    const int width = std::max(rights(key), 1);
    for (int row = 0; lefts(key) + rights(key) != 0 && row < std::max(lefts(key), 1) * width; ++row) {
      const std::string left = to_string(key) + "," + (lefts(key) == 0 ? "" : "l" + to_string(row / width));
      full += left + "," + (rights(key) == 0 ? "" : "r" + to_string(row % width)) + "\n";
      if (rights(key) == 0) anti += left + "\n";
    }
  }
  for_each_instruction_set([&] {
    const RunResult result = run_once(parse_job("join --full --on k a.csv b.csv"), get_default_config());
    EXPECT_TRUE(is_same_text(result.get_output(), full));
    EXPECT_THAT(result.report.warnings.at(0).text(), testing::HasSubstr("many-to-many on 50 of its keys"));
    EXPECT_TRUE(
        is_same_text(run_once(parse_job("join --anti --on k a.csv b.csv"), get_default_config()).get_output(), anti));
  });
}

}  // namespace
}  // namespace tenon::test
