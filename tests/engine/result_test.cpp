// The lazily evaluated Result: counts, row ranges and views.
#include "host/engine/result.hpp"

#include "tests/engine/engine_fixture.hpp"

namespace tenon::test {
namespace {

Result::Pointer open_result(const std::string& command, const RunConfig& config,
                            const Result::Pointer& earlier = nullptr) {
  return Result::open(config.apply_to(parse_job(command)), {.tuning = config.tuning}, earlier);
}

/// Formats one line per row, with a space after each field and a dash for null padding.
std::string format_rows(const Result::Pointer& result, std::uint64_t first = 0, std::uint64_t count = 100) {
  std::string text;
  for (const ResultRow& row : result->fetch_rows(first, count)) {
    for (const auto& cell : row.cells) text += cell.value_or("-") + " ";
    text += "\n";
  }
  return text;
}

const FileContents kTowns = {{"a.csv", "id,town\n2,\"Le\nMans\"\n1,Oslo\n3,\n"},
                             {"b.csv", "id,size\n3,30\n2,200\n4,9\n5\n"}};
const std::string kLeft = "join --left --on id a.csv b.csv --ragged skip";

TEST_P(BackendTest, AResultInInputOrderIsTheSameAfterAnyOtherKind) {
  write_file("a.csv", make_csv_lines("k,n", 300, [](int i) {
               return std::to_string(i % 4 == 0 ? 7 : i % 5) + "," + std::to_string(i);
             }));
  write_file("b.csv", "k,w\n7,seven\n2,two\n9,nine\n2,again\n");
  for (const RunConfig& config : make_run_configs(GetParam())) {
    Result::Pointer result;
    for (const auto& [kind, rows] : {std::pair{"--left", 345U}, {"", 165U}, {"--full", 346U}, {"--left", 345U}}) {
      result = open_result(std::string("join --on k a.csv b.csv --order input ") + kind, config, result);
      EXPECT_EQ(result->row_count(), rows) << kind << config.to_debug_string();
      EXPECT_EQ(format_rows(result->get_unmatched_rows(1, {})), "9 nine \n");
      EXPECT_EQ(result->get_unmatched_rows(0, {})->row_count(), 180U);
      const Report& report = result->report();
      EXPECT_EQ(report.inputs[0].matched, 120U);
      ASSERT_EQ(report.hot_keys.size(), 2U);
      EXPECT_EQ(report.hot_keys[0].rows_in, (std::vector<std::uint64_t>{45, 2}));
      EXPECT_EQ(report.hot_keys[1].rows_in, (std::vector<std::uint64_t>{75, 1}));
    }
    EXPECT_EQ(format_rows(result, 0, 4), "7 0 seven \n1 1 - \n2 2 two \n2 2 again \n");
    EXPECT_EQ(result->fetch_rows(3, 1).at(0).origins.at(1).line, 5U);
  }
}

TEST_P(BackendTest, ResultRowsReportNullPaddingAndOrigins) {
  write_files(kTowns);
  for (const RunConfig& config : make_run_configs(GetParam())) {
    const Result::Pointer result = open_result(kLeft, config);
    EXPECT_EQ(format_rows(result), "1 Oslo - \n2 Le\nMans 200 \n3  30 \n");
    EXPECT_EQ(format_rows(result, 3), "");
    const std::vector<RowSource> origins = result->fetch_rows(2, 1).at(0).origins;
    ASSERT_EQ(origins.size(), 2U);
    EXPECT_EQ(origins[0].file + ":" + std::to_string(origins[0].line), "a.csv:5");
    EXPECT_EQ(origins[1].file + ":" + std::to_string(origins[1].line), "b.csv:2");
    EXPECT_TRUE(result->columns().at(0).is_key);
    EXPECT_EQ(result->columns().at(2).input, 1U);
  }
}

TEST_P(BackendTest, AResultIsSortedFilteredAndSearched) {
  write_files(kTowns);
  for (const RunConfig& config : make_run_configs(GetParam())) {
    const Control control{.tuning = config.tuning};
    const Result::Pointer result = open_result(kLeft, config);
    EXPECT_EQ(format_rows(result->apply_view({.sort = {{2}}}, control)), "3  30 \n2 Le\nMans 200 \n1 Oslo - \n");
    EXPECT_EQ(format_rows(result->apply_view({.filters = {{std::nullopt, "OSL"}}}, control)), "1 Oslo - \n");
    EXPECT_EQ(format_rows(result->apply_view({.sort = {{0, true}}, .filters = {{2, "0"}}}, control)),
              "3  30 \n2 Le\nMans 200 \n");
    EXPECT_EQ(result->find_text("mans", 0, control), 1U);
    EXPECT_EQ(result->find_text("mans", 2, control), std::nullopt);
    EXPECT_EQ(format_rows(result->get_unmatched_rows(1, control)), "4 9 \n");
    EXPECT_EQ(result->get_rejected_rows(control)->fetch_rows(0, 9).at(0).cells.at(1), "5");
    result->save({.path = "part.csv"}, {2, 0}, control);
    EXPECT_EQ(read_file("part.csv"), "size,id\n,1\n200,2\n30,3\n");
  }
}

TEST_P(BackendTest, ResultIsReusedForAnotherJoinTypeUntilStale) {
  write_files(kTowns);
  const Result::Pointer left = open_result(kLeft, get_default_config());
  EXPECT_EQ(format_rows(open_result("join --right --on id a.csv b.csv --ragged skip", get_default_config(), left), 2),
            "4 - 9 \n");
  EXPECT_EQ(format_rows(open_result("join --anti --on id a.csv b.csv --ragged skip", get_default_config(), left)),
            "1 Oslo \n");
  EXPECT_FALSE(left->is_stale());
  write_file("b.csv", "id,size\n1,7\n");
  EXPECT_TRUE(left->is_stale());
  EXPECT_EQ(format_rows(open_result("join --on id a.csv b.csv --ragged skip", get_default_config(), left)),
            "1 Oslo 7 \n");
}

TEST_P(BackendTest, RowsBeyond32BitsAreAddressableWithoutMaterialization) {
  write_file("a.csv", make_csv_lines("k,n", 2000, [](int i) { return "hot," + std::to_string(i); }));
  const std::string join = "join --on k a.csv a.csv a.csv";
  for (const RunConfig& config : {get_default_config(), RunConfig{GetParam(), 2, {}, kTinyMemoryLimit}}) {
    const Result::Pointer result = open_result(join, config);
    EXPECT_EQ(result->row_count(), 8'000'000'000U);
    EXPECT_EQ(format_rows(result, 4'294'967'295, 2), "hot 1073 1483 1295 \nhot 1073 1483 1296 \n");
    EXPECT_EQ(format_rows(result, 7'999'999'999), "hot 1999 1999 1999 \n");
    const RunResult dry = run_once(parse_job(join), config, {.dry_run = true});
    EXPECT_EQ(dry.report.rows_out, 8'000'000'000U);
    EXPECT_EQ(dry.report.hot_keys.at(0).key, "hot");
    EXPECT_EQ(dry.files, FileContents{});
  }
}

TEST_P(BackendTest, HotKeysAreOrderedByOutputRowCount) {
  write_files({{"a.csv", "k\nx\ny\ny\nz\nz\nz\n"}, {"b.csv", "k\nx\ny\ny\nz\n"}});
  for (const RunConfig& config : make_run_configs(GetParam())) {
    std::string hot;
    for (const HotKey& key :
         run_once(parse_job("join --on k a.csv b.csv"), config, {.dry_run = true}).report.hot_keys) {
      hot += key.key + std::to_string(key.rows_out) + " ";
    }
    EXPECT_EQ(hot, "y4 z3 ") << config.to_debug_string();
  }
}

}  // namespace
}  // namespace tenon::test
