#include "kernels/cuda/runtime/device_heap.hpp"

#include <algorithm>

namespace tenon::TENON_CUDA_NAMESPACE {

void* DeviceHeap::allocate(std::size_t size) {
  const std::lock_guard lock(mutex_);
  if (char* memory = ranges_.allocate(size)) return memory;
  add_slab(RangeAllocator::get_footprint(size));
  return ranges_.allocate(size);
}

void DeviceHeap::add_slab(std::size_t min_size) {
  // The last bytes of a slab stay unused: the driver may place two slabs side by side, and no array may span both.
  constexpr std::size_t kGap = RangeAllocator::kAlignment;
  const std::size_t preferred = std::clamp(reserved_bytes_, device_bytes_ / 256, device_bytes_ / 32);
  std::size_t size = std::max(preferred / kGap * kGap, min_size);
  void* memory = nullptr;
  ++counters_->allocations;
  if (const cudaError_t status = TENON_CALL(cudaMalloc, &memory, size + kGap); status == cudaErrorMemoryAllocation) {
    ignore_cuda_error(status);
    trim_locked(0);
    size = min_size;
    ++counters_->allocations;
    TENON_CHECK(cudaMalloc, &memory, size + kGap);
  } else {
    check_cuda_status(status, "cudaMalloc");
  }
  Slab slab{UniqueHandle<void*, cudaFree>(memory), size};
  slabs_.reserve(slabs_.size() + 1);
  ranges_.add_region(static_cast<char*>(memory), size);
  slabs_.push_back(std::move(slab));
  reserved_bytes_ += size;
}

void DeviceHeap::free(void* memory, const std::atomic<bool>& busy, Deferred& deferred) noexcept {
  const std::lock_guard lock(mutex_);
  if (busy) {
    deferred.insert(ranges_.detach(memory));
  } else {
    ranges_.free(ranges_.detach(memory));
  }
}

void DeviceHeap::free_deferred(Deferred& deferred) noexcept {
  const std::lock_guard lock(mutex_);
  while (!deferred.empty()) ranges_.free(deferred.extract(deferred.begin()));
}

void DeviceHeap::trim(std::size_t max_bytes) noexcept {
  const std::lock_guard lock(mutex_);
  trim_locked(max_bytes);
}

void DeviceHeap::trim_locked(std::size_t max_bytes) noexcept {
  for (auto slab = slabs_.end(); slab != slabs_.begin() && reserved_bytes_ > max_bytes;) {
    --slab;
    if (!ranges_.remove_region(static_cast<char*>(slab->memory.get()), slab->size)) continue;
    reserved_bytes_ -= slab->size;
    slab = slabs_.erase(slab);
  }
}

std::size_t DeviceHeap::get_reserved_bytes() const {
  const std::lock_guard lock(mutex_);
  return reserved_bytes_;
}

}  // namespace tenon::TENON_CUDA_NAMESPACE
