#include "kernels/cuda/emulated/runtime.hpp"

#include <sanitizer/asan_interface.h>
#include <ext/malloc_allocator.h>

#include <atomic>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <map>
#include <mutex>
#include <numeric>
#include <random>
#include <vector>

namespace tenon::emulated {

/// The real runtime never throws, so this one avoids operator new, into which tests inject failures.
template <class T>
using MallocAllocator = __gnu_cxx::malloc_allocator<T>;

struct Call {
  void (*run)(const void*);
  std::vector<char, MallocAllocator<char>> arguments;
};

struct Queue {
  std::recursive_mutex mutex;
  std::vector<Call, MallocAllocator<Call>> work;
};

struct EventState {
  cudaStream_t stream = nullptr;
  bool is_complete = false;
};

namespace {

std::atomic<std::size_t> device_bytes = 0;
thread_local int current_device = kOtherDevice;

void require(bool condition, const char* requirement) {
  if (condition) return;
  std::fprintf(stderr, "emulated CUDA runtime: %s\n", requirement);
  std::abort();
}

void require_device() { require(current_device == 0, "device 0 must be the thread's current device"); }

/// A set of address ranges.
class AddressSpace {
 public:
  void add(const void* memory, std::size_t size) {
    const std::lock_guard lock(mutex_);
    require(sizes_.emplace(to_address(memory), size).second, "a range must be added once");
    total_bytes_ += size;
  }

  /// Returns the range's size.
  std::size_t remove(const void* memory) {
    const std::lock_guard lock(mutex_);
    const auto range = sizes_.extract(to_address(memory));
    require(!range.empty(), "only an allocation can be freed");
    total_bytes_ -= range.mapped();
    return range.mapped();
  }

  bool contains(const void* memory, std::size_t size) {
    const std::lock_guard lock(mutex_);
    const auto found = sizes_.lower_bound(to_address(memory));
    return found != sizes_.end() && to_address(memory) + size <= found->first + found->second;
  }

  std::size_t get_total_bytes() const { return total_bytes_; }

 private:
  static std::uintptr_t to_address(const void* memory) { return reinterpret_cast<std::uintptr_t>(memory); }

  std::mutex mutex_;
  std::map<std::uintptr_t, std::size_t, std::greater<>, MallocAllocator<std::pair<const std::uintptr_t, std::size_t>>>
      sizes_;
  std::atomic<std::size_t> total_bytes_ = 0;
};

struct AddressSpaces {
  AddressSpace device;
  AddressSpace pinned;
  AddressSpace suballocations;

  bool is_device_array(const void* memory, std::size_t size) {
    return device.contains(memory, size) && suballocations.contains(memory, size);
  }
};

AddressSpaces& get_spaces() {
  static AddressSpaces spaces;
  return spaces;
}

template <class T>
cudaError_t create(T** handle) {
  *handle = new (std::nothrow) T;
  return *handle == nullptr ? cudaErrorMemoryAllocation : cudaSuccess;
}

template <class T>
cudaError_t destroy(T* handle) {
  delete handle;
  return cudaSuccess;
}

}  // namespace

void set_device_bytes(std::size_t bytes) { device_bytes = bytes; }

cudaError_t cudaGetDeviceCount(int* count) {
  *count = 2;
  return cudaSuccess;
}

cudaError_t cudaInitDevice(int /*device*/, unsigned /*device_flags*/, unsigned /*flags*/) { return cudaSuccess; }

cudaError_t cudaGetDevice(int* device) {
  *device = current_device;
  return cudaSuccess;
}

cudaError_t cudaSetDevice(int device) {
  current_device = device;
  return cudaSuccess;
}

cudaError_t cudaDeviceGetAttribute(int* value, cudaDeviceAttr which, int /*device*/) {
  *value = which == cudaDevAttrComputeCapabilityMajor ? 7 : 5;
  return cudaSuccess;
}

cudaError_t cudaMemGetInfo(std::size_t* free, std::size_t* total) {
  require_device();
  *total = device_bytes;
  *free = *total - std::min(get_spaces().device.get_total_bytes(), *total / 2);
  return cudaSuccess;
}

cudaError_t cudaStreamCreateWithFlags(cudaStream_t* stream, unsigned /*flags*/) {
  require_device();
  return create(stream);
}

cudaError_t cudaStreamSynchronize(cudaStream_t stream) {
  const std::lock_guard lock(stream->mutex);
  for (const Call& call : stream->work) call.run(call.arguments.data());
  stream->work.clear();
  return cudaSuccess;
}

cudaError_t cudaStreamDestroy(cudaStream_t stream) {
  require(stream->work.empty(), "a stream must be awaited before it goes");
  return destroy(stream);
}

void enqueue(cudaStream_t stream, void (*run)(const void*), const void* arguments, std::size_t size) {
  require_device();
  const auto* bytes = static_cast<const char*>(arguments);
  const std::lock_guard lock(stream->mutex);
  stream->work.push_back({run, {bytes, bytes + size}});
}

cudaError_t cudaEventCreateWithFlags(cudaEvent_t* event, unsigned /*flags*/) {
  require_device();
  return create(event);
}

cudaError_t cudaEventDestroy(cudaEvent_t event) { return destroy(event); }

cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream) {
  *event = {stream};
  if (stream != nullptr) enqueue(stream, [event] { event->is_complete = true; });
  return cudaSuccess;
}

cudaError_t cudaEventSynchronize(cudaEvent_t event) {
  if (event->stream != nullptr) cudaStreamSynchronize(event->stream);
  event->is_complete = true;
  return cudaSuccess;
}

cudaError_t cudaEventElapsedTime(float* milliseconds, cudaEvent_t start, cudaEvent_t stop) {
  require(start->is_complete && stop->is_complete, "events must be awaited before they are timed");
  *milliseconds = 0;
  return cudaSuccess;
}

cudaError_t cudaMalloc(void** device, std::size_t size) {
  require_device();
  if (posix_memalign(device, 256, size) != 0) return cudaErrorMemoryAllocation;
  get_spaces().device.add(*device, size);
  ASAN_POISON_MEMORY_REGION(*device, size);
  return cudaSuccess;
}

cudaError_t cudaFree(void* device) {
  get_spaces().device.remove(device);
  std::free(device);
  return cudaSuccess;
}

cudaError_t cudaHostRegister(void* host, std::size_t size, unsigned /*flags*/) {
  require_device();
  get_spaces().pinned.add(host, size);
  ASAN_POISON_MEMORY_REGION(host, size);
  return cudaSuccess;
}

cudaError_t cudaHostUnregister(void* host) {
  const std::size_t size = get_spaces().pinned.remove(host);
  ASAN_UNPOISON_MEMORY_REGION(host, size);
  return cudaSuccess;
}

void mark_allocated(void* memory, std::size_t size) {
  get_spaces().suballocations.add(memory, size);
  // A word that holds the last byte may be loaded whole, as on the device.
  ASAN_UNPOISON_MEMORY_REGION(memory, (size + 7) / 8 * 8);
  std::memset(memory, kPoison, size);
}

void mark_freed(void* memory) {
  const std::size_t size = get_spaces().suballocations.remove(memory);
  std::memset(memory, kPoison, size);
  ASAN_POISON_MEMORY_REGION(memory, (size + 7) / 8 * 8);
}

cudaError_t cudaMemsetAsync(void* device, int byte, std::size_t size, cudaStream_t stream) {
  enqueue(stream, [=] {
    require(get_spaces().is_device_array(device, size), "a fill must stay inside device memory");
    std::memset(device, byte, size);
  });
  return cudaSuccess;
}

cudaError_t cudaMemcpyAsync(void* to, const void* from, std::size_t size, cudaMemcpyKind kind, cudaStream_t stream) {
  const void* host = kind == cudaMemcpyHostToDevice ? from : to;
  const void* device = kind == cudaMemcpyHostToDevice ? to : from;
  const bool is_pinned = get_spaces().pinned.contains(host, 1);
  enqueue(stream, [=] {
    require(get_spaces().is_device_array(device, size), "a copy must stay inside device memory");
    require(!is_pinned || get_spaces().suballocations.contains(host, size), "a copy must stay inside pinned memory");
    std::memcpy(to, from, size);
  });
  return is_pinned ? cudaSuccess : cudaStreamSynchronize(stream);
}

void require_aligned(const void* address, std::size_t alignment) {
  require(reinterpret_cast<std::uintptr_t>(address) % alignment == 0, "a vector must be aligned");
}

Permutation make_next_permutation(std::uint64_t count) {
  thread_local std::minstd_rand random;
  std::uint64_t stride = random() % count;
  while (std::gcd(stride, count) != 1) ++stride;
  return {random() % count, stride};
}

}  // namespace tenon::emulated
