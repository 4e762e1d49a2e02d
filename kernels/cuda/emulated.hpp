// The CUDA back end compiled for the host, for tests on machines without a GPU.
#pragma once

#include <cstddef>

namespace tenon {

/// Small enough that tests of modest size exceed the limits derived from it.
inline constexpr std::size_t kSmallDeviceBytes = std::size_t{128} << 20;

/// With this much memory, chunks and partitions have the sizes of an 80 GB device.
inline constexpr std::size_t kLargeDeviceBytes = std::size_t{80} << 30;

/// Sets emulated_gpu_runtime, and the free memory that the device reports. In tenon_cuda_emulated.
void register_emulated_gpu(std::size_t device_bytes = kSmallDeviceBytes);

}  // namespace tenon
