#include "kernels/cuda/primitives.hpp"

#include <thrust/scan.h>

#include <bit>

#ifdef __CUDACC__
#include <thrust/system/cuda/error.h>
#include <thrust/system/cuda/execution_policy.h>
#include <thrust/system_error.h>

#include <cub/device/device_radix_sort.cuh>
#else
#include <thrust/system/cpp/execution_policy.h>

#include <algorithm>
#include <numeric>
#endif

namespace tenon::TENON_CUDA_NAMESPACE {
namespace {

struct AddSizes {
  TENON_HOST_DEVICE std::uint64_t operator()(std::uint64_t a, std::uint64_t b) const { return saturating_add(a, b); }
};

struct ComposeMaps {
  TENON_HOST_DEVICE StateMap operator()(StateMap first, StateMap second) const {
    std::uint32_t bits = 0;
    for (std::uint32_t state = 0; state < kCsvStateCount; ++state) {
      bits |= static_cast<std::uint32_t>(second(first(static_cast<CsvState>(state)))) << (4 * state);
    }
    return {bits};
  }
};

struct ComposeSummaries {
  TENON_HOST_DEVICE QuoteSummary operator()(QuoteSummary first, QuoteSummary second) const {
    return first.append(second);
  }
};

/// A double buffer of sort keys and their indexes. The input is in the first pair of arrays.
struct SortArrays {
  std::uint64_t* keys[2];
  std::uint32_t* order[2];
  std::uint32_t size;
};

#ifdef __CUDACC__

/// Replaces Thrust's calls of cudaMalloc and cudaFree, which stall every stream. A scan makes one allocation.
struct ScratchAllocator {
  using value_type = char;

  Stream* stream;

  char* allocate(std::size_t size) { return static_cast<char*>(stream->get_scratch(size)); }
  void deallocate(char* /*memory*/, std::size_t /*size*/) {}
};

template <class T, class Combine>
cudaError_t run_inclusive_scan(Stream& stream, Span<T> items, Combine combine) {
  ScratchAllocator allocator{&stream};
  try {
    thrust::inclusive_scan(thrust::cuda::par_nosync(allocator).on(stream.begin_launch()), items.begin(), items.end(),
                           items.begin(), combine);
  } catch (const thrust::system_error& error) {
    return static_cast<cudaError_t>(error.code().value());
  }
  return cudaSuccess;
}

/// Sets `sorted` to the index of the pair of arrays that will hold the result.
cudaError_t radix_sort(Stream& stream, const SortArrays& arrays, int first_bit, int end_bit, int& sorted) {
  cub::DoubleBuffer<std::uint64_t> keys(arrays.keys[0], arrays.keys[1]);
  cub::DoubleBuffer<std::uint32_t> order(arrays.order[0], arrays.order[1]);
  std::size_t bytes = 0;
  cudaStream_t handle = stream.begin_launch();
  const auto call = [&](void* scratch) {
    return cub::DeviceRadixSort::SortPairs(scratch, bytes, keys, order, arrays.size, first_bit, end_bit, handle);
  };
  cudaError_t status = call(nullptr);
  if (status == cudaSuccess) status = call(stream.get_scratch(bytes));
  sorted = keys.selector;
  return status;
}

#else

template <class T, class Combine>
cudaError_t run_inclusive_scan(Stream& stream, Span<T> items, Combine combine) {
  enqueue(stream.begin_launch(),
          [=] { thrust::inclusive_scan(thrust::cpp::par, items.begin(), items.end(), items.begin(), combine); });
  return cudaSuccess;
}

/// As in CUB, only the given bits are compared, the result is in either pair of arrays, and the other pair is
/// overwritten. CUB has no host build, and Thrust's host sort binds a null reference, which UBSan reports.
cudaError_t radix_sort(Stream& stream, const SortArrays& arrays, int first_bit, int end_bit, int& sorted) {
  sorted = (end_bit - first_bit + 7) / 8 % 2;
  const std::uint64_t mask = ~std::uint64_t{0} >> (64 - (end_bit - first_bit)) << first_bit;
  const Span<std::uint32_t> from{static_cast<std::uint32_t*>(stream.get_scratch(arrays.size * sizeof(std::uint32_t))),
                                 arrays.size};
  enqueue(stream.begin_launch(), [=] {
    const std::uint64_t* keys = arrays.keys[0];
    std::iota(from.begin(), from.end(), 0);
    std::stable_sort(from.begin(), from.end(),
                     [&](std::uint32_t a, std::uint32_t b) { return (keys[a] & mask) < (keys[b] & mask); });
    for (std::uint32_t i = 0; i < arrays.size; ++i) {
      arrays.keys[1][i] = keys[from[i]];
      arrays.order[1][i] = arrays.order[0][from[i]];
    }
    std::copy_n(arrays.keys[1], arrays.size, arrays.keys[0]);
    std::copy_n(arrays.order[1], arrays.size, arrays.order[0]);
    memset(arrays.keys[1 - sorted], kPoison, arrays.size * sizeof(std::uint64_t));
    memset(arrays.order[1 - sorted], kPoison, arrays.size * sizeof(std::uint32_t));
  });
  return cudaSuccess;
}

#endif

}  // namespace

void inclusive_scan(Stream& stream, Span<std::uint64_t> sizes) {
  if (sizes.size > 1) TENON_CHECK(run_inclusive_scan, stream, sizes, AddSizes{});
}

void scan_compose(Stream& stream, Span<StateMap> maps) {
  if (maps.size > 1) TENON_CHECK(run_inclusive_scan, stream, maps, ComposeMaps{});
}

void scan_compose(Stream& stream, Span<QuoteSummary> summaries) {
  if (summaries.size > 1) TENON_CHECK(run_inclusive_scan, stream, summaries, ComposeSummaries{});
}

void RadixSorter::sort(std::uint64_t varying_bits) {
  const auto size = static_cast<std::uint32_t>(keys_.size());
  if (varying_bits == 0 || size < 2) return;
  spare_keys_.reset(size);
  spare_order_.reset(size);
  const SortArrays arrays{{keys_.data(), spare_keys_.data()}, {order_.data(), spare_order_.data()}, size};
  int sorted = 0;
  TENON_CHECK(radix_sort, *stream_, arrays, std::countr_zero(varying_bits), 64 - std::countl_zero(varying_bits),
              sorted);
  if (sorted == 0) return;
  keys_.swap(spare_keys_);
  order_.swap(spare_order_);
}

}  // namespace tenon::TENON_CUDA_NAMESPACE
