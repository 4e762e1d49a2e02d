// The CUDA sources are compiled twice: by nvcc for a GPU, and by the host compiler for tests. One program may link
// both, so each has its own namespace.
#pragma once

#ifdef TENON_EMULATED
#define TENON_CUDA_NAMESPACE emulated
#include "kernels/cuda/emulated/runtime.hpp"
#else
#define TENON_CUDA_NAMESPACE gpu
#include <cuda_runtime_api.h>
#include <nvtx3/nvToolsExt.h>
#endif

#include <memory>
#include <new>
#include <type_traits>

#include "kernels/common/fault_injection.hpp"

/// Calls a runtime function and yields its status, or an error if a test injects one.
#define TENON_CALL(function, ...) (should_fail(FaultPoint::Device) ? cudaErrorUnknown : function(__VA_ARGS__))

/// Calls a runtime function, and throws DeviceError if it fails.
#define TENON_CHECK(function, ...) check_cuda_status(TENON_CALL(function, __VA_ARGS__), #function)

namespace tenon::TENON_CUDA_NAMESPACE {

#ifndef TENON_EMULATED
// The emulated runtime checks each suballocation through these.
inline constexpr std::size_t kRedZoneBytes = 0;
inline void mark_allocated(void* /*memory*/, std::size_t /*size*/) {}
inline void mark_freed(void* /*memory*/) {}
#endif

/// Tenon uses the first device that CUDA_VISIBLE_DEVICES shows.
inline constexpr int kDevice = 0;

void check_cuda_status(cudaError_t status, const char* call);

/// For cleanup calls, which must not throw. A failed device also fails the next checked call.
inline void ignore_cuda_error(cudaError_t status) noexcept {
  if (status != cudaSuccess) static_cast<void>(cudaGetLastError());
}

template <auto kDestroy>
struct HandleDeleter {
  template <class Handle>
  void operator()(Handle handle) const noexcept {
    ignore_cuda_error(kDestroy(handle));
  }
};

template <class Handle, auto kDestroy>
using UniqueHandle = std::unique_ptr<std::remove_pointer_t<Handle>, HandleDeleter<kDestroy>>;

/// Makes kDevice the thread's current device, and restores the previous one, which an embedding program may have set.
class DeviceScope {
 public:
  DeviceScope() { check_cuda_status(enter(), "cudaSetDevice"); }
  explicit DeviceScope(std::nothrow_t /*tag*/) noexcept { ignore_cuda_error(enter()); }
  DeviceScope(const DeviceScope&) = delete;
  DeviceScope& operator=(const DeviceScope&) = delete;

  ~DeviceScope() {
    if (previous_ != kDevice) ignore_cuda_error(cudaSetDevice(previous_));
  }

 private:
  cudaError_t enter() noexcept {
    const cudaError_t status = cudaGetDevice(&previous_);
    return status != cudaSuccess ? status : cudaSetDevice(kDevice);
  }

  int previous_ = kDevice;
};

/// An NVTX range, which names a stage in a profile.
class ProfileRange {
 public:
  explicit ProfileRange(const char* name) { nvtxRangePushA(name); }
  ProfileRange(const ProfileRange&) = delete;
  ProfileRange& operator=(const ProfileRange&) = delete;
  ~ProfileRange() { nvtxRangePop(); }
};

}  // namespace tenon::TENON_CUDA_NAMESPACE
