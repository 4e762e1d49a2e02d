// The cost model of Device::Auto, against whole-process times that were measured on an H100 with PCIe 5.0 x16.
#include "host/engine/planner/device_cost.hpp"

#include <filesystem>

#include "host/engine/planner/gpu_probe.hpp"
#include "tests/engine/engine_fixture.hpp"

namespace tenon::test {
namespace {

using JobKind = JobProfile::Kind;

struct MeasuredTimes {
  const char* workload;
  JobKind kind;
  std::uint64_t input_megabytes;
  std::array<double, 4> cpu_seconds;  // to /dev/null on 2, 4 and 16 threads, then to a file on 16
  std::array<double, 4> gpu_seconds;
};

/// The table of docs/gpu.md.
constexpr std::array<MeasuredTimes, 7> kMeasuredTimes = {{
    {"totals", JobKind::Aggregate, 145, {0.34, 0.20, 0.13, 0.15}, {0.56, 0.58, 0.69, 0.68}},
    {"quoted", JobKind::Shuffle, 227, {0.35, 0.20, 0.10, 0.26}, {0.53, 0.53, 0.59, 0.81}},
    {"pairs", JobKind::Shuffle, 311, {0.62, 0.35, 0.24, 0.31}, {0.64, 0.65, 0.79, 0.88}},
    {"lookup", JobKind::Shuffle, 452, {0.49, 0.28, 0.13, 0.33}, {0.52, 0.50, 0.62, 1.18}},
    {"totals", JobKind::Aggregate, 1200, {2.10, 1.13, 0.47, 0.42}, {0.65, 0.67, 0.63, 0.68}},
    {"pairs", JobKind::Shuffle, 2500, {4.07, 2.68, 0.93, 1.10}, {0.91, 0.72, 0.81, 1.27}},
    {"lookup", JobKind::Shuffle, 3700, {9.43, 4.71, 4.14, 5.45}, {2.19, 1.37, 1.24, 2.01}},
}};

TEST(DeviceCost, ChosenDeviceIsWithinTenPercentOfTheFasterMeasuredOne) {
  constexpr std::array<std::uint32_t, 4> kThreadCounts = {2, 4, 16, 16};
  for (const MeasuredTimes& times : kMeasuredTimes) {
    for (std::size_t i = 0; i < kThreadCounts.size(); ++i) {
      const JobProfile job{times.kind, times.input_megabytes * 1'000'000, kThreadCounts[i], i == 3};
      const double chosen = is_gpu_faster(job, {}) ? times.gpu_seconds[i] : times.cpu_seconds[i];
      EXPECT_LE(chosen, 1.1 * std::min(times.cpu_seconds[i], times.gpu_seconds[i]))
          << times.workload << ", " << times.input_megabytes << " MB, column " << i;
    }
  }
}

TEST(DeviceCost, SlowLinkAndBroadcastJoinFavorTheCpuAndAStartedContextTheGpu) {
  const JobProfile large{JobKind::Shuffle, 2'500'000'000, 4};
  EXPECT_TRUE(is_gpu_faster(large, {}));
  EXPECT_FALSE(is_gpu_faster(large, {.link_bytes_per_second = 1.7e9}));
  EXPECT_FALSE(is_gpu_faster({JobKind::Broadcast, large.input_bytes, 4}, {}));
  const JobProfile medium{JobKind::Shuffle, 300'000'000, 2};
  EXPECT_FALSE(is_gpu_faster(medium, {}));
  EXPECT_TRUE(is_gpu_faster(medium, {.is_context_started = true}));
}

TEST(GpuProbe, LinkRateIsLimitedByThePortAndTheLaneCount) {
  const TempDirectory temp_directory;
  EXPECT_DOUBLE_EQ(read_gpu_link_rate("."), 27.5e9);
  write_files({{"proc/driver/nvidia/gpus/0000:01:00.0/information", ""},
               {"sys/devices/port/max_link_speed", "8.0 GT/s PCIe\n"},
               {"sys/devices/port/gpu/max_link_speed", "32.0 GT/s PCIe\n"},
               {"sys/devices/port/gpu/current_link_width", "8\n"}});
  std::filesystem::create_directories("sys/bus/pci/devices");
  std::filesystem::create_directory_symlink("../../../devices/port/gpu", "sys/bus/pci/devices/0000:01:00.0");
  EXPECT_DOUBLE_EQ(read_gpu_link_rate("."), 55e9 / 8);
  write_file("sys/devices/port/gpu/max_link_speed", "Unknown\n");
  EXPECT_DOUBLE_EQ(read_gpu_link_rate("."), 27.5e9);
}

}  // namespace
}  // namespace tenon::test
