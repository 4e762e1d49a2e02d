// The memory in which Arrow decompresses the pages of one row group.
#pragma once

#include <arrow/memory_pool.h>

#include <mutex>

#include "host/io/filesystem/posix.hpp"
#include "host/io/formats/ipc/converter_server.hpp"

namespace tenon::io {

/// Counts buffers larger than ordinary pages, and throws before allocating one that would exceed the budget. So that
/// success does not depend on the thread count, any one row group may use the whole budget, but only one at a time may
/// use more than a thread's share. For one thread.
class PagePool final : public arrow::ProxyMemoryPool {
 public:
  explicit PagePool(const ConverterRequest& request)
      : ProxyMemoryPool(arrow::default_memory_pool()),
        budget_(request.memory_limit / 2 + (32 << 20)),
        thread_budget_(budget_ / 2 / request.thread_count) {}

  using ProxyMemoryPool::Allocate;
  using ProxyMemoryPool::Free;
  using ProxyMemoryPool::Reallocate;

  arrow::Status Allocate(std::int64_t size, std::int64_t alignment, std::uint8_t** out) override {
    track_resize(0, size);
    return ProxyMemoryPool::Allocate(size, alignment, out);
  }

  arrow::Status Reallocate(std::int64_t old_size, std::int64_t size, std::int64_t alignment,
                           std::uint8_t** bytes) override {
    track_resize(old_size, size);
    return ProxyMemoryPool::Reallocate(old_size, size, alignment, bytes);
  }

  void Free(std::uint8_t* bytes, std::int64_t size, std::int64_t alignment) override {
    used_bytes_ -= get_counted_size(size);
    ProxyMemoryPool::Free(bytes, size, alignment);
  }

 private:
  static std::uint64_t get_counted_size(std::int64_t size) { return size > (4 << 20) ? size : 0; }

  void track_resize(std::int64_t old_size, std::int64_t size) {
    static std::mutex large_use_mutex;
    const std::uint64_t needed_bytes = used_bytes_ - get_counted_size(old_size) + get_counted_size(size);
    if (needed_bytes > budget_) {
      throw_error(
          Message("the Parquet pages need {} when decompressed, which exceeds the memory limit; raise --memory-limit",
                  format_byte_size(needed_bytes))
              .with_suggested_option("--memory-limit"));
    }
    if (needed_bytes > thread_budget_ && !large_use_lock_) large_use_lock_ = std::unique_lock(large_use_mutex);
    used_bytes_ = needed_bytes;
  }

  std::uint64_t budget_;
  std::uint64_t thread_budget_;
  std::uint64_t used_bytes_ = 0;
  std::unique_lock<std::mutex> large_use_lock_;
};

}  // namespace tenon::io
