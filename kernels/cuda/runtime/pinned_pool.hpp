// All the pinned host memory of a job: one mapping of huge pages, registered once. Input text is read into it and
// output text is written from it.
#pragma once

#include <mutex>

#include "kernels/cuda/runtime/range_allocator.hpp"

namespace tenon::TENON_CUDA_NAMESPACE {

class PinnedPool;

struct PinnedDeleter {
  PinnedPool* pool = nullptr;

  void operator()(char* memory) const noexcept;
};

using PinnedPointer = std::unique_ptr<char, PinnedDeleter>;

/// Thread-safe once it is pinned.
class PinnedPool {
 public:
  /// Maps and populates `size` bytes. This needs no CUDA context, so it can overlap the context's creation.
  explicit PinnedPool(std::size_t size);
  PinnedPool(const PinnedPool&) = delete;
  PinnedPool& operator=(const PinnedPool&) = delete;
  ~PinnedPool();

  /// Registers the memory with the driver. Call it once, before `try_allocate`.
  void pin();

  /// Returns null if the pool has no free range of `size` bytes. The caller then uses pageable memory.
  PinnedPointer try_allocate(std::size_t size);

  std::size_t size() const { return size_; }

 private:
  friend PinnedDeleter;

  std::size_t size_;
  void* mapping_;
  char* begin_;  // the first huge page boundary in the mapping
  UniqueHandle<void*, cudaHostUnregister> registration_;
  std::mutex mutex_;
  RangeAllocator ranges_;
};

}  // namespace tenon::TENON_CUDA_NAMESPACE
