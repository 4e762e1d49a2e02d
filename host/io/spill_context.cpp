#include "host/io/spill_context.hpp"

#include <linux/magic.h>
#include <sys/resource.h>
#include <sys/vfs.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>

#include "host/io/cgroup.hpp"

namespace tenon {

std::uint64_t get_default_memory_limit() {
  std::uint64_t memory = static_cast<std::uint64_t>(sysconf(_SC_PHYS_PAGES)) * sysconf(_SC_PAGESIZE);
  memory = std::min(memory, io::get_cgroup_limits().memory_bytes);
  for (const auto resource : {RLIMIT_AS, RLIMIT_DATA}) {
    rlimit limit{};
    if (getrlimit(resource, &limit) == 0) memory = std::min<std::uint64_t>(memory, limit.rlim_cur);
  }
  return memory / 5 * 3;
}

std::string get_default_temp_dir() {
  const char* chosen = std::getenv("TMPDIR");
  if (chosen != nullptr && *chosen != '\0') return chosen;
  struct statfs disk{};
  const bool in_memory = statfs("/tmp", &disk) == 0 && disk.f_type == TMPFS_MAGIC;
  return in_memory && access("/var/tmp", W_OK) == 0 ? "/var/tmp" : "/tmp";
}

}  // namespace tenon
