// Tests JoinPipeline and SemiJoinFilter through the back-end interface, against nested loops over the same tables.
#include <gtest/gtest.h>

#include <format>
#include <map>
#include <random>
#include <set>
#include <thread>

#include "kernels/common/row_block.hpp"
#include "kernels/cpu/backend.hpp"

namespace tenon {
namespace {

/// The columns are the row's own key and two more fields. No field needs quotes, and an empty one is null.
using TestRow = std::array<std::string, 3>;
using TestTable = std::vector<TestRow>;
constexpr std::uint32_t kColumnCount = 3;

struct TestStep {
  JoinKind kind = JoinKind::Inner;
  std::uint32_t input = 0;  // of the probe key
  std::uint32_t column = 0;
};

struct TestJoin {
  std::vector<TestTable> tables;
  std::vector<TestStep> steps;
  DuplicateMatchPolicy multiple = DuplicateMatchPolicy::All;
  bool match_nulls = false;
  bool counts_every_match = true;
};

struct JoinOutput {
  std::string text;
  std::uint64_t matched_probe_rows = 0;
  std::vector<std::string> step_stats;
};

void run_on_two_threads(std::uint64_t count, const std::function<void(std::uint64_t)>& function) {
  const auto run_from = [&](std::uint64_t first) {
    for (std::uint64_t i = first; i < count; i += 2) function(i);
  };
  const std::jthread other(run_from, 1);
  run_from(0);
}

std::unique_ptr<HostScanner> scan_table(std::span<const TestRow> rows, std::uint32_t input) {
  static const KeyColumnSpec key{};
  static const ColumnCopyRange copy{.count = kColumnCount, .starts_field_group = true, .is_group_per_column = true};
  const auto spec = std::make_shared<const ScanSpec>(ScanSpec{.column_count = kColumnCount,
                                                              .input = input,
                                                              .field_group_count = kColumnCount,
                                                              .max_row_bytes = 1000,
                                                              .key = {&key, 1},
                                                              .copies = {&copy, 1}});
  std::string text;
  for (const TestRow& row : rows) text += std::format("{},{},{}\n", row[0], row[1], row[2]);
  std::unique_ptr<HostScanner> scanner = cpu::make_chunk_scanner({});
  const std::span<char> buffer = scanner->get_buffer(text.size());
  std::ranges::copy(text, buffer.begin());
  scanner->find_rows(spec, {buffer.data(), buffer.size()}, true);
  scanner->encode_rows(1);
  return scanner;
}

RowBlockSlice take_slice(ChunkScanner& scanner) {
  const PartitionedBatch batch = scanner.partition_rows(std::make_shared<RangePartitioner>(), false);
  return {batch.block, 0, batch.offsets[1]};
}

/// The first slice is empty.
BuildRows encode_table(std::span<const TestRow> rows, std::uint32_t input, std::size_t slice_rows) {
  BuildRows encoded{{RowBlockSlice{}}, rows.size()};
  for (std::size_t i = 0; i < rows.size(); i += slice_rows)
    encoded.slices.push_back(take_slice(*scan_table(rows.subspan(i, std::min(slice_rows, rows.size() - i)), input)));
  return encoded;
}

std::unique_ptr<JoinPipeline> make_pipeline(const TestJoin& join) {
  JoinPipelineSpec spec{
      .multiple = join.multiple, .match_nulls = join.match_nulls, .counts_every_match = join.counts_every_match};
  std::vector<BuildRows> build_sides;
  for (std::uint32_t i = 0; i < join.steps.size(); ++i) {
    const TestStep& step = join.steps[i];
    spec.steps.push_back({step.kind});
    if (i != 0) spec.steps[i].key.push_back({step.input, {step.column, step.column, kColumnCount}});
    build_sides.push_back(encode_table(join.tables[i + 1], i + 1, 37));
  }
  return cpu::make_backend({}, 0)->make_join_pipeline(std::make_shared<JoinPipelineSpec>(spec), std::move(build_sides),
                                                      run_on_two_threads);
}

/// Writes the last field of each input followed by `;`, or `-;` for an input that has no row.
ConstPtr<OutputProgram> make_last_fields_program(std::uint32_t input_count) {
  struct Storage {
    std::string text = "-;\n" + std::string(kPadding, '\0');
    std::vector<Operand> operands;
    std::vector<OutputInstruction> instructions;
    OutputProgram program;
  };
  const auto storage = std::make_shared<Storage>();
  for (std::uint32_t input = 0; input < input_count; ++input) {
    storage->operands.push_back({input, {2, 2, kColumnCount}});
    storage->instructions.push_back({.before = {1, input == 0 ? 0U : 1U}, .operands = {input, 1}, .fill = {0, 1}});
  }
  storage->text += ',';
  storage->program = {.delimiter = {static_cast<std::uint32_t>(storage->text.size() - 1), 1},
                      .row_end = {1, 2},
                      .input_count = input_count,
                      .text = make_span(storage->text),
                      .instructions = make_span(storage->instructions),
                      .operands = make_span(storage->operands)};
  return {storage, &storage->program};
}

std::string format_range(const PartitionResult& result, std::uint64_t begin, std::uint64_t end, std::uint64_t bytes) {
  const ConstPtr<OutputProgram> program =
      make_last_fields_program(static_cast<std::uint32_t>(result.get_stats().inputs.size()));
  Buffer<char> text;
  while (begin < end) begin += result.write(program, begin, end, bytes, text).row_count;
  return {text.begin(), text.end()};
}

std::string format_step_stats(const JoinStepStats& stats) {
  std::string text =
      std::format("probe={} has_match={} matched={} distinct={} many_to_many={} worst={} hot=", stats.probe_row_count,
                  stats.has_match, stats.matched_build_rows, stats.distinct_build_keys, stats.many_to_many_keys,
                  stats.worst_many_to_many ? stats.worst_many_to_many->output_row_count : 0);
  for (const KeyGroupInfo& key : stats.hot_keys) text += std::format("{} ", key.output_row_count);
  return text;
}

JoinOutput run_pipeline_join(const TestJoin& join, JoinPipeline& pipeline, std::size_t slice_rows) {
  JoinOutput output;
  const std::span<const TestRow> table = join.tables[0];
  for (std::size_t i = 0; i < table.size(); i += slice_rows) {
    const std::span rows = table.subspan(i, std::min(slice_rows, table.size() - i));
    const std::shared_ptr<const PartitionResult> result = pipeline.probe(take_slice(*scan_table(rows, 0)), rows.size());
    output.text += format_range(*result, 0, result->get_stats().output_row_count, 10 * slice_rows);
    output.matched_probe_rows += result->get_stats().inputs[0].matched;
  }
  for (const JoinStepStats& stats : pipeline.finish(run_on_two_threads))
    output.step_stats.push_back(format_step_stats(stats));
  return output;
}

using RowTuple = std::vector<const TestRow*>;

/// Joins `tuples` with the build input of step `index`, and fills all of `stats` but `matched_build_rows`.
std::vector<RowTuple> join_by_nested_loops(const TestJoin& join, std::size_t index, const std::vector<RowTuple>& tuples,
                                           JoinStepStats& stats) {
  const TestStep& step = join.steps[index];
  std::map<std::string, RowTuple> rows_by_key;
  for (const TestRow& row : join.tables[index + 1]) {
    if (!row[0].empty() || join.match_nulls) rows_by_key[row[0]].push_back(&row);
  }
  stats = {.probe_row_count = tuples.size(), .distinct_build_keys = rows_by_key.size() - rows_by_key.count("")};

  std::vector<RowTuple> joined;
  std::map<std::string, std::uint64_t> probe_counts;
  for (const RowTuple& tuple : tuples) {
    const std::string key = tuple[step.input] == nullptr ? "" : (*tuple[step.input])[step.column];
    RowTuple matches(step.kind == JoinKind::Left ? 1 : 0, nullptr);
    if (rows_by_key.contains(key)) {
      matches = rows_by_key[key];
      ++probe_counts[key];
      if (join.multiple == DuplicateMatchPolicy::First) matches = {matches.front()};
      if (join.multiple == DuplicateMatchPolicy::Last) matches = {matches.back()};
    }
    for (const TestRow* match : matches) joined.emplace_back(tuple).push_back(match);
  }

  stats.has_match = !probe_counts.empty();
  std::multiset<std::uint64_t, std::greater<>> output_counts;
  for (const auto& [key, probe_count] : probe_counts) {
    const std::uint64_t factor = join.multiple == DuplicateMatchPolicy::All ? rows_by_key[key].size() : 1;
    const std::uint64_t count = probe_count * factor;
    if (count > 1 && (join.counts_every_match || rows_by_key[key].size() > 1)) output_counts.insert(count);
    if (probe_count == 1 || factor == 1) continue;
    ++stats.many_to_many_keys;
    if (!stats.worst_many_to_many || count > stats.worst_many_to_many->output_row_count)
      stats.worst_many_to_many = KeyGroupInfo{key, count};
  }
  for (const std::uint64_t count : output_counts) {
    if (stats.hot_keys.size() < kMaxHotKeys) stats.hot_keys.push_back({"", count});
  }
  return joined;
}

JoinOutput run_reference_join(const TestJoin& join) {
  std::vector<RowTuple> tuples;
  for (const TestRow& row : join.tables[0]) tuples.push_back({&row});
  std::vector<JoinStepStats> stats(join.steps.size());
  for (std::size_t i = 0; i < stats.size(); ++i) tuples = join_by_nested_loops(join, i, tuples, stats[i]);

  JoinOutput output;
  std::vector<std::set<const TestRow*>> matched_rows(join.tables.size());
  for (const RowTuple& tuple : tuples) {
    for (std::size_t input = 0; input < tuple.size(); ++input) {
      output.text += (tuple[input] == nullptr ? "-" : (*tuple[input])[2]) + ";";
      if (tuple[input] != nullptr && (input != 0 || !std::ranges::contains(tuple, nullptr)))
        matched_rows[input].insert(tuple[input]);
    }
    output.text += '\n';
  }
  output.matched_probe_rows = matched_rows[0].size();
  for (std::size_t i = 0; i < stats.size(); ++i) {
    stats[i].matched_build_rows = matched_rows[i + 1].size();
    output.step_stats.push_back(format_step_stats(stats[i]));
  }
  return output;
}

/// Keys are null, integers, short texts, or long texts with a common prefix.
std::string make_test_key(std::uint64_t number) {
  if (number == 0) return "";
  return std::format("{}{}", std::array{"", "k", "a key of more than eight bytes "}[number % 3], number);
}

TestTable make_random_table(std::mt19937& random, std::size_t row_count, std::size_t key_count, bool has_unique_keys) {
  TestTable table;
  for (std::size_t i = 0; i < row_count; ++i) {
    const bool repeats_key = i != 0 && random() % 3 == 0;
    const std::string key = has_unique_keys ? make_test_key(i)
                            : repeats_key   ? table.back()[0]
                                            : make_test_key(random() % key_count);
    table.push_back({key, make_test_key(random() % key_count), std::format("r{}", i)});
  }
  return table;
}

TEST(JoinPipelineTest, RandomChainsGiveTheRowsAndStatisticsOfNestedLoops) {
  for (unsigned seed = 0; seed < 150; ++seed) {
    SCOPED_TRACE(std::format("seed={}", seed));
    std::mt19937 random(seed);
    TestJoin join{.multiple = std::array{DuplicateMatchPolicy::All, DuplicateMatchPolicy::All,
                                         DuplicateMatchPolicy::First, DuplicateMatchPolicy::Last}[random() % 4],
                  .match_nulls = random() % 2 == 0,
                  .counts_every_match = random() % 2 == 0};
    const std::size_t key_count = 10 + random() % 150;
    join.tables.push_back(make_random_table(random, random() % 300, key_count, false));
    std::vector<std::uint32_t> key_sources{0};
    for (std::uint32_t input = 1, last_input = 1 + random() % 3; input <= last_input; ++input) {
      TestStep& step = join.steps.emplace_back(TestStep{random() % 2 == 0 ? JoinKind::Inner : JoinKind::Left});
      if (input != 1) step = {step.kind, key_sources[random() % key_sources.size()], random() % 2 == 0 ? 0U : 1U};
      const bool has_unique_keys = random() % 2 == 0;
      join.tables.push_back(make_random_table(random, random() % (2 * key_count), key_count, has_unique_keys));
      if (has_unique_keys || join.multiple != DuplicateMatchPolicy::All) key_sources.push_back(input);
    }

    const std::unique_ptr<JoinPipeline> pipeline = make_pipeline(join);
    ASSERT_NE(pipeline, nullptr);
    const JoinOutput actual = run_pipeline_join(join, *pipeline, 1 + random() % 300);
    const JoinOutput expected = run_reference_join(join);
    ASSERT_EQ(actual.text, expected.text);
    ASSERT_EQ(actual.matched_probe_rows, expected.matched_probe_rows);
    ASSERT_EQ(actual.step_stats, expected.step_stats);
  }
}

TEST(JoinPipelineTest, DuplicateKeysAreCountedAndAddressedWithoutExpansion) {
  TestTable table;
  for (int i = 0; i < 10'000; ++i) table.push_back({"1", "1", std::to_string(i)});
  const TestJoin join{{table, table, table}, {{}, {.input = 0, .column = 1}}};
  const std::unique_ptr<JoinPipeline> pipeline = make_pipeline(join);
  const std::shared_ptr<const PartitionResult> result =
      pipeline->probe(take_slice(*scan_table(table, 0)), table.size());

  EXPECT_EQ(result->get_stats().output_row_count, 1'000'000'000'000U);
  EXPECT_EQ(format_range(*result, 1234'9999'9999, 1235'0000'0001, 1000), "1234;9999;9999;\n1235;0;0;\n");
  const std::vector<JoinStepStats> stats = pipeline->finish(run_on_two_threads);
  ASSERT_EQ(stats[1].hot_keys.size(), 1U);
  EXPECT_EQ(stats[1].hot_keys[0].inputs[0].count, 100'000'000U);
  EXPECT_EQ(stats[1].hot_keys[0].inputs[1].count, 10'000U);
}

TEST(JoinPipelineTest, OutputRowCountSaturates) {
  TestJoin join{std::vector(8, TestTable(1000, {"1", "1", "x"})), std::vector<TestStep>(7)};
  const std::shared_ptr<const PartitionResult> result =
      make_pipeline(join)->probe(take_slice(*scan_table(join.tables[0], 0)), 1000);
  EXPECT_EQ(result->get_stats().output_row_count, kCountSaturated);
}

TEST(JoinPipelineTest, LaterKeysAreNormalizedLikeScannedKeys) {
  const TestTable probe{{"1", " e\u0301 ", "decomposed"}, {"1", "\"a,\"\"b\"", "quoted"}, {"1", "\\N", "null"}};
  const TestTable last{{"\u00E9", "", "composed"}, {"\"a,\"\"b\"", "", "same"}, {"\\N", "", "unmatched"}};
  const TestJoin join{{probe, {{"1", "", "x"}}, last}, {{}, {JoinKind::Left, 0, 1}}};
  EXPECT_EQ(run_pipeline_join(join, *make_pipeline(join), 10).text,
            "decomposed;x;composed;\nquoted;x;same;\nnull;x;-;\n");
}

TEST(JoinPipelineTest, KeySourceWithDuplicateKeysIsRejected) {
  const TestTable table{{"1", "1", "a"}, {"1", "2", "b"}};
  EXPECT_EQ(make_pipeline({{table, table, table}, {{}, {.input = 1, .column = 1}}}), nullptr);
}

TEST(SemiJoinFilterTest, KeepsTheRequestedRowsAndCountsMatchedBuildRows) {
  const TestTable build{{"1", "", "a"}, {"1", "", "b"}, {"2", "", "c"}, {"", "", "d"}};
  const TestTable probe{{"3", "", "e"}, {"1", "", "f"}, {"", "", "g"}};
  for (const bool keep_matches : {true, false}) {
    const std::unique_ptr<SemiJoinFilter> filter =
        cpu::make_backend({}, 0)->make_semi_join_filter(encode_table(build, 1, 1), false, run_on_two_threads);
    EXPECT_EQ(filter->contains_keys(get_host_rows(take_slice(*scan_table(probe, 0))), probe.size()),
              (std::vector{false, true, false}));
    EXPECT_EQ(filter->count_matched_build_rows(run_on_two_threads), 0U);

    const std::unique_ptr<HostScanner> scanner = scan_table(probe, 0);
    EXPECT_EQ(filter->filter_rows(*scanner, keep_matches), keep_matches ? 2U : 1U);
    std::string kept_rows;
    for_each_row(get_host_rows(take_slice(*scanner)),
                 [&](EncodedRow row) { kept_rows += to_string_view(row.get_fields({2, 2, kColumnCount})); });
    EXPECT_EQ(kept_rows, keep_matches ? "f" : "eg");
    EXPECT_EQ(filter->count_matched_build_rows(run_on_two_threads), 2U);
  }
}

}  // namespace
}  // namespace tenon
