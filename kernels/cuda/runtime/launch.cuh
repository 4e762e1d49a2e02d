// The two kinds of kernel launch. A kernel is a function object, whose type name appears in profiles.
#pragma once

#include "kernels/cuda/runtime/stream.hpp"

namespace tenon::TENON_CUDA_NAMESPACE {

inline constexpr std::uint32_t kBlockThreads = 128;

// Values of a launch's kMaxRegisters, the registers per thread. Without a bound, ptxas spills registers to fit more
// blocks.
inline constexpr std::uint32_t kDefaultRegisters = 128;  // four blocks per multiprocessor
inline constexpr std::uint32_t kParserRegisters = 168;   // three, for kernels that call the generic value parser
inline constexpr std::uint32_t kAllRegisters = 255;      // two

struct ThreadIndex {
  std::uint64_t block;
  std::uint32_t rank;  // within its block

  TENON_INLINE std::uint64_t get_first_item() const { return block * kBlockThreads; }
  TENON_INLINE std::uint64_t get_item() const { return get_first_item() + rank; }
};

inline std::uint32_t get_block_count(std::uint64_t items) {
  const std::uint64_t blocks = (items + kBlockThreads - 1) / kBlockThreads;
  if (blocks > 0x7FFFFFFF) check_cuda_status(cudaErrorInvalidConfiguration, "a launch");
  return static_cast<std::uint32_t>(blocks);
}

#ifdef __CUDACC__

inline constexpr std::uint32_t kRegisterFileSize = 64 * 1024;

// Without __grid_constant__, taking the address of a spec would make each thread copy it to local memory.
template <class Kernel, std::uint32_t kMaxRegisters>
__global__ void __launch_bounds__(kBlockThreads, kRegisterFileSize / kBlockThreads / kMaxRegisters)
    run_each(const __grid_constant__ Kernel kernel, const std::uint64_t items) {
  const std::uint64_t item = ThreadIndex{blockIdx.x, threadIdx.x}.get_item();
  if (item < items) kernel(item);
}

template <class Kernel, std::uint32_t kMaxRegisters>
__global__ void __launch_bounds__(kBlockThreads, kRegisterFileSize / kBlockThreads / kMaxRegisters)
    run_staged(const __grid_constant__ Kernel kernel, const std::uint64_t items) {
  __shared__ typename Kernel::SharedMemory memory;
  const ThreadIndex thread{blockIdx.x, threadIdx.x};
  kernel.load(thread, memory);
  __syncthreads();
  if (thread.get_item() < items) kernel.work(thread, memory);
  __syncthreads();
  kernel.store(thread, memory);
}

#endif

/// Calls `kernel(item)` for each item in [0, items), in any order.
template <std::uint32_t kMaxRegisters = kDefaultRegisters, class Kernel>
void launch(Stream& stream, std::uint64_t items, const Kernel& kernel) {
  static_assert(std::is_trivially_copyable_v<Kernel>);
  if (items == 0) return;
  cudaStream_t handle = stream.begin_launch();
#ifdef __CUDACC__
  run_each<Kernel, kMaxRegisters><<<get_block_count(items), kBlockThreads, 0, handle>>>(kernel, items);
#else
  enqueue(handle, [=] { for_each_shuffled(items, kernel); });
#endif
  TENON_CHECK(cudaGetLastError);
}

/// Launches a kernel whose blocks use a `Kernel::SharedMemory`, in three phases with a barrier between them: all
/// threads of a block call `load`, those with an item call `work`, and all call `store`.
template <std::uint32_t kMaxRegisters = kDefaultRegisters, class Kernel>
void launch_staged(Stream& stream, std::uint64_t items, const Kernel& kernel) {
  static_assert(std::is_trivially_copyable_v<Kernel> && sizeof(typename Kernel::SharedMemory) <= 48 * 1024);
  if (items == 0) return;
  const std::uint32_t blocks = get_block_count(items);
  cudaStream_t handle = stream.begin_launch();
#ifdef __CUDACC__
  run_staged<Kernel, kMaxRegisters><<<blocks, kBlockThreads, 0, handle>>>(kernel, items);
#else
  enqueue(handle, [=] {
    for_each_shuffled(blocks, [&](std::uint64_t block) {
      typename Kernel::SharedMemory memory;
      memset(&memory, kPoison, sizeof memory);
      const std::uint64_t workers = min_value<std::uint64_t>(items - block * kBlockThreads, kBlockThreads);
      for_each_shuffled(kBlockThreads, [&](std::uint32_t rank) { kernel.load({block, rank}, memory); });
      for_each_shuffled(workers, [&](std::uint32_t rank) { kernel.work({block, rank}, memory); });
      for_each_shuffled(kBlockThreads, [&](std::uint32_t rank) { kernel.store({block, rank}, memory); });
    });
  });
#endif
  TENON_CHECK(cudaGetLastError);
}

}  // namespace tenon::TENON_CUDA_NAMESPACE
