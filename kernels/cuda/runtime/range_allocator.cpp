#include "kernels/cuda/runtime/range_allocator.hpp"

#include <algorithm>

namespace tenon::TENON_CUDA_NAMESPACE {

bool RangeAllocator::remove_region(char* begin, std::size_t size) noexcept {
  const auto range = free_.find(begin);
  if (range == free_.end() || range->second != size) return false;
  free_.erase(range);
  return true;
}

char* RangeAllocator::allocate(std::size_t size) {
  const std::size_t footprint = get_footprint(size);
  const auto range = std::ranges::find_if(free_, [&](const auto& entry) { return entry.second >= footprint; });
  if (range == free_.end()) return nullptr;
  char* memory = range->first + range->second - footprint;
  allocated_.emplace(memory, footprint);
  range->second -= footprint;
  if (range->second == 0) free_.erase(range);
  mark_allocated(memory, size);
  return memory;
}

void RangeAllocator::free(Ranges::node_type range) noexcept {
  mark_freed(range.key());
  const auto merge_with_next = [this](Ranges::iterator first) {
    const auto next = std::next(first);
    if (next == free_.end() || first->first + first->second != next->first) return;
    first->second += next->second;
    free_.erase(next);
  };
  const auto inserted = free_.insert(std::move(range)).position;
  merge_with_next(inserted);
  if (inserted != free_.begin()) merge_with_next(std::prev(inserted));
}

}  // namespace tenon::TENON_CUDA_NAMESPACE
