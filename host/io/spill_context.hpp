// The resources of one run: its memory limit, its temporary directory and its cancellation token.
#pragma once

#include <algorithm>
#include <atomic>
#include <cstdint>
#include <memory>
#include <mutex>
#include <string>
#include <utility>

#include "host/io/error.hpp"
#include "kernels/common/fault_injection.hpp"

namespace tenon {

class TempFile;

namespace io {
class RemoteFileSystem;
}

/// The size of the longest row that a job may read under `memory_limit`.
inline std::uint64_t get_max_row_bytes(std::uint64_t memory_limit) {
  return std::clamp<std::uint64_t>(memory_limit / 16, 4 << 20, 64 << 20);
}

/// Shared by all threads of a run, and by every spool and result that outlives it.
struct SpillContext {
  std::uint64_t memory_limit = 0;
  std::string temp_dir;
  bool reads_once = false;                      // decoded text may be released once it has been read
  std::atomic<std::uint64_t> spooled_bytes{0};  // held in memory by spools; at most get_row_memory_bytes() / 4
  std::atomic<std::uint64_t> spilled_bytes{0};  // written to temporary files so far
  std::mutex spool_mutex;
  std::weak_ptr<TempFile> spool_file;                  // shared by all spools, so that they need only one descriptor
  std::mutex large_sample_mutex;                       // held while a sniffer sample is 1 MiB or larger
  std::uint64_t column_bytes = 0;                      // the estimated memory of the plan's per-column data
  io::RemoteFileSystem* remote_file_system = nullptr;  // resolves URIs in a cluster job; not owned

  /// Returns the memory limit less the plan's memory, of which the first 16 MiB count as process overhead.
  std::uint64_t get_row_memory_bytes() const {
    constexpr std::uint64_t kBaselineBytes = 16 << 20;
    return memory_limit - std::min(column_bytes - std::min(column_bytes, kBaselineBytes), memory_limit / 4 * 3);
  }
};

/// Signals a running call to stop. Cheap to copy; `flag` must outlive the call.
struct CancellationToken {
  const std::atomic<bool>* flag = nullptr;

  /// Throws when the flag is set. Called at least once per megabyte of work.
  void throw_if_cancelled() const {
    if ((flag != nullptr && flag->load(std::memory_order_relaxed)) || should_fail(FaultPoint::Checkpoint)) {
      throw Error(Status::Interrupted, Message("interrupted"));
    }
  }
};

/// Returns 60% of the memory available to the process, given physical memory, cgroup limits and resource limits.
std::uint64_t get_default_memory_limit();

/// $TMPDIR, else /var/tmp where /tmp is held in memory, else /tmp.
std::string get_default_temp_dir();

}  // namespace tenon
