// The limits that control groups, version 1 or 2, put on this process.
#pragma once

#include <cstdint>
#include <string>

namespace tenon::io {

/// Each limit is the minimum over the process's cgroup and its ancestors, or UINT64_MAX if none sets it.
struct CgroupLimits {
  std::uint64_t memory_bytes = UINT64_MAX;  // the hard limit, or the one above which the process is throttled
  std::uint64_t cpu_count = UINT64_MAX;     // the CPU quota, rounded up
  std::uint64_t task_count = UINT64_MAX;    // of processes and threads
};

/// Reads `/proc/self/cgroup` and `/sys/fs/cgroup` below the directory `root`.
CgroupLimits read_cgroup_limits(const std::string& root);

/// Returns the limits of this process, cached at the first call.
const CgroupLimits& get_cgroup_limits();

}  // namespace tenon::io
