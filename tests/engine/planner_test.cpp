// Tests of the binder and the physical planner. They plan jobs and execute none.
#include "host/engine/planner/planner.hpp"

#include <gmock/gmock.h>

#include <filesystem>

#include "host/engine/common/resource_limits.hpp"
#include "host/engine/plan/serialization.hpp"
#include "host/engine/planner/binder.hpp"
#include "host/engine/planner/device_choice.hpp"
#include "host/engine/planner/open_inputs.hpp"
#include "tests/engine/engine_fixture.hpp"

namespace tenon::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

class PlannerTest : public testing::Test {
 protected:
  PlannerTest() {
    write_file("orders.csv", make_csv_lines("id,customer,amount,note", 4000, [](int i) {
                 return std::format("{},{},{},note {}", i, i % 50, i % 7, i);
               }));
    write_file("customers.csv", make_csv_lines("customer,city,name", 50,
                                               [](int i) { return std::format("{},city {},name {}", i, i % 5, i); }));
    write_file("cities.csv", make_csv_lines("city,zone", 5, [](int i) { return std::format("city {},{}", i, i); }));
  }

  PhysicalPlan plan_command(const std::string& command) {
    job_ = parse_job(command);
    tables_ = open_tables(job_, make_spill_context({}), {}, ReadScope::All, ResultMode::Stream);
    return plan_job(job_, bind_job(job_, tables_, options_.mode), tables_, options_);
  }

  /// The strategies from the first stage to the last, following each stage's first input.
  std::vector<StageStrategy> list_strategies(const std::string& command) {
    std::vector<StageStrategy> strategies;
    for (ConstPtr<StagePlan> stage = plan_command(command).result.stage; stage; stage = stage->inputs[0].upstream)
      strategies.insert(strategies.begin(), stage->strategy);
    return strategies;
  }

  static constexpr StageStrategy kSortMerge = StageStrategy::SortMerge;
  static constexpr StageStrategy kStreaming = StageStrategy::Streaming;
  static constexpr StageStrategy kBroadcast = StageStrategy::BroadcastJoin;
  static constexpr StageStrategy kPipeline = StageStrategy::JoinPipeline;
  const std::string join_ = "join --on customer orders.csv customers.csv";
  const std::string chain_ = "join --on customer --on city orders.csv customers.csv cities.csv";

  TempDirectory temp_directory_;
  PlannerOptions options_{.chunk_bytes = 16 << 10, .shuffle_budget = 1 << 30};
  Job job_;
  Tables tables_;
};

TEST_F(PlannerTest, BinderResolvesTheDefaultJoinKind) {
  EXPECT_EQ(resolve_join_kind(parse_job(join_)), JoinKind::Inner);
  EXPECT_EQ(resolve_join_kind(parse_job("join --asof id orders.csv orders.csv")), JoinKind::Left);
  EXPECT_EQ(resolve_join_kind(parse_job("group --on id --count orders.csv")), JoinKind::Full);
}

TEST_F(PlannerTest, BroadcastJoinNeedsInputOrderAndAPreservedProbeSide) {
  EXPECT_THAT(list_strategies(join_), ElementsAre(kSortMerge));
  EXPECT_THAT(list_strategies(join_ + " --order input"), ElementsAre(kBroadcast));
  EXPECT_THAT(list_strategies(join_ + " --order input --full"), ElementsAre(kSortMerge, kSortMerge));
  EXPECT_THAT(list_strategies(join_ + " --order input --report r.json"), ElementsAre(kSortMerge, kSortMerge));
  options_.shuffle_budget = 1000;
  EXPECT_THAT(list_strategies(join_ + " --order input"), ElementsAre(kSortMerge, kSortMerge));
}

TEST_F(PlannerTest, ChainIsOnePipelineUnlessItsRowsMustBeTracked) {
  EXPECT_THAT(list_strategies(chain_), ElementsAre(kPipeline));
  EXPECT_THAT(list_strategies(chain_ + " --unmatched 2:u.csv"), ElementsAre(kBroadcast, kBroadcast));
  EXPECT_THAT(list_strategies(chain_ + " --full"), ElementsAre(kSortMerge, kSortMerge, kSortMerge));
  options_.allows_join_pipeline = false;
  EXPECT_THAT(list_strategies(chain_), ElementsAre(kBroadcast, kBroadcast));
  options_.is_distributed = true;
  EXPECT_THAT(list_strategies(chain_), ElementsAre(kSortMerge, kSortMerge, kSortMerge));
}

TEST_F(PlannerTest, OnlyReferencedColumnsAreStored) {
  const ConstPtr<StagePlan> stage = plan_command(chain_ + " --select zone,amount").result.stage;
  EXPECT_THAT(stage->layout.get_stored_columns(0), ElementsAre(2));
  EXPECT_THAT(stage->layout.get_stored_columns(1), ElementsAre(1));
  EXPECT_THAT(stage->layout.get_stored_columns(2), ElementsAre(1));
  EXPECT_EQ(plan_command(join_ + " --select id --sort name").result.stage->inputs[0].outputs.size(), 2);
}

TEST_F(PlannerTest, LimitReachesUpstream) {
  const ConstPtr<StagePlan> stage = plan_command(join_ + " --full --order input --limit 3").result.stage;
  EXPECT_EQ(stage->inputs[0].upstream->rows_per_chunk, 3);
  EXPECT_EQ(find_core_stage(stage)->reduce.max_rows_per_key, 3);
  EXPECT_EQ(find_core_stage(plan_command(join_ + " --sort name --limit 3").result.stage)->reduce.max_rows_per_key,
            kNoLimit);
  options_.mode = ResultMode::CountOnly;
  EXPECT_THAT(list_strategies(join_ + " --sort name --limit 3"), ElementsAre(kSortMerge));
}

TEST_F(PlannerTest, PreaggregationDependsOnTheNumberOfKeys) {
  EXPECT_THAT(list_strategies("group --on amount --sum id orders.csv"), ElementsAre(kStreaming, kSortMerge));
  EXPECT_FALSE(plan_command("group --on id --sum amount orders.csv").result.stage->layout.get_partial_aggregate());
  write_file("repeats.csv",
             make_csv_lines("k,v", 40'000, [](int i) { return std::format("key {},1", i * 7919 % 1009); }));
  const std::optional<PartialAggregatePlan> aggregate =
      plan_command("group --on k --sum v repeats.csv --parts 2 -o out/").result.stage->layout.get_partial_aggregate();
  ASSERT_TRUE(aggregate);
  EXPECT_LT(aggregate->retained_fraction, 1);
}

TEST_F(PlannerTest, RuntimeFilterAndPrefixCompressionAlsoApplyToParts) {
  EXPECT_TRUE(plan_command(join_ + " --semi --parts 2 -o out/").result.stage->uses_runtime_filter);
  EXPECT_FALSE(plan_command(join_ + " --left").result.stage->uses_runtime_filter);
  write_file("urls.csv",
             make_csv_lines("url", 4000, [](int i) { return std::format("https://example.org/{}", i * 7919 % 4001); }));
  EXPECT_EQ(plan_command("join --on url urls.csv urls.csv --parts 2 -o out/").result.stage->get_key_prefix(),
            "https://example.org/");
}

TEST_F(PlannerTest, DeviceCostsFollowThePlan) {
  const auto classify = [&](const std::string& command) {
    const PhysicalPlan plan = plan_command(command);
    return make_job_profile(job_, plan, tables_, 8).kind;
  };
  EXPECT_EQ(classify(join_), JobProfile::Kind::Shuffle);
  EXPECT_EQ(classify(join_ + " --order input"), JobProfile::Kind::Broadcast);
  EXPECT_EQ(classify(join_ + " --order input --validate m:1"), JobProfile::Kind::Shuffle);
  EXPECT_EQ(classify("group --on id --sum amount orders.csv"), JobProfile::Kind::Aggregate);
  EXPECT_EQ(classify("union orders.csv"), JobProfile::Kind::Copy);
  EXPECT_EQ(classify("union orders.csv --sort amount"), JobProfile::Kind::Shuffle);
}

TEST_F(PlannerTest, DeserializedPlanHasTheSameStages) {
  const PhysicalPlan plan = plan_command(chain_ + " --full --indicator --where zone=1 --sort name --unmatched 1:u.csv");
  const auto copy = deserialize<PhysicalPlan>(serialize(plan));
  EXPECT_EQ(copy.output->outputs, plan.output->outputs);
  EXPECT_EQ(copy.unmatched.at(0).names, plan.unmatched.at(0).names);
  const StagePlan* actual = copy.output->stage.get();
  for (const StagePlan* expected = plan.output->stage.get(); expected != nullptr;
       expected = expected->inputs[0].upstream.get()) {
    ASSERT_NE(actual, nullptr);
    EXPECT_TRUE(actual->layout == expected->layout);
    EXPECT_EQ(actual->inputs[0].outputs, expected->inputs[0].outputs);
    EXPECT_EQ(actual->inputs.back().filters.size(), expected->inputs.back().filters.size());
    actual = actual->inputs[0].upstream.get();
  }
  EXPECT_THROW(deserialize<PhysicalPlan>(serialize(plan).substr(0, 100)), Error);
}

TEST_F(PlannerTest, ExplainPrintsEachStageAndWritesNothing) {
  const std::string text = explain_job(parse_job(chain_ + " --sort name:desc --limit 5 --device cpu -o out.csv"));
  EXPECT_THAT(text,
              HasSubstr("      Sort customers.name descending\n        Join inner on customers.city = cities.city\n"));
  EXPECT_THAT(text, testing::ContainsRegex("Stage 1: broadcast join pipeline, about [34][0-9]{3} rows, on cpu\n"));
  EXPECT_THAT(text, HasSubstr("Stage 3: sort, about 5 rows, on cpu\n"));
  EXPECT_FALSE(std::filesystem::exists("out.csv"));
}

}  // namespace
}  // namespace tenon::test
