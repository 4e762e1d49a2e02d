// A host implementation of the part of the CUDA runtime that the back end uses, with the least convenient behaviour
// that the documentation allows: queued work runs only when its stream is waited on, threads run in shuffled order, and
// memory is poisoned when allocated and freed. Misuse aborts. It shows neither speed nor races within a kernel.
#pragma once

#include <cstddef>
#include <cstdint>
#include <type_traits>

namespace tenon::emulated {

inline constexpr int CUDART_VERSION = 13000;

/// Far out of range as a size or an address, and invalid as UTF-8.
inline constexpr int kPoison = 0xA5;

enum cudaError_t {
  cudaSuccess,
  cudaErrorMemoryAllocation,
  cudaErrorInvalidConfiguration,
  cudaErrorInsufficientDriver,
  cudaErrorNoDevice,
  cudaErrorUnknown,
};

enum cudaDeviceAttr { cudaDevAttrComputeCapabilityMajor, cudaDevAttrComputeCapabilityMinor };
enum cudaMemcpyKind { cudaMemcpyHostToDevice, cudaMemcpyDeviceToHost };

inline constexpr unsigned cudaStreamNonBlocking = 1;
inline constexpr unsigned cudaHostRegisterDefault = 0;
inline constexpr unsigned cudaEventDefault = 0;
inline constexpr unsigned cudaEventBlockingSync = 1;
inline constexpr unsigned cudaEventDisableTiming = 2;

using cudaStream_t = struct Queue*;
using cudaEvent_t = struct EventState*;

inline cudaError_t cudaGetLastError() { return cudaSuccess; }
inline const char* cudaGetErrorString(cudaError_t /*status*/) { return "emulated failure"; }
inline void nvtxRangePushA(const char* /*name*/) {}
inline void nvtxRangePop() {}

/// Sets the memory size that the device reports. Allocations may exceed it.
void set_device_bytes(std::size_t bytes);

/// The initial current device of every thread, as if an embedding program had selected it. A call that needs the
/// current device aborts unless that is device 0.
inline constexpr int kOtherDevice = 1;

cudaError_t cudaGetDeviceCount(int* count);
cudaError_t cudaInitDevice(int device, unsigned device_flags, unsigned flags);
cudaError_t cudaGetDevice(int* device);
cudaError_t cudaSetDevice(int device);
cudaError_t cudaDeviceGetAttribute(int* value, cudaDeviceAttr which, int device);
cudaError_t cudaMemGetInfo(std::size_t* free, std::size_t* total);

cudaError_t cudaStreamCreateWithFlags(cudaStream_t* stream, unsigned flags);
cudaError_t cudaStreamSynchronize(cudaStream_t stream);
cudaError_t cudaStreamDestroy(cudaStream_t stream);

cudaError_t cudaEventCreateWithFlags(cudaEvent_t* event, unsigned flags);
cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream);
cudaError_t cudaEventSynchronize(cudaEvent_t event);
cudaError_t cudaEventElapsedTime(float* milliseconds, cudaEvent_t start, cudaEvent_t stop);
cudaError_t cudaEventDestroy(cudaEvent_t event);

cudaError_t cudaMalloc(void** device, std::size_t size);
cudaError_t cudaFree(void* device);
cudaError_t cudaHostRegister(void* host, std::size_t size, unsigned flags);
cudaError_t cudaHostUnregister(void* host);

/// Device and pinned memory may be used only between these two calls, which poison it. AddressSanitizer sees an access
/// to any other part, such as the red zone after each suballocation.
inline constexpr std::size_t kRedZoneBytes = 64;
void mark_allocated(void* memory, std::size_t size);
void mark_freed(void* memory);

cudaError_t cudaMemsetAsync(void* device, int byte, std::size_t size, cudaStream_t stream);

/// A copy to or from pageable memory synchronizes the stream before it returns.
cudaError_t cudaMemcpyAsync(void* to, const void* from, std::size_t size, cudaMemcpyKind kind, cudaStream_t stream);

/// Queues a call of `run` with a copy of the `size` bytes at `arguments`.
void enqueue(cudaStream_t stream, void (*run)(const void*), const void* arguments, std::size_t size);

/// Emulates a kernel launch, which also copies its arguments bytewise.
template <class Work>
void enqueue(cudaStream_t stream, const Work& work) {
  static_assert(std::is_trivially_copy_constructible_v<Work> && sizeof work <= 4096);
  const auto run = [](const void* copy) { (*static_cast<const Work*>(copy))(); };
  enqueue(stream, run, &work, sizeof work);
}

void require_aligned(const void* address, std::size_t alignment);

/// A permutation of [0, count): index i maps to (first + i * stride) mod count.
struct Permutation {
  std::uint64_t first;
  std::uint64_t stride;
};

/// Differs between calls, but is deterministic per thread. Requires count > 0.
Permutation make_next_permutation(std::uint64_t count);

template <class Visit>
void for_each_shuffled(std::uint64_t count, const Visit& visit) {
  const Permutation permutation = make_next_permutation(count);
  std::uint64_t item = permutation.first;
  for (std::uint64_t done = 0; done < count; ++done) {
    visit(item);
    item += permutation.stride;
    if (item >= count) item -= count;
  }
}

}  // namespace tenon::emulated
