// Every line of an input is a row, the header, or counted as skipped.
#include <algorithm>
#include <array>

#include "tests/engine/engine_fixture.hpp"
#include "tests/engine/random_job.hpp"

namespace tenon::test {
namespace {

/// A file of one-line rows with a random mix of other lines, and how many of each kind it has.
struct DecoratedFile {
  std::string text;
  std::string options;
  std::string expected_rows = "id,n\n";
  InputReport counts;
  std::uint64_t line_count = 0;

  explicit DecoratedFile(RandomGenerator& rng) : line_end_(rng.choose<std::string>({"\n", "\r\n", "\r"})) {
    const bool has_comments = rng.has_chance_one_in(2);
    const bool is_bordered = rng.has_chance_one_in(3);
    const bool is_fenced = rng.has_chance_one_in(4);
    const auto add_filler = [&] {
      if (has_comments && rng.has_chance_one_in(3)) add_line("# 5\" note,\"", counts.comment_lines);
      if (rng.has_chance_one_in(4)) add_line("", counts.blank_lines);
    };
    if (has_comments) options += " --comment #";
    if (rng.has_chance_one_in(3)) add_line("Stock list", counts.title_lines), add_line("", counts.blank_lines);
    if (is_fenced) add_line("```", counts.rule_lines);
    if (is_bordered) add_line("+----+---+", counts.rule_lines);
    std::uint64_t header_lines = 0;
    add_line(is_bordered ? "| id | n |" : "id,n", header_lines);
    if (is_bordered || rng.has_chance_one_in(3)) add_line(is_bordered ? "+----+---+" : "--,--", counts.rule_lines);
    for (std::size_t id = 10, end = 13 + rng.next_below(9); id < end; ++id) {
      add_line(is_bordered ? "| " + std::to_string(id) + " | 5 |" : std::to_string(id) + ",5", counts.rows);
      expected_rows += std::to_string(id) + ",5\n";
      add_filler();
    }
    if (is_bordered) add_line("+----+---+", counts.rule_lines);
    if (rng.has_chance_one_in(2)) add_line("", counts.blank_lines), add_line("(3 rows)", counts.footer_lines);
    if (is_fenced) add_line("```", counts.rule_lines);
    if (rng.has_chance_one_in(3)) add_line("a,b,c,\"", counts.footer_lines), options += " --skip-footer 1";
  }

 private:
  void add_line(const std::string& line, std::uint64_t& count) {
    text += line + line_end_;
    ++count;
    ++line_count;
  }

  std::string line_end_;
};

auto get_line_counts(const InputReport& input) {
  return std::array{input.rows,       input.title_lines,  input.comment_lines,
                    input.rule_lines, input.footer_lines, input.blank_lines};
}

TEST_P(BackendTest, RowsAndSkippedLinesAccountForEveryLine) {
  for (unsigned seed = 1; seed <= 150; ++seed) {
    RandomGenerator rng(seed);
    const DecoratedFile file(rng);
    write_file("a.csv", file.text);
    SCOPED_TRACE(file.text + file.options);
    const RunResult result = run_once(parse_job("union a.csv" + file.options), make_random_config(GetParam(), rng));
    ASSERT_EQ(result.get_output(), file.expected_rows);
    const auto counts = get_line_counts(result.report.inputs.at(0));
    ASSERT_EQ(counts, get_line_counts(file.counts));
    ASSERT_EQ(std::ranges::fold_left(counts, std::uint64_t{1}, std::plus{}), file.line_count);
  }
}

TEST_P(BackendTest, TheLinesOfAFileWithoutRowsAreCountedToo) {
  write_files({{"t/1.csv", "x\n#a\n\n"}, {"t/2.csv", "x\nid,n\n#b\n1,5\n"}, {"t/3.csv", "x\n,\n"}});
  const RunResult result = run_command("union t --skip 1 --comment #");
  EXPECT_EQ(result.get_output(), "id,n\n1,5\n");
  EXPECT_EQ(get_line_counts(result.report.inputs.at(0)), (std::array<std::uint64_t, 6>{1, 3, 2, 0, 0, 2}));
}

}  // namespace
}  // namespace tenon::test
