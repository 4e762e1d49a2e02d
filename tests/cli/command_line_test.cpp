// A job round-trips through a command line and a job file, and committed job files keep their meaning.
#include "host/engine/command_line.hpp"

#include <gtest/gtest.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdio>
#include <fstream>
#include <iterator>
#include <random>
#include <set>
#include <sstream>

#include "host/cli/request.hpp"
#include "host/engine/job_file.hpp"
#include "host/engine/job_options.hpp"

namespace tenon {

void PrintTo(const Job& job, std::ostream* out) { *out << serialize_job(job, "job.json"); }

namespace {

constexpr std::array kJobFiles = {"version-1-join.json",  "version-1-chain.json",   "version-1-group.json",
                                  "version-1-union.json", "version-1-reading.json", "version-2-chain.json",
                                  "version-2-diff.json"};

Job parse_command(const std::string& command) {
  std::istringstream words(command);
  return cli::parse_request({std::istream_iterator<std::string>(words), {}}).job;
}

// Together the files contain every version 1 key. They must not be edited: later releases must open them.
TEST(JobFile, VersionOneKeepsItsMeaning) {
  ASSERT_EQ(chdir(JOBS), 0);
  EXPECT_EQ(load_job("version-1-join.json"),
            parse_command(
                "join sales.txt prices.xlsx --names sold,list -d 1:| --quote 1:' --escape 1:\\ --header 1:yes "
                "--skip 1:2 --encoding 1:gbk --ragged 1:skip --null 1:NA --null 1:- --on sku,day=1,2 --asof at=3 "
                "--where 1:shop!=web --dates 1:dmy --thousands 1:. --decimal-comma=1 --unmatched 1:lost.csv "
                "--sheet 2:2024 --no-header=2 --where *:year=2024 -i --ignore-width --numeric --match-nulls --inner "
                "--tolerance 2h --validate m:1 --fail-above-rows 5000000000 --order input --sort price:desc,sku "
                "--limit 10 --select sold.*,price=list.4 --fill ? --indicator -o out/ --format tsv "
                "--out-delimiter ; --out-header no --parts 3 --rejects bad.csv --report report.json --device cpu "
                "--threads 3 --memory-limit 512M --temp-dir scratch"));
  EXPECT_EQ(load_job("version-1-chain.json"),
            parse_command("join a.csv b.csv c/*.csv --on x=id --on b.y=id --multiple pair --template {1}\\t{2}"));
  EXPECT_EQ(load_job("version-1-group.json"), parse_command("group a.csv - --count --list-distinct 2:xs=x"));
  EXPECT_EQ(load_job("version-1-union.json"), parse_command("union a.csv --distinct"));
  EXPECT_EQ(load_job("version-1-reading.json"),
            parse_command(
                "group a.xlsx --sheet * --skip-footer 2 --comment # --file-column month --total-rows keep --sum n"));
}

// Together with the version 1 files, these contain every version 2 key. They must not be edited either.
TEST(JobFile, VersionTwoKeepsItsMeaning) {
  ASSERT_EQ(chdir(JOBS), 0);
  EXPECT_EQ(load_job("version-2-chain.json"),
            parse_command("join a.csv b.csv c.csv --on x=id --on y=id --semi=2 --left=3 --where year=2024 "
                          "--where *:state!=closed --ignore-accents --ignore-punctuation --invalid skip "
                          "--thousands 2:none -o out.xlsx --types auto --type id=text --type day=date"));
  EXPECT_EQ(load_job("version-2-diff.json"), parse_command("join --diff --on id a.csv b.csv --ignore-columns seen,by"));
}

TEST(JobFile, VersionOneConditionAppliesToAllInputsAfterSavingAsVersionTwo) {
  ASSERT_EQ(chdir(JOBS), 0);
  const std::string saved = serialize_job(load_job("version-1-join.json"), "job.json");
  EXPECT_TRUE(saved.contains(R"("version": 2)")) << saved;
  const Job job = parse_job(saved, "job.json");
  EXPECT_EQ(job.where, (std::vector<Condition>{{.column = "year", .text = "2024", .all_inputs = true}}));
  EXPECT_EQ(job.inputs[0].where, (std::vector<Condition>{{.column = "shop", .text = "web", .negated = true}}));
}

TEST(OptionTable, CommittedJobsSetEveryMember) {
  ASSERT_EQ(chdir(JOBS), 0);
  std::set<std::string_view> covered_keys;
  for (const char* name : kJobFiles) {
    const Job job = load_job(name);
    for (const JobOption* option : get_job_options()) {
      if (option->is_set(job)) covered_keys.insert(option->members[0].json_key);
    }
  }
  for (const JobOption* option : get_job_options()) {
    EXPECT_TRUE(option->members.empty() || covered_keys.contains(option->members[0].json_key)) << option->name;
  }
}

TEST(OptionTable, FindsAnOptionBySpellingOrMember) {
  const Job job{.inputs = {{}, {}}};
  const JobOption* ragged = find_job_option("--ragged");
  ASSERT_NE(ragged, nullptr);
  EXPECT_EQ(join_names(ragged->get_choices()), "pad, stop, skip");
  EXPECT_EQ(find_job_option(job, &job.inputs[1].read.ragged), ragged);
  EXPECT_EQ(find_job_option("-d"), find_job_option(job, &job.inputs[0].read.delimiter));
  EXPECT_EQ(find_job_option("--rag"), nullptr);
  EXPECT_EQ(find_job_option(job, &job.command), nullptr);
}

TEST(CommandLine, StepKindOfTwoInputsIsTheJobsKind) {
  EXPECT_EQ(parse_command("join --on id a.csv b.csv --left=b"), parse_command("join --on id a.csv b.csv --left"));
}

TEST(CommandLine, JobKindReplacesSavedStepKinds) {
  ASSERT_EQ(chdir(JOBS), 0);
  const Job job = parse_command("run version-2-chain.json --full --anti=3");
  EXPECT_EQ(job.kind, JoinKind::Full);
  EXPECT_EQ(job.inputs[1].kind, std::nullopt);
  EXPECT_EQ(job.inputs[2].kind, JoinKind::Anti);
}

/// Generates strings from fragments that have a special meaning in options, lists or the shell.
class SpecialTextGenerator {
 public:
  std::string operator()() {
    static constexpr std::array kFragments = {"a", "b", "1", "2", ":",  ",", "=",  "!",    "\"",    "'",
                                              " ", ".", "$", "*", "\\", "é", "\n", "\x1b", ":desc", "--left"};
    std::string text;
    for (std::size_t size = 1 + random_() % 3; size > 0; --size) text += kFragments[random_() % kFragments.size()];
    return text;
  }

 private:
  std::mt19937 random_{1};
};

/// Returns copies of the committed jobs with generated strings as column names and values.
std::vector<Job> make_jobs_with_special_text() {
  SpecialTextGenerator text;
  std::vector<Job> jobs;
  for (const char* name : kJobFiles) jobs.insert(jobs.end(), 200, load_job(name));
  for (Job& job : jobs) {
    for (Input& input : job.inputs) {
      for (auto* texts : {&input.keys, &input.chain_keys, &input.read.nulls})
        std::ranges::generate(*texts, std::ref(text));
      for (Condition& condition : input.where) condition = {text(), text(), condition.negated};
      input.read.delimiter = text();
    }
    for (Condition& condition : job.where) condition = {text(), text(), condition.negated, condition.all_inputs};
    std::ranges::generate(job.ignore_columns, std::ref(text));
    for (ColumnTypeRequest& request : job.output.type_requests) request.column = text();
    for (Selection& selection : job.select) selection = {text(), text()};
    for (SortColumn& sort : job.sort) sort.column = text();
    for (Aggregate& aggregate : job.aggregates) {
      aggregate.name = text();
      if (!aggregate.column.empty()) aggregate.column = text();
    }
    job.fill = text();
  }
  return jobs;
}

TEST(JobFile, OpensAsItWasSaved) {
  ASSERT_EQ(chdir(JOBS), 0);
  for (const Job& job : make_jobs_with_special_text())
    ASSERT_EQ(parse_job(serialize_job(job, "../j.json"), "../j.json"), job);
}

TEST(CommandLine, ParsesToTheSameJob) {
  ASSERT_EQ(chdir(JOBS), 0);
  for (const Job& job : make_jobs_with_special_text()) {
    SCOPED_TRACE(format_command_line(job));
    ASSERT_EQ(cli::parse_request(make_command_arguments(job)).job, job);
  }
}

TEST(CommandLine, ReachesTheProgramUnchangedThroughBash) {
  ASSERT_EQ(chdir(JOBS), 0);
  const std::string path = testing::TempDir() + "tenon-arguments-" + std::to_string(getpid());
  std::string script = "tenon() { printf '%s\\0' \"$@\"; }\n";
  std::string expected;
  for (const Job& job : make_jobs_with_special_text()) {
    script += format_command_line(job) + '\n';
    for (const std::string& argument : make_command_arguments(job)) expected += argument + '\0';
  }
  std::FILE* bash = popen(("bash > " + path).c_str(), "w");
  ASSERT_NE(bash, nullptr);
  std::fputs(script.c_str(), bash);
  ASSERT_EQ(pclose(bash), 0);
  std::ostringstream received;
  received << std::ifstream(path).rdbuf();
  std::remove(path.c_str());
  EXPECT_TRUE(received.str() == expected);
}

}  // namespace
}  // namespace tenon
