// The allocator of large buffers. The engine installs a job's tracker in each of its threads.
#pragma once

#include <cstddef>
#include <memory>
#include <utility>

namespace tenon {

/// Thread-safe. Allocations may outlive the job.
class MemoryTracker {
 public:
  /// Smaller buffers are not tracked.
  static constexpr std::size_t kMinTrackedBytes = 64 << 10;

  virtual ~MemoryTracker() = default;

  /// Returns uninitialized memory, which is counted until it is released.
  virtual std::shared_ptr<void> allocate(std::size_t bytes) = 0;

  /// Counts memory that was allocated elsewhere, until the result is released.
  virtual std::shared_ptr<void> reserve_bytes(std::size_t bytes) = 0;

  /// Returns how many work items fit in memory at once. The value never increases.
  virtual std::size_t get_max_in_flight() const = 0;

  /// Releases reclaimable memory. Called between work items.
  virtual void reclaim_memory() = 0;

  /// Returns the calling thread's tracker, or null outside a job.
  static MemoryTracker* get_current() { return current_; }

  /// Installs a tracker in the calling thread for the lifetime of the scope.
  class Scope {
   public:
    explicit Scope(MemoryTracker* tracker) : outer_(std::exchange(current_, tracker)) {}
    Scope(const Scope&) = delete;
    Scope& operator=(const Scope&) = delete;
    ~Scope() { current_ = outer_; }

   private:
    MemoryTracker* outer_;
  };

 private:
  static inline thread_local MemoryTracker* current_ = nullptr;
};

}  // namespace tenon
