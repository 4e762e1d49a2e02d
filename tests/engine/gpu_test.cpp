// Tests specific to the CUDA back end: its two parsers, its hash operators, its runtime calls, and device failures.
#include <fcntl.h>

#include <format>

#include "host/io/filesystem/posix.hpp"
#include "tests/engine/engine_fixture.hpp"

#ifdef TENON_HAS_EMULATED_GPU
#include "kernels/cuda/emulated/runtime.hpp"
#endif

namespace tenon::test {
namespace {

class GpuBackend : public BackendTest {};

std::vector<Device> list_gpu_devices() {
  std::vector<Device> gpus = list_test_devices();
  std::erase(gpus, Device::Cpu);
  return gpus;
}

GTEST_ALLOW_UNINSTANTIATED_PARAMETERIZED_TEST(GpuBackend);
INSTANTIATE_TEST_SUITE_P(On, GpuBackend, testing::ValuesIn(list_gpu_devices()),
                         [](const auto& device) { return get_device_label(device.param); });

std::uint64_t count_launches(const RunResult& result) {
  return result.report.device_counters.value_or(DeviceCounters{}).launches;
}

TEST_P(GpuBackend, RegularParserReadsQuotesAndLineEndsAtEveryTileOffset) {
  const std::string rows = "\"a,\"\"b\"\"\",\"\"\r\n\"c\r\nd\",\"\u5E02\"\re,\"f;\"\n\"\"\"\",\"g\"";
  const std::string expected_rows = "\"a,\"\"b\"\"\",\n\"c\r\nd\",\u5E02\ne,f;\n\"\"\"\",g\n";
  for (std::size_t padding = 1; padding <= 64; ++padding) {
    const std::string head = "k,v\n1," + std::string(padding, 'x') + "\n";
    write_file("a.csv", head + rows);
    const RunResult regular = run_once(parse_job("union a.csv"), get_default_config());
    const RunResult general = run_once(parse_job("union a.csv"), {GetParam(), 2, {.general_path = true}});
    EXPECT_EQ(regular.get_output(), head + expected_rows) << "padding=" << padding;
    EXPECT_EQ(general.get_output(), head + expected_rows) << "padding=" << padding;
    EXPECT_LT(count_launches(regular), count_launches(general)) << "padding=" << padding;
  }
}

TEST_P(GpuBackend, QuoteInsideAFieldUsesTheGenericParserAtEveryTileOffset) {
  for (std::size_t padding = 1; padding <= 64; ++padding) {
    const std::string head = "k,v\n\"1\"," + std::string(padding, 'x');
    write_file("a.csv", head + "5\"\n2,7\"\n");
    EXPECT_EQ(run_once(parse_job("union a.csv"), get_default_config()).get_output(),
              "k,v\n1,\"" + std::string(padding, 'x') + "5\"\"\"\n2,\"7\"\"\"\n")
        << "padding=" << padding;
  }
}

TEST_P(GpuBackend, RowLargerThanItsSlotIsEncodedInTwoPasses) {
  // A key stores each of these control bytes in two, so key and cell take three times the row.
  const std::string table = "k,v\n" + std::string(400, '\x01') + ",1\nb,2\n";
  write_file("a.csv", table);
  EXPECT_EQ(run_once(parse_job("union --on k,v --delimiter , a.csv"), get_default_config()).get_output(), table);
}

/// The `lookup` workload on an 80 GB card, with the input and every unit of work divided by 1,024.
TEST_P(GpuBackend, LookupJoinStaysWithinItsBoundsOnRuntimeCalls) {
  write_file("orders.csv", make_csv_lines("order,customer,day,amount,product", 10'000, [](int i) {
               return std::format("{},{},2024-01-15,12.50,product-{}", 10'000'000 + i, 1 + i * 7919 % 1020, i % 997);
             }));
  write_file("customers.csv", make_csv_lines("customer,name,city", 1000, [](int i) {
               return std::format("{},Customer {},Springfield", i + 1, i);
             }));
  const Job job = parse_job("join --on customer orders.csv customers.csv");
  const TuningOptions tuning{.chunk_bytes = 32 << 10, .partition_bytes = 64 << 10, .window_bytes = 256 << 10};
  const RunResult result = run_once(job, {GetParam(), 8, tuning});
  EXPECT_TRUE(is_same_text(result.get_output(), run_once(job, {Device::Cpu}).get_output()));
  const DeviceCounters counters = result.report.device_counters.value_or(DeviceCounters{});
  EXPECT_GT(counters.waits, 0U);
  EXPECT_LE(counters.launches, 620U);
  EXPECT_LE(counters.waits, 180U);
  EXPECT_LE(counters.allocations, 12U);
  EXPECT_EQ(counters.timing_events, 0U);
  // Only plans, counts and the samples of hot keys are staged. They do not shrink with the input.
  EXPECT_LT(counters.host_copy_bytes, 320U << 10);

  run_once(job, {GetParam(), 1, tuning});
  const RunResult repeated = run_once(job, {GetParam(), 1, tuning});
  EXPECT_EQ(repeated.report.device_counters.value_or(counters).allocations, 0U);
}

/// Runs `command` in chunks of 4 KiB on one thread and on four. Expects the CPU's files, counts and warnings on its
/// generic path, and returns the counters of the one-thread run, in which the order of chunks is fixed.
DeviceCounters run_and_compare_with_cpu(Device device, const std::string& command) {
  const Job job = parse_job(command);
  const RunResult expected = run_once(job, {Device::Cpu, 1, {.general_path = true}});
  EXPECT_EQ(expected.error, "") << command;
  DeviceCounters counters;
  for (const std::uint32_t thread_count : {4U, 1U}) {
    const RunResult actual = run_once(job, {device, thread_count, {.chunk_bytes = 4096}});
    EXPECT_TRUE(is_same_text(actual.format_all(), expected.format_all())) << command << " threads=" << thread_count;
    counters = actual.report.device_counters.value_or(DeviceCounters{});
  }
  return counters;
}

/// Keys of 1 to 42 bytes, so that they end at every offset within a word.
std::string make_variable_length_key(int index) { return std::to_string(index) + std::string(index % 40, 'x'); }

/// Writes probe.csv, with 3,000 rows of 300 keys and 30 rows with a null key.
void write_probe_input() {
  write_file("probe.csv", make_csv_lines("k,v", 3030, [](int i) {
               return std::format("{},{}", i % 101 == 100 ? "" : make_variable_length_key((i - i / 101) % 300), i);
             }));
}

TEST_P(GpuBackend, BroadcastJoinProbesEveryRowOnTheDevice) {
  write_probe_input();
  // Keys 0, 7 and 14 have two rows. Keys from 300 on match nothing.
  write_file("build.csv", make_csv_lines("k,w", 54, [](int i) {
               return std::format("{},w{}", i == 53 ? "" : make_variable_length_key(i % 50 * 7), i);
             }));
  write_file("third.csv", "k,u\n7xxxxxxx,p\n1x,q\n7xxxxxxx,r\n");
  write_file("empty.csv", "k,w\n");
  for (const std::string options :
       {"build.csv", "build.csv --left", "build.csv --semi", "build.csv --anti", "build.csv --match-nulls",
        "build.csv --multiple last", "build.csv third.csv --left", "empty.csv --left",
        "build.csv --unmatched 2:unmatched.csv"}) {
    const std::string command = "join --on k --order input probe.csv " + options;
    EXPECT_EQ(run_and_compare_with_cpu(GetParam(), command).probed_rows, 3030U) << command;
  }
}

TEST_P(GpuBackend, SemiJoinFilterDropsRowsOnTheDevice) {
  write_probe_input();
  write_file("build.csv", "k,w\n3xxx,c\n40,d\nabsent,e\n3xxx,f\n,g\n");
  const auto count_filtered_rows = [](const std::string& options) {
    return run_and_compare_with_cpu(GetParam(), "join --on k probe.csv build.csv " + options).filtered_rows;
  };
  EXPECT_EQ(count_filtered_rows(""), 3010U);
  EXPECT_EQ(count_filtered_rows("--semi --match-nulls"), 2980U);
  EXPECT_EQ(count_filtered_rows("--anti"), 20U);
  EXPECT_EQ(count_filtered_rows("--anti --match-nulls"), 50U);
}

TEST_P(GpuBackend, PreaggregationRetainsOneRowPerKeyAcrossChunks) {
  // New keys appear until the end, so the table of retained rows is rebuilt several times.
  write_file("a.csv", make_csv_lines("k,v,w", 8000, [](int i) {
               const std::array<std::string_view, 5> values{"1", "-2.50", "", "0.125", "3e2"};
               const int key = i % 2 == 0 ? i / 2 % 10 : 10 + i / 40;
               return std::format("{}{},{},{}", i < 4000 ? "KEY" : "key", key, values[i % 7 % 5], i);
             }));
  const DeviceCounters counters =
      run_and_compare_with_cpu(GetParam(), "group -i --on k --sum v,w --mean v --count --order input a.csv");
  EXPECT_EQ(counters.merged_rows, 8000U - 210U);
  // The distinct values are a second input of the stage, whose rows have no accumulators.
  EXPECT_GT(
      run_and_compare_with_cpu(GetParam(), "group --on k --count --count-distinct v --order input a.csv").merged_rows,
      0U);
}

TEST_P(GpuBackend, PreaggregationRetainsRowsWhoseSumsWouldOverflowAnAccumulator) {
  // Key 0 has values above 64 bits, key 1 overflows within a chunk, key 2 by its scales, and key 3 only across chunks.
  write_file("a.csv", make_csv_lines("k,v", 5000, [](int i) {
               const std::array<std::string_view, 5> values{"100000000000000000000", "-2000000000000000000",
                                                            i % 2 == 0 ? "0.000000000000001" : "100000",
                                                            "20000000000000000", "1"};
               return std::format("key{},{}", i % 5, values[i % 5]);
             }));
  const DeviceCounters counters =
      run_and_compare_with_cpu(GetParam(), "group --on k --sum v --count --order input a.csv");
  EXPECT_GT(counters.merged_rows, 1900U);
  EXPECT_LT(counters.merged_rows, 2100U);
}

TEST_P(GpuBackend, KernelsAreTimedOnlyOnRequest) {
  write_file("a.csv", "k,v\n1,a\n");
  const Report report = run_once(parse_job("union a.csv"), {GetParam(), 2, {.time_kernels = true}}).report;
  EXPECT_GT(report.device_counters.value_or(DeviceCounters{}).timing_events, 0U);
  EXPECT_FALSE(run_once(parse_job("union a.csv"), get_default_config()).report.kernel_seconds.has_value());
}

TEST_P(GpuBackend, PinnedPoolShrinksToFitTheMemoryLimit) {
  write_file("a.csv", "k,v\n1,a\n");
  const auto get_pinned_bytes = [](std::uint64_t memory_limit) {
    const Report report = run_once(parse_job("union a.csv"), {GetParam(), 8, {}, memory_limit}).report;
    return report.device_counters.value_or(DeviceCounters{}).pinned_bytes;
  };
  EXPECT_GT(get_pinned_bytes(1 << 30), 4U << 20);
  EXPECT_EQ(get_pinned_bytes(16 << 20), 1U << 20);
}

#ifdef TENON_HAS_EMULATED_GPU

// Every emulated call that needs a device aborts unless the back end has made its own current.
TEST(EmulatedGpu, CallersCurrentDeviceIsRestored) {
  const TempDirectory temp_directory;
  write_file("a.csv", "k,v\n2,b\n1,a\n");
  EXPECT_EQ(run_once(parse_job("union --on k a.csv"), {Device::EmulatedGpu, 1}).get_output(), "k,v\n1,a\n2,b\n");
  int device = 0;
  emulated::cudaGetDevice(&device);
  EXPECT_EQ(device, emulated::kOtherDevice);
}

std::atomic<long> device_calls_left;

/// An inherited descriptor is written in order, and cannot take back the fragments of a window that failed.
TEST(EmulatedGpu, CpuResumesASequentialOutputAtTheByteWhereTheGpuFailed) {
  const TempDirectory temp_directory;
  const std::string table = make_csv_lines("k,v", 12, [](int i) { return std::format("{},value-{}", i, i); });
  write_file("a.csv", table);
  int fallback_count = 0;
  for (long call = 1; device_calls_left <= 0; ++call) {
    const io::Descriptor file(open("out.csv", O_CREAT | O_TRUNC | O_WRONLY | O_CLOEXEC, 0600));
    Job job = parse_job(std::format("union --on k a.csv -o /dev/fd/{}", file.get()));
    job.resources.threads = 1;
    device_calls_left = call;
    fault_hook = [](FaultPoint point) { return point == FaultPoint::Device && --device_calls_left == 0; };
    const RunResult result = capture_run_result([&] {
      const Report report = run_job(job, {.tuning = {.chunk_bytes = 40, .gpu_bytes = 1}});
      EXPECT_EQ(read_file("out.csv"), table) << "call=" << call;
      return report;
    });
    fault_hook = nullptr;
    ASSERT_EQ(result.error, "") << "call=" << call;
    EXPECT_EQ(result.report.bytes_out, table.size()) << "call=" << call;
    fallback_count += result.report.device == "cpu" ? 1 : 0;
  }
  EXPECT_GT(fallback_count, 0);
}

TEST(EmulatedGpu, JobFallsBackToTheCpuAfterAFailureInAHashOperator) {
  const TempDirectory temp_directory;
  write_file("a.csv", make_csv_lines("key,v", 400, [](int i) { return std::format("key{},{}", i % 8, 10'000 + i); }));
  write_file("b.csv", "key,w\nkey1,x\n");
  const std::array<std::pair<const char*, std::uint64_t DeviceCounters::*>, 3> cases{
      {{"join --on key --order input a.csv b.csv", &DeviceCounters::probed_rows},
       {"join --anti --on key a.csv b.csv", &DeviceCounters::filtered_rows},
       {"group --on key --sum v --order input a.csv", &DeviceCounters::merged_rows}}};
  for (const auto& [command, counter] : cases) {
    const Job job = parse_job(command);
    const std::string expected = run_once(job, {Device::Cpu}).get_output();
    RunResult result;
    device_calls_left = 0;
    for (long call = 1; device_calls_left <= 0; ++call) {
      device_calls_left = call;
      fault_hook = [](FaultPoint point) { return point == FaultPoint::Device && --device_calls_left == 0; };
      result = run_once(job, {Device::Auto, 2, {.chunk_bytes = 1024, .gpu_bytes = 1}});
      fault_hook = nullptr;
      ASSERT_EQ(result.get_output(), expected) << command << " call=" << call;
    }
    EXPECT_GT(result.report.device_counters.value_or(DeviceCounters{}).*counter, 0U) << command;
  }
}

#endif

}  // namespace
}  // namespace tenon::test
