#include "host/io/cgroup.hpp"

#include <algorithm>
#include <fstream>
#include <optional>

namespace tenon::io {
namespace {

/// "max", -1 and a missing file are no limit.
std::optional<std::uint64_t> read_limit(std::istream& file) {
  std::int64_t limit = 0;
  return file >> limit && limit > 0 ? std::optional<std::uint64_t>(limit) : std::nullopt;
}

void apply_limit(const std::string& path, std::uint64_t& min_limit) {
  std::ifstream file(path);
  min_limit = std::min(min_limit, read_limit(file).value_or(UINT64_MAX));
}

/// Version 2 has the quota and the period in one file.
void apply_cpu_quota(const std::string& directory, bool is_version_2, std::uint64_t& min_limit) {
  std::ifstream file(directory + (is_version_2 ? "/cpu.max" : "/cpu.cfs_quota_us"));
  const std::optional<std::uint64_t> quota = read_limit(file);
  if (!quota) return;
  if (!is_version_2) file = std::ifstream(directory + "/cpu.cfs_period_us");
  if (const std::optional<std::uint64_t> period = read_limit(file))
    min_limit = std::min(min_limit, (*quota + *period - 1) / *period);
}

/// `controller` is empty for version 2, which has them all in one hierarchy.
void apply_group(const std::string& directory, std::string_view controller, CgroupLimits& limits) {
  if (controller.empty()) {
    apply_limit(directory + "/memory.max", limits.memory_bytes);
    apply_limit(directory + "/memory.high", limits.memory_bytes);
  }
  if (controller == "memory") apply_limit(directory + "/memory.limit_in_bytes", limits.memory_bytes);
  if (controller.empty() || controller == "cpu") apply_cpu_quota(directory, controller.empty(), limits.cpu_count);
  if (controller.empty() || controller == "pids") apply_limit(directory + "/pids.max", limits.task_count);
}

}  // namespace

CgroupLimits read_cgroup_limits(const std::string& root) {
  CgroupLimits limits;
  std::ifstream groups(root + "/proc/self/cgroup");
  // A line is "ID:CONTROLLER,CONTROLLER:PATH".
  for (std::string id, controllers, path;
       std::getline(std::getline(std::getline(groups, id, ':'), controllers, ':'), path);) {
    controllers.insert(0, ",").append(",");
    for (const std::string controller : {"", "memory", "cpu", "pids"}) {
      if (!controllers.contains(',' + controller + ',')) continue;
      const std::string mount = std::string(root).append("/sys/fs/cgroup/").append(controller);
      for (std::string group = path == "/" ? "" : path;; group.resize(group.rfind('/'))) {
        apply_group(mount + group, controller, limits);
        if (!group.contains('/')) break;
      }
    }
  }
  return limits;
}

const CgroupLimits& get_cgroup_limits() {
  static const CgroupLimits kLimits = read_cgroup_limits("");
  return kLimits;
}

}  // namespace tenon::io
