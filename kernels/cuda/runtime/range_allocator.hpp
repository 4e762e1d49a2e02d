// Suballocates memory that is slow to get from the driver.
#pragma once

#include <map>

#include "kernels/cuda/runtime/cuda_utils.hpp"

namespace tenon::TENON_CUDA_NAMESPACE {

/// A first-fit allocator that coalesces free ranges. It never touches the memory, and is not thread-safe.
class RangeAllocator {
 public:
  /// Sizes by address. Ranges move between maps as nodes, so that freeing allocates nothing.
  using Ranges = std::map<char*, std::size_t>;

  static constexpr std::size_t kAlignment = 256;

  /// The bytes of a region that an allocation of `size` occupies.
  static std::size_t get_footprint(std::size_t size) {
    return (size + kRedZoneBytes + kAlignment - 1) / kAlignment * kAlignment;
  }

  /// `begin` is aligned. Regions must not be adjacent, or their free ranges would coalesce.
  void add_region(char* begin, std::size_t size) { free_.emplace(begin, size); }

  /// Returns false, and keeps the region, if any part of it is allocated.
  bool remove_region(char* begin, std::size_t size) noexcept;

  /// Returns null if no free range holds `size` bytes.
  char* allocate(std::size_t size);

  /// Ends an allocation without making its range available. Pass the result to `free` later.
  Ranges::node_type detach(void* memory) noexcept { return allocated_.extract(static_cast<char*>(memory)); }

  void free(Ranges::node_type range) noexcept;

 private:
  Ranges free_;
  Ranges allocated_;
};

}  // namespace tenon::TENON_CUDA_NAMESPACE
