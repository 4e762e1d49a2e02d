// Tables that cross a back end's work unit boundaries: tiles, blocks, sort rounds and aggregate tree levels.
#include "tests/engine/engine_fixture.hpp"

namespace tenon::test {
namespace {

using std::to_string;

/// A permutation of [0, count). `count` must not be a multiple of 7919.
int permute_index(int i, int count) { return static_cast<int>(std::int64_t{i} * 7919 % count); }

TEST_P(BackendTest, AggregatesOfLongKeyRunsAreExactAtAnyOffset) {
  // Key 0 has the first 33,000 rows, which exceeds 32 cubed. The minimum and maximum each occur twice.
  const auto key = [](int i) { return i < 33000 ? 0 : i < 33031 ? 1 : i < 35200 ? 2 : 3; };
  const auto value = [](int i) -> std::string {
    if (i == 1500 || i == 20000) return i == 1500 ? "-7.0" : "-7";
    if (i == 34000 || i == 34900) return i == 34000 ? "9.00" : "9";
    return i % 10 == 3 ? "" : "1";
  };
  write_file("a.csv", make_csv_lines("k,v", 35264, [&](int i) { return to_string(key(i)) + "," + value(i); }));
  write_file("b.csv", make_csv_lines("k,v", 1100, [](int i) { return "2," + to_string(i); }));
  const Job job = parse_job("group --on k --sum v --min v --max v --count-distinct 2:v a.csv b.csv --out-header no");
  EXPECT_EQ(run_once(job, get_default_config()).get_output(),
            "0,29684.0,-7.0,1,,,,\n"
            "1,28,1,1,,,,\n"
            "2,1968.00,1,9.00,604450,0,1099,1100\n"
            "3,57,1,1,,,,\n");
}

TEST_P(BackendTest, KeysThatDifferAtEveryDepthSortStably) {
  constexpr int kKeyCount = 1024;
  const auto key = [](int number) {
    std::string text;
    for (int digit_index = 4; digit_index >= 0; --digit_index)
      text += "/ten bytes" + to_string(number >> (2 * digit_index) & 3);
    return text;
  };
  write_file("a.csv", make_csv_lines("k,copy", 3 * kKeyCount, [&](int i) {
               return key(permute_index(i, kKeyCount)) + "," + to_string(i / kKeyCount);
             }));
  EXPECT_TRUE(is_same_text(
      run_once(parse_job("union --on k a.csv"), get_default_config()).get_output(),
      make_csv_lines("k,copy", 3 * kKeyCount, [&](int i) { return key(i / 3) + "," + to_string(i % 3); })));
}

TEST_P(BackendTest, ShortRowsCrossBlockBoundariesAtEveryAlignment) {
  constexpr int kRowCount = 20000;
  const auto row = [](int i) { return to_string(i) + "," + std::string(1 + i * i % 1009 % 17, 'x'); };
  write_file("a.csv", make_csv_lines("k,note", kRowCount, [&](int i) { return row(permute_index(i, kRowCount)); }));
  EXPECT_TRUE(is_same_text(run_once(parse_job("union --on k a.csv"), get_default_config()).get_output(),
                           make_csv_lines("k,note", kRowCount, row)));
}

TEST_P(BackendTest, RowsOfEveryLengthKeepTheirBytes) {
  constexpr int kRowCount = 700;
  // Every fifth key has a combining accent, which only the host can normalise.
  const auto key = [](int i, const char* accented) { return to_string(1000 + i) + (i % 5 == 0 ? accented : "e"); };
  const auto note = [](int i) {
    return "\"" + std::string(i / 2, 'x') + "\"\"\n" + std::string((i + 1) / 2, 'y') + "\"";
  };
  const auto left = [&](int i) { return key(i, "e\u0301") + "," + note(i); };
  write_file("a.csv", make_csv_lines("k,note", kRowCount, left));
  write_file("b.csv", make_csv_lines("k,n", kRowCount, [&](int i) {
               return key(permute_index(i, kRowCount), "\u00E9") + "," + to_string(permute_index(i, kRowCount));
             }));
  EXPECT_TRUE(
      is_same_text(run_once(parse_job("join --on k a.csv b.csv"), {GetParam(), 2, {.general_path = true}}).get_output(),
                   make_csv_lines("k,note,n", kRowCount, [&](int i) { return left(i) + "," + to_string(i); })));
}

}  // namespace
}  // namespace tenon::test
