// Pre-faults the pages of a large block as it fills. It uses huge pages, whose first touch costs a third as much per
// byte, and falls back to small pages while huge ones are slow.
#pragma once

#include "kernels/core/types.hpp"

namespace tenon {

inline constexpr std::uint64_t kHugePageBytes = 2 << 20;

class PagePrefaulter {
 public:
  PagePrefaulter() = default;

  /// `block` and `size` are multiples of kHugePageBytes.
  PagePrefaulter(char* block, std::uint64_t size) : block_(block), size_(size) {}

  /// Faults in at least the first `bytes` of the block.
  void prefault_until(std::uint64_t bytes);

  /// Leaves each page to be faulted in by the thread that first writes to it.
  void skip_prefault();

 private:
  char* block_ = nullptr;
  std::uint64_t size_ = 0;
  std::uint64_t prefaulted_bytes_ = 0;
  bool uses_huge_pages_ = true;  // the advice in effect for the rest of the block
};

}  // namespace tenon
