// Typed device memory. The host owns it, and kernels receive spans of it.
#pragma once

#include <utility>
#include <vector>

#include "kernels/cuda/runtime/stream.hpp"

namespace tenon::TENON_CUDA_NAMESPACE {

/// An uninitialized array, aligned to 256 bytes. A char array is followed by kPadding bytes.
///
/// It is allocated and released in the order of one stream, so work queued on that stream may outlive it. Another
/// stream may use it after a wait on the owning stream, and must itself be waited on before the array is destroyed.
template <class T>
class DeviceArray {
  static_assert(std::is_trivially_copyable_v<T>);

 public:
  explicit DeviceArray(Stream& stream) : stream_(&stream) {}
  DeviceArray(Stream& stream, std::size_t size) : stream_(&stream) { reset(size); }
  DeviceArray(DeviceArray&& other) noexcept : stream_(other.stream_) { swap(other); }
  ~DeviceArray() { stream_->release(data_); }

  DeviceArray& operator=(DeviceArray&& other) noexcept {
    swap(other);
    return *this;
  }

  void swap(DeviceArray& other) noexcept {
    std::swap(stream_, other.stream_);
    std::swap(data_, other.data_);
    std::swap(size_, other.size_);
    std::swap(capacity_, other.capacity_);
  }

  /// Resizes the array and discards its contents. A reallocation adds 25%, since consecutive chunks are similar in
  /// size.
  void reset(std::size_t size) {
    if (size > capacity_ || data_ == nullptr) {
      const std::size_t capacity = data_ == nullptr ? size : size + size / 4;
      void* data = stream_->allocate(get_allocation_bytes(capacity));
      stream_->release(std::exchange(data_, static_cast<T*>(data)));
      capacity_ = capacity;
    } else {
#ifdef TENON_EMULATED
      stream_->fill(data_, kPoison, get_allocation_bytes(size));
#endif
    }
    size_ = size;
  }

  /// As `reset`, and sets every byte to `byte`.
  void reset_filled(int byte, std::size_t size) {
    reset(size);
    stream_->fill(data_, byte, size * sizeof(T));
  }

  void assign(std::span<const T> items) {
    reset(items.size());
    stream_->upload(data_, items.data(), items.size_bytes());
  }

  T* data() const { return data_; }
  std::size_t size() const { return size_; }
  Span<T> span() const { return {data_, size_}; }
  Span<const T> view() const { return {data_, size_}; }

 private:
  static std::size_t get_allocation_bytes(std::size_t size) {
    return max_value<std::size_t>(size * sizeof(T) + (std::is_same_v<T, char> ? kPadding : 0), 1);
  }

  Stream* stream_;
  T* data_ = nullptr;
  std::size_t size_ = 0;
  std::size_t capacity_ = 0;
};

/// Returns the value at `device`. Waits for the stream.
template <class T>
T copy_to_host(Stream& stream, const T* device) {
  T value{};
  stream.download({{&value, device, sizeof value}});
  return value;
}

/// Returns a host copy of `device`. Waits for the stream.
template <class T>
std::vector<T> copy_array_to_host(Stream& stream, Span<const T> device) {
  std::vector<T> values(device.size);
  stream.download({{values.data(), device.data, device.size * sizeof(T)}});
  return values;
}

}  // namespace tenon::TENON_CUDA_NAMESPACE
