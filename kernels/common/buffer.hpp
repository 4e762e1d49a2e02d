// Host memory for rows: a growable buffer without initialization, and the sinks that write into one.
#pragma once

#include <algorithm>
#include <memory>
#include <new>
#include <type_traits>
#include <utility>

#include "kernels/common/fault_injection.hpp"
#include "kernels/common/memory_tracker.hpp"
#include "kernels/core/types.hpp"

namespace tenon {

/// An array of trivially copyable values with kPadding bytes after its capacity. New elements are uninitialized.
template <class T>
class Buffer {
  static_assert(std::is_trivially_copyable_v<T>);

 public:
  using value_type = T;

  T* data() { return items_.get(); }
  const T* data() const { return items_.get(); }
  T* begin() { return data(); }
  T* end() { return data() + size_; }
  const T* begin() const { return data(); }
  const T* end() const { return data() + size_; }
  T& operator[](std::size_t i) { return data()[i]; }
  const T& operator[](std::size_t i) const { return data()[i]; }
  std::size_t size() const { return size_; }
  std::size_t capacity() const { return capacity_; }

  /// Keeps the first size() elements.
  void reserve(std::size_t capacity) {
    if (capacity > capacity_ || !items_) grow(capacity);
  }

  void resize(std::size_t size) {
    reserve(size);
    size_ = size;
  }

  /// As resize, but discards the contents.
  void reset(std::size_t size) {
    size_ = 0;
    resize(size);
  }

  void push_back(const T& item) {
    if (size_ == capacity_) grow(size_ + 64);
    data()[size_++] = item;
  }

 private:
  static constexpr std::size_t kCopyBatchSize = (4 << 20) / sizeof(T);

  struct Deleter {
    std::shared_ptr<void> tracked_allocation;  // set if a MemoryTracker allocated the items

    void operator()(T* items) {
      tracked_allocation ? tracked_allocation.reset() : ::operator delete(static_cast<void*>(items));
    }
  };

  __attribute__((noinline)) void grow(std::size_t capacity) {
    if (should_fail(FaultPoint::Allocate)) throw std::bad_alloc();
    capacity = std::max(capacity, capacity_ + capacity_ / 2);
    const std::size_t bytes = capacity * sizeof(T) + kPadding;
    MemoryTracker* tracker = bytes < MemoryTracker::kMinTrackedBytes ? nullptr : MemoryTracker::get_current();
    Deleter free{tracker != nullptr ? tracker->allocate(bytes) : nullptr};
    void* memory = tracker != nullptr ? free.tracked_allocation.get() : ::operator new(bytes);
    std::unique_ptr<T, Deleter> items(static_cast<T*>(memory), std::move(free));
    for (std::size_t done = 0; done < size_; done += kCopyBatchSize) {
      if (done != 0 && tracker != nullptr) tracker->reclaim_memory();
      std::copy_n(data() + done, std::min(size_ - done, kCopyBatchSize), items.get() + done);
    }
    items_ = std::move(items);
    capacity_ = capacity;
  }

  std::unique_ptr<T, Deleter> items_;
  std::size_t size_ = 0;
  std::size_t capacity_ = 0;
};

/// Copies in blocks of kPadding bytes, so it reads and writes up to that many bytes past the end.
inline __attribute__((always_inline)) void copy_padded(char* to, const char* from, std::size_t size) {
  constexpr std::size_t kBlock = kPadding;
  memcpy(to, from, kBlock);
  for (std::size_t offset = kBlock; __builtin_expect(static_cast<long>(offset < size), 0) != 0; offset += kBlock)
    memcpy(to + offset, from + offset, kBlock);
}

/// A sink without bounds checks or `position`, for memory that the caller has reserved.
struct RawWriter {
  char* cursor;

  __attribute__((always_inline)) char* take(std::size_t bytes) { return std::exchange(cursor, cursor + bytes); }
  __attribute__((always_inline)) void put(char byte) { *cursor++ = byte; }
  __attribute__((always_inline)) void append(ByteSpan text) { copy_padded(take(text.size), text.data, text.size); }
  __attribute__((always_inline)) void put_word(std::uint64_t word, std::uint32_t bytes) {
    memcpy(take(bytes), &word, 8);
  }
  __attribute__((always_inline)) void remove_suffix(std::size_t bytes) { cursor -= bytes; }
};

/// A sink that appends to a buffer. The buffer has its new size after finish().
class Writer {
 public:
  explicit Writer(Buffer<char>& buffer) : buffer_(&buffer) {
    buffer.reserve(buffer.size());
    cursor_ = buffer.end();
    end_ = buffer.data() + buffer.capacity();
  }

  std::uint64_t position() const { return static_cast<std::uint64_t>(cursor_ - buffer_->data()); }
  void rewind(std::uint64_t position) { cursor_ = buffer_->data() + position; }
  void remove_suffix(std::size_t bytes) { cursor_ -= bytes; }
  void finish() { buffer_->resize(position()); }

  __attribute__((always_inline)) void put(char byte) { *take(1) = byte; }
  __attribute__((always_inline)) void append(ByteSpan text) { copy_padded(take(text.size), text.data, text.size); }
  __attribute__((always_inline)) void put_word(std::uint64_t word, std::uint32_t bytes) {
    memcpy(take(bytes), &word, 8);
  }
  __attribute__((always_inline)) void skip(std::uint64_t bytes) { take(bytes); }

  template <class T>
  __attribute__((always_inline)) void patch(std::uint64_t position, T value) {
    memcpy(buffer_->data() + position, &value, sizeof value);
  }

  /// Appends `bytes` uninitialized bytes and returns their address.
  __attribute__((always_inline)) char* take(std::size_t bytes) {
    if (__builtin_expect(static_cast<long>(bytes > static_cast<std::size_t>(end_ - cursor_)), 0) != 0) {
      cursor_ = grow_buffer(*buffer_, position(), bytes);
      end_ = buffer_->data() + buffer_->capacity();
    }
    char* start = cursor_;
    cursor_ += bytes;
    return start;
  }

 private:
  __attribute__((noinline)) static char* grow_buffer(Buffer<char>& buffer, std::size_t used, std::size_t bytes) {
    buffer.resize(used);
    buffer.reserve(used + bytes + 1024);
    return buffer.end();
  }

  Buffer<char>* buffer_;
  char* cursor_;
  char* end_;
};

}  // namespace tenon
