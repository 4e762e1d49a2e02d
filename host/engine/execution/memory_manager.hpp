// Memory accounting for a job, with file-backed memory for buffers that are indivisible and exceed the budget.
#pragma once

#include <condition_variable>
#include <map>
#include <thread>

#include "host/io/filesystem/random_access_source.hpp"
#include "kernels/common/memory_tracker.hpp"
#include "kernels/core/types.hpp"

namespace tenon {

/// Tracks the bytes of a job's buffers. Chunk and partition sizes keep them within the budget, except for rows, keys
/// and key groups that are larger than planned. Once the budget is exhausted, such a buffer is a mapped temporary file.
/// While the resident set exceeds the memory limit, mapped pages are released with MADV_DONTNEED: after each pipeline
/// step, and every millisecond by a background thread.
class MemoryManager final : public MemoryTracker, public std::enable_shared_from_this<MemoryManager> {
 public:
  /// Buffers of up to `planned` bytes are always allocated on the heap.
  MemoryManager(std::shared_ptr<SpillContext> spill_context, std::uint64_t budget, std::uint64_t planned);
  MemoryManager(const MemoryManager&) = delete;
  MemoryManager& operator=(const MemoryManager&) = delete;
  ~MemoryManager() override;

  std::shared_ptr<void> allocate(std::size_t bytes) override;
  std::shared_ptr<void> reserve_bytes(std::size_t bytes) override;
  std::size_t get_max_in_flight() const override { return max_in_flight_; }
  void reclaim_memory() override;

  /// Lowers `get_max_in_flight` for the rest of the job.
  void limit_concurrency(std::uint64_t max_count) {
    max_in_flight_ = min_value<std::uint64_t>(max_in_flight_, max_count);
  }

  /// Maps a range of `file`. Only bytes already written to the file may be accessed. The mapping may outlive `file`.
  std::shared_ptr<char> map(const TempFile& file, std::uint64_t offset, std::uint64_t size);

 private:
  std::shared_ptr<char> map_new_file(std::uint64_t size);
  void unmap(char* mapping, std::uint64_t size);
  void release_mapped_pages() const;
  void run_release_thread();

  const std::shared_ptr<SpillContext> spill_context_;
  const std::uint64_t budget_;
  const std::uint64_t planned_;
  std::atomic<std::uint64_t> tracked_bytes_ = 0;
  std::atomic<std::uint64_t> max_in_flight_ = kCountSaturated;

  std::mutex mutex_;
  std::condition_variable wake_;
  std::map<char*, std::uint64_t> mappings_;
  bool stopping_ = false;
  std::thread release_thread_;  // started with the first mapping
};

}  // namespace tenon
