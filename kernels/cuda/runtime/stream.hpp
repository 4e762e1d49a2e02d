// A CUDA stream, with stream-ordered memory release and staged transfers.
#pragma once

#include <span>

#include "kernels/common/buffer.hpp"
#include "kernels/cuda/runtime/device_heap.hpp"
#include "kernels/cuda/runtime/kernel_timer.hpp"
#include "kernels/cuda/runtime/pinned_pool.hpp"

namespace tenon::TENON_CUDA_NAMESPACE {

/// The resources that the streams of one job share.
struct StreamResources {
  explicit StreamResources(std::size_t device_bytes) : heap(device_bytes, counters) {}

  CallCounters counters;
  DeviceHeap heap;
  std::unique_ptr<PinnedPool> pinned;
  std::unique_ptr<KernelTimer> timer;  // null unless kernels are timed
};

/// Host memory that is transferred without staging. It is pinned unless the pool is exhausted.
class TransferBuffer {
 public:
  /// Returns `size` bytes with kPadding bytes after them. The old contents are lost, and no copy may be using them.
  std::span<char> reset(PinnedPool& pool, std::size_t size);

  /// As `reset`, but halves `size` while the pool has no range that large.
  std::span<char> reset_up_to(PinnedPool& pool, std::size_t size);

  char* data() { return pinned_ ? pinned_.get() : pageable_.data(); }
  bool is_pinned() const { return pinned_ != nullptr; }

 private:
  PinnedPointer pinned_;
  Buffer<char> pageable_;
};

/// A copy from device memory to any host memory.
struct Download {
  void* host;
  const void* device;
  std::size_t size;
};

/// One thread uses it at a time, within a DeviceScope, but any may call `release`. Calls only queue their work, unless
/// they say otherwise.
class Stream {
 public:
  explicit Stream(StreamResources& resources);
  Stream(const Stream&) = delete;
  Stream& operator=(const Stream&) = delete;
  ~Stream();

  CallCounters& get_counters() const { return resources_->counters; }
  PinnedPool& get_pinned_pool() const { return *resources_->pinned; }

  void* allocate(std::size_t size) { return resources_->heap.allocate(size); }

  /// Takes effect after what this stream has queued. Other streams must have finished with the memory.
  void release(void* device) noexcept;

  /// Returns temporary device memory for one library call. The next call reuses it.
  void* get_scratch(std::size_t size);

  void fill(void* device, int byte, std::size_t size);

  /// Copies through a staging buffer, so `host` may change as soon as this returns.
  void upload(void* device, const void* host, std::size_t size);

  /// Copies `text`, a part of `buffer`, without staging.
  void upload_from(const TransferBuffer& buffer, char* device, ByteSpan text);

  /// Copies through staging buffers. Waits once, unless the copies are larger than a staging buffer.
  void download(std::initializer_list<Download> downloads);

  /// Copies to the start of `buffer` without staging. Waits.
  void download_to(TransferBuffer& buffer, const char* device, std::size_t size);

  /// Returns the handle for one launch. The time from here to the next wait or download is kernel time.
  cudaStream_t begin_launch();

  /// Blocks the thread, without spinning, until the queued work is done.
  void wait();

  /// Waits without throwing, and frees the scratch memory.
  void drain() noexcept;

 private:
  enum class TimerState : std::uint8_t { Idle, Running, Stopped };

  /// Pinned memory that a queued copy uses. After a download, `wait` copies it to `destination`.
  struct Staged {
    PinnedPointer memory;
    void* destination;
    std::size_t size;
  };

  cudaStream_t begin_enqueue();
  void copy_staged(char* to, const char* from, std::size_t size, cudaMemcpyKind kind);
  void record_timing_event(Event& event);
  void stop_timer();
  void mark_idle() noexcept;

  StreamResources* resources_;
  UniqueHandle<cudaStream_t, cudaStreamDestroy> handle_;
  Event completed_ = make_event(cudaEventBlockingSync | cudaEventDisableTiming);
  Event started_;
  Event stopped_;
  TimerState timer_state_ = TimerState::Idle;
  std::atomic<bool> busy_ = false;
  DeviceHeap::Deferred released_;
  std::vector<Staged> staged_;
  std::size_t staged_bytes_ = 0;
  void* scratch_ = nullptr;
  std::size_t scratch_size_ = 0;
};

/// Waits for a stream at the end of a scope, so that after an exception no queued work uses memory that other streams
/// share.
class ScopedDrain {
 public:
  explicit ScopedDrain(Stream& stream) : stream_(&stream) {}
  ScopedDrain(const ScopedDrain&) = delete;
  ScopedDrain& operator=(const ScopedDrain&) = delete;
  ~ScopedDrain() { stream_->drain(); }

 private:
  Stream* stream_;
};

}  // namespace tenon::TENON_CUDA_NAMESPACE
