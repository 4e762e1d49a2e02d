// oneTBB starts its workers lazily and from each other, and terminates the process if one cannot start. Where a limit
// makes that possible, the arena gets no workers, and threads that are started here join it instead.
#include "host/io/thread_arena.hpp"

#include <oneapi/tbb/global_control.h>
#include <oneapi/tbb/task_arena.h>
#include <oneapi/tbb/task_group.h>
#include <sys/resource.h>
#include <sys/sysinfo.h>

#include <algorithm>
#include <list>
#include <optional>
#include <thread>

#include "host/io/cgroup.hpp"

namespace tenon::io {
namespace {

std::uint64_t get_resource_limit(int resource) {
  rlimit limit{};
  return getrlimit(resource, &limit) == 0 ? limit.rlim_cur : RLIM_INFINITY;
}

std::size_t get_core_count() {
  static const auto kCoreCount = static_cast<std::size_t>(tbb::task_arena().max_concurrency());
  return kCoreCount;
}

/// The system's task count is an upper bound on those of the user and of the cgroup. A converter subprocess may start
/// as many threads again.
bool may_thread_start_fail(std::size_t thread_count) {
  if (get_resource_limit(RLIMIT_AS) != RLIM_INFINITY || get_resource_limit(RLIMIT_DATA) != RLIM_INFINITY) return true;
  struct sysinfo system{};
  sysinfo(&system);
  return std::min(get_resource_limit(RLIMIT_NPROC), get_cgroup_limits().task_count) < system.procs + 4 * thread_count;
}

/// A thread that executes the arena's tasks for as long as this object lives.
class ArenaThread {
 public:
  explicit ArenaThread(tbb::task_arena& arena)
      : pending_task_(group_.defer([] {})), thread_([this, &arena] { run_converter(arena); }) {}
  ArenaThread(const ArenaThread&) = delete;
  ArenaThread& operator=(const ArenaThread&) = delete;
  ~ArenaThread() { pending_task_ = {}; }

 private:
  void run_converter(tbb::task_arena& arena) {
    try {
      arena.execute([this] { group_.wait(); });
    } catch (const std::bad_alloc&) {
      return;  // it could not join the arena
    }
  }

  tbb::task_group group_;
  tbb::task_handle pending_task_;  // never run; the group's wait ends when it is destroyed
  std::jthread thread_;
};

void run_on_own_threads(std::size_t thread_count, const std::function<void()>& call) {
  // A thread takes 8 MiB of stack, and 64 MiB of address space for its heap. Two thirds of a limit are left for rows.
  thread_count = std::min<std::uint64_t>({thread_count, get_resource_limit(RLIMIT_AS) / 3 / (72 << 20) + 1,
                                          get_resource_limit(RLIMIT_DATA) / 3 / (8 << 20) + 1});
  tbb::task_arena arena(static_cast<int>(thread_count), static_cast<unsigned>(thread_count));
  std::list<ArenaThread> threads;
  arena.execute([&] {
    for (bool can_start = true; can_start && threads.size() + 1 < thread_count;) {
      try {
        threads.emplace_back(arena);
      } catch (const std::system_error&) {
        can_start = false;
      }
    }
    call();
  });
}

}  // namespace

std::size_t get_default_thread_count() {
  return std::min<std::uint64_t>(get_core_count(), get_cgroup_limits().cpu_count);
}

void run_in_arena(std::size_t thread_count, const std::function<void()>& call) {
  if (thread_count > 1 && may_thread_start_fail(thread_count)) return run_on_own_threads(thread_count, call);
  std::optional<tbb::global_control> more_workers;
  if (thread_count > get_core_count()) more_workers.emplace(tbb::global_control::max_allowed_parallelism, thread_count);
  tbb::task_arena(static_cast<int>(thread_count)).execute(call);
}

}  // namespace tenon::io
