#include "kernels/common/page_prefaulter.hpp"

#include <sys/mman.h>

#include <atomic>
#include <chrono>
#include <utility>

namespace tenon {
namespace {

/// A hypervisor may have reclaimed the guest's free huge pages, and faulting one then takes seven times as long as
/// faulting its 512 small pages. After a slow fault, all threads use small pages for this many huge-page ranges.
constexpr int kFallbackPageCount = 64;
std::atomic<int> fallback_pages_left = 0;

}  // namespace

void PagePrefaulter::prefault_until(std::uint64_t bytes) {
  while (prefaulted_bytes_ < min_value(bytes, size_)) {
    char* page = block_ + prefaulted_bytes_;
    if (prefaulted_bytes_ % kHugePageBytes == 0) {
      const bool huge = fallback_pages_left <= 0 || fallback_pages_left-- <= 0;
      if (std::exchange(uses_huge_pages_, huge) != huge || prefaulted_bytes_ == 0)
        madvise(page, size_ - prefaulted_bytes_, huge ? MADV_HUGEPAGE : MADV_NOHUGEPAGE);
    }
    const std::uint64_t step_bytes = uses_huge_pages_ ? kHugePageBytes : kHugePageBytes / 8;
    const auto start = std::chrono::steady_clock::now();
    madvise(page, step_bytes, MADV_POPULATE_WRITE);
    if (uses_huge_pages_ && std::chrono::steady_clock::now() - start > std::chrono::milliseconds(2))
      fallback_pages_left = kFallbackPageCount;
    prefaulted_bytes_ += step_bytes;
  }
}

void PagePrefaulter::skip_prefault() {
  if (fallback_pages_left <= 0) madvise(block_, size_, MADV_HUGEPAGE);
}

}  // namespace tenon
