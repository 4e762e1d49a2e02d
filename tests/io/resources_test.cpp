// The limits of control groups, and threads under resource limits.
#include <atomic>
#include <latch>

#include "host/io/cgroup.hpp"
#include "host/io/parallel.hpp"
#include "host/io/thread_arena.hpp"
#include "tests/io/io_fixture.hpp"

namespace tenon::test {
namespace {

using Cgroups = IoTest;

TEST_F(Cgroups, Version2LimitsAreTheMinimumOfAllAncestors) {
  write_files({{"proc/self/cgroup", "0::/a/b\n"},
               {"sys/fs/cgroup/a/b/memory.max", "9000\n"},
               {"sys/fs/cgroup/a/b/memory.high", "max\n"},
               {"sys/fs/cgroup/a/b/cpu.max", "max 100000\n"},
               {"sys/fs/cgroup/a/memory.high", "5000\n"},
               {"sys/fs/cgroup/cpu.max", "250000 100000\n"}});
  const io::CgroupLimits limits = io::read_cgroup_limits(".");
  EXPECT_EQ(limits.memory_bytes, 5000U);
  EXPECT_EQ(limits.cpu_count, 3U);
  EXPECT_EQ(limits.task_count, UINT64_MAX);
}

TEST_F(Cgroups, Version1HasAHierarchyPerController) {
  write_files({{"proc/self/cgroup", "5:pids:/\n4:cpuset:/x\n3:cpu,cpuacct:/a\n2:memory:/a\n"},
               {"sys/fs/cgroup/pids/pids.max", "64\n"},
               {"sys/fs/cgroup/cpu/cpu.cfs_quota_us", "-1\n"},
               {"sys/fs/cgroup/cpu/a/cpu.cfs_quota_us", "50000\n"},
               {"sys/fs/cgroup/cpu/a/cpu.cfs_period_us", "100000\n"},
               {"sys/fs/cgroup/memory/a/memory.limit_in_bytes", "7000\n"}});
  const io::CgroupLimits limits = io::read_cgroup_limits(".");
  EXPECT_EQ(limits.memory_bytes, 7000U);
  EXPECT_EQ(limits.cpu_count, 1U);
  EXPECT_EQ(limits.task_count, 64U);
}

TEST(Arena, ThreadsStillRunInParallelUnderAResourceLimit) {
  const ScopedResourceLimit limit(RLIMIT_DATA, rlim_t{1} << 62);
  std::latch all_running(3);
  std::atomic<int> finished_count = 0;
  io::run_in_arena(3, [&] {
    io::for_each_index(3, [&](std::size_t /*index*/) {
      all_running.arrive_and_wait();
      ++finished_count;
    });
  });
  EXPECT_EQ(finished_count, 3);
}

}  // namespace
}  // namespace tenon::test
