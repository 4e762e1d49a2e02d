// Injects a failure into the Nth call of each kind, for every N. Each run must return the correct result, or fail with
// one error and modify no file.
#include <sys/resource.h>

#include <algorithm>
#include <csignal>
#include <filesystem>

#include "kernels/common/fault_injection.hpp"
#include "tests/engine/allocation_failure.hpp"
#include "tests/engine/engine_fixture.hpp"

namespace tenon::test {
namespace {

namespace fs = std::filesystem;

std::atomic<long> remaining_call_count;
std::atomic<FaultPoint> injected_fault_point;

bool is_nth_call() { return remaining_call_count.fetch_sub(1) == 1; }
bool is_nth_call_at(FaultPoint point) { return point == injected_fault_point && is_nth_call(); }

long count_open_files() { return std::distance(fs::directory_iterator("/proc/self/fd"), {}); }

/// Small jobs that spill, and together cover every input and output path.
const std::vector<std::string> kJobs = {
    "join --full --on k a.csv b -o old.csv --unmatched 1:old-side.csv --rejects new.csv --ragged skip --order input",
    "group --on k --sum n --list-distinct n a.csv -o parts/ --parts 2",
    "union a.csv latin.csv --encoding 2:latin1 --sort n:desc -o new.csv.gz",
};

std::string make_csv(int rows, int step) {
  return make_csv_lines("k,n,note", rows, [=](int i) {
    return std::to_string(i * step % 67) + "," + std::to_string(i) + "," + std::string(90, 'x');
  });
}

void write_inputs() {
  write_files({{"a.csv", make_csv(160, 5)},
               {"b/1.csv", make_csv(10, 7)},
               {"b/2.csv", make_csv(10, 11) + "ragged\n"},
               {"latin.csv", "k,n,note\n1,1,caf\xE9\n"},
               {"old.csv", "old\n"},
               {"old-side.csv", "old\n"}});
}

Job make_spilling_job(const std::string& command, Device device) {
  return RunConfig{device, 2, {}, kTinyMemoryLimit}.apply_to(parse_job(command + " --temp-dir ."));
}

/// Runs `job` with `hook` installed in `slot`.
template <class Hook>
Report run_with_hook(const Job& job, std::atomic<Hook>& slot, Hook hook,
                     const Control& control = RunConfig{.memory_limit = kTinyMemoryLimit}.make_control()) {
  const std::unique_ptr<std::atomic<Hook>, void (*)(std::atomic<Hook>*)> unhook(&slot, [](auto* at) { *at = nullptr; });
  slot = hook;
  return run_job(job, control);
}

void check_run(const RunResult& actual, const RunResult& expected, int status) {
  ASSERT_EQ(actual.find_invariant_violation(), "") << actual.error;
  if (actual.status == 0) {
    ASSERT_TRUE(is_same_text(actual.format_all(), expected.format_all()));
  } else {
    ASSERT_EQ(actual.status, status) << actual.error;
    ASSERT_NE(actual.error, "");
  }
}

/// Runs each job with a failure at call 1, 1 + stride, and so on, until a run makes fewer calls.
void inject_at_each_call(Device device, int status, long stride, const std::function<Report(const Job&)>& run) {
  write_inputs();
  for (const std::string& command : kJobs) {
    if (testing::Test::HasFailure()) return;
    const Job job = make_spilling_job(command, device);
    const RunResult expected = capture_run_result([&] { return run_job(job); });
    ASSERT_EQ(expected.error, "");
    const long files = count_open_files();
    int failure_count = 0;
    for (long nth = 1; !testing::Test::HasFailure(); nth += stride) {
      SCOPED_TRACE(command + ", call " + std::to_string(nth));
      remaining_call_count = nth;
      const RunResult actual = capture_run_result([&] { return run(job); });
      check_run(actual, expected, status);
      EXPECT_EQ(count_open_files(), files);
      failure_count += actual.status != 0 ? 1 : 0;
      if (remaining_call_count > 0) break;
    }
    ASSERT_GT(failure_count, 0) << command;
  }
}

/// Returns the stride for call kinds that occur thousands of times. TENON_TEST_EVERY_FAULT=1 makes it 1.
long get_stride(long default_stride) { return std::getenv("TENON_TEST_EVERY_FAULT") != nullptr ? 1 : default_stride; }

void inject_at_each_call(Device device, FaultPoint point, int status = 1, long step = 1) {
  injected_fault_point = point;
  inject_at_each_call(device, status, step,
                      [](const Job& job) { return run_with_hook(job, fault_hook, is_nth_call_at); });
}

TEST_P(BackendTest, FaultInjectionAtEachBuffer) {
  inject_at_each_call(GetParam(), FaultPoint::Allocate, 1, get_stride(5));
}
TEST_P(BackendTest, FaultInjectionAtEachRead) { inject_at_each_call(GetParam(), FaultPoint::Read); }
TEST_P(BackendTest, FaultInjectionAtEachWrite) { inject_at_each_call(GetParam(), FaultPoint::Write); }
TEST_P(BackendTest, FaultInjectionAtEachRename) { inject_at_each_call(GetParam(), FaultPoint::Rename); }
TEST_P(BackendTest, FaultInjectionAtEachCheckpoint) { inject_at_each_call(GetParam(), FaultPoint::Checkpoint, 130); }

TEST_P(BackendTest, FaultInjectionAtEachDeviceCall) {
  if (GetParam() == Device::Cpu) GTEST_SKIP() << "the CPU back end makes no device calls";
  inject_at_each_call(GetParam(), FaultPoint::Device, 1, get_stride(97));
}

TEST_P(BackendTest, FaultInjectionOnTheDeviceFallsBackToTheCpu) {
  if (GetParam() != Device::EmulatedGpu) GTEST_SKIP() << "in the tests, Device::Auto selects the emulated GPU";
  write_inputs();
  injected_fault_point = FaultPoint::Device;
  for (const std::string& command : kJobs) {
    const RunResult expected = capture_run_result([&] { return run_job(make_spilling_job(command, Device::Cpu)); });
    const Job job = make_spilling_job(command, Device::Auto);
    int fallback_count = 0;
    for (long nth = 1;; nth += get_stride(97)) {
      remaining_call_count = nth;
      const RunResult actual = capture_run_result(
          [&] { return run_with_hook(job, fault_hook, is_nth_call_at, {.tuning = {.gpu_bytes = 1}}); });
      ASSERT_TRUE(is_same_text(actual.format_all(), expected.format_all())) << command << ", call " << nth;
      fallback_count +=
          actual.report.device == "cpu" && actual.report.device_reason.starts_with("the GPU failed") ? 1 : 0;
      if (remaining_call_count > 0) break;
    }
    EXPECT_GT(fallback_count, 0) << command;
  }
}

TEST_P(BackendTest, FaultInjectionAtEachOperatorNew) {
  inject_at_each_call(GetParam(), 1, get_stride(37), [](const Job& job) {
    try {
      return run_with_hook(job, new_hook, is_nth_call);
    } catch (const std::bad_alloc&) {
      throw Error(Status::Failed, Message("out of memory"));  // as the command and the app do
    }
  });
}

/// RLIMIT_FSIZE simulates a full disk: a write is partial, and the next one fails.
TEST_P(BackendTest, FaultInjectionAtEachFileSizeLimit) {
  std::signal(SIGXFSZ, SIG_IGN);
  inject_at_each_call(GetParam(), 1, 1499, [](const Job& job) {
    const ScopedResourceLimit limit(RLIMIT_FSIZE, remaining_call_count.exchange(0));
    Report report = run_job(job);
    remaining_call_count = 1;  // the output fit, which ends the loop
    return report;
  });
}

std::string changed_text;

bool change_input(FaultPoint point) {
  if (point == FaultPoint::Read && is_nth_call()) write_file("a.csv", changed_text);
  return false;
}

TEST_P(BackendTest, FaultInjectionModifiesAnInputAtEachRead) {
  const std::string original = make_csv(160, 5);
  const Job job = make_spilling_job("join --on k a.csv b.csv -o out.csv --unmatched 1:side.csv", GetParam());
  write_files({{"a.csv", original}, {"b.csv", make_csv(10, 7)}});
  const RunResult expected = capture_run_result([&] { return run_job(job); });
  std::string edited = original;
  std::ranges::replace(edited, 'x', 'y');
  for (const std::string& text : {make_csv(80, 5), edited, make_csv(170, 5)}) {
    changed_text = text;
    write_file("a.csv", text);
    const RunResult expected_after_change =
        capture_run_result([&] { return run_job(job); });  // valid if the file changed before it was opened
    write_file("a.csv", original);
    int failure_count = 0;
    for (long nth = 1; !HasFailure(); ++nth) {
      SCOPED_TRACE(std::to_string(text.size()) + " bytes at read " + std::to_string(nth));
      fs::last_write_time("a.csv", fs::last_write_time("a.csv") - std::chrono::hours(1));
      remaining_call_count = nth;
      RunResult actual = capture_run_result([&] { return run_with_hook(job, fault_hook, change_input); });
      actual.files.erase("a.csv");
      check_run(actual, actual.format_all() == expected_after_change.format_all() ? expected_after_change : expected,
                1);
      failure_count += actual.error.starts_with("a.csv") ? 1 : 0;
      if (remaining_call_count > 0) break;
    }
    ASSERT_GT(failure_count, 0);
  }
}

TEST_P(BackendTest, FullDiskAndMissingTempDirectoryAreReported) {
  write_inputs();
  EXPECT_NE(run_once(parse_job("union a.csv -o /dev/full"), get_default_config()).error.find("space"),
            std::string::npos);
  const RunResult result =
      run_once(parse_job("union --on k a.csv --temp-dir nowhere"), {GetParam(), 2, {}, kTinyMemoryLimit});
  EXPECT_NE(result.error.find("nowhere"), std::string::npos) << result.error;
  EXPECT_EQ(result.files, FileContents{});
}

TEST_P(BackendTest, AReplacedFileKeepsItsPermissions) {
  write_inputs();
  fs::permissions("old.csv", fs::perms(0640));
  run_job(make_spilling_job("union a.csv -o old.csv", GetParam()));
  EXPECT_EQ(read_file("old.csv"), read_file("a.csv"));
  EXPECT_EQ(fs::status("old.csv").permissions(), fs::perms(0640));
}

}  // namespace
}  // namespace tenon::test
