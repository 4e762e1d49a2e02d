#include "kernels/cuda/runtime/pinned_pool.hpp"

#include <sys/mman.h>

#include "kernels/common/page_prefaulter.hpp"

namespace tenon::TENON_CUDA_NAMESPACE {

void PinnedDeleter::operator()(char* memory) const noexcept {
  const std::lock_guard lock(pool->mutex_);
  pool->ranges_.free(pool->ranges_.detach(memory));
}

PinnedPool::PinnedPool(std::size_t size)
    : size_(size),
      mapping_(mmap(nullptr, size + kHugePageBytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0)),
      begin_(static_cast<char*>(mapping_) + -reinterpret_cast<std::uintptr_t>(mapping_) % kHugePageBytes) {
  if (mapping_ == MAP_FAILED) throw std::bad_alloc();
  madvise(begin_, size, MADV_HUGEPAGE);
  // One page per call, since a call holds the address space's lock, which the starting driver needs.
  for (std::size_t offset = 0; offset < size; offset += kHugePageBytes) {
    madvise(begin_ + offset, min_value<std::size_t>(kHugePageBytes, size - offset), MADV_POPULATE_WRITE);
  }
}

PinnedPool::~PinnedPool() {
  registration_.reset();
  munmap(mapping_, size_ + kHugePageBytes);
}

void PinnedPool::pin() {
  TENON_CHECK(cudaHostRegister, begin_, size_, cudaHostRegisterDefault);
  registration_.reset(begin_);
  ranges_.add_region(begin_, size_ / RangeAllocator::kAlignment * RangeAllocator::kAlignment);
}

PinnedPointer PinnedPool::try_allocate(std::size_t size) {
  const std::lock_guard lock(mutex_);
  return {ranges_.allocate(size), {this}};
}

}  // namespace tenon::TENON_CUDA_NAMESPACE
