#include "kernels/common/row_block.hpp"

#include <sys/mman.h>

namespace tenon {
namespace {

std::uint64_t get_padded_size(std::uint64_t size) { return (size + kPadding + 63) / 64 * 64; }

}  // namespace

std::shared_ptr<HostRowBlock> make_host_block(std::uint64_t size) {
  const auto bytes = std::make_shared<Buffer<char>>();
  bytes->reset(size);
  return std::make_shared<HostRowBlock>(bytes->data(), bytes);
}

void SlabAllocator::map_slab(std::uint64_t bytes) {
  const std::uint64_t mapped = bytes + kHugePageBytes;
  MemoryTracker* tracker = MemoryTracker::get_current();
  std::shared_ptr<void> reservation = tracker != nullptr ? tracker->reserve_bytes(bytes) : nullptr;
  void* mapping = should_fail(FaultPoint::Allocate)
                      ? MAP_FAILED
                      : mmap(nullptr, mapped, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (mapping == MAP_FAILED) throw std::bad_alloc();
  char* aligned = static_cast<char*>(mapping) + -reinterpret_cast<std::uintptr_t>(mapping) % kHugePageBytes;
  slab_ = {aligned,
           [mapping, mapped, reservation = std::move(reservation)](char* /*aligned*/) { munmap(mapping, mapped); }};
  pages_ = {aligned, bytes};
  slab_bytes_ = bytes;
  used_bytes_ = 0;
}

std::shared_ptr<HostRowBlock> SlabAllocator::allocate(std::uint64_t size) {
  const std::uint64_t padded_size = get_padded_size(size);
  allocated_bytes_ += size;
  if (!enabled_ || allocated_bytes_ < kHugePageBytes / 4 || padded_size > kSlabBytes / 4) return make_host_block(size);
  if (used_bytes_ + padded_size > slab_bytes_) map_slab(kSlabBytes);
  pages_.prefault_until(used_bytes_ += padded_size);
  return std::make_shared<HostRowBlock>(slab_.get() + used_bytes_ - padded_size, slab_);
}

std::shared_ptr<HostRowBlock> SlabAllocator::allocate_untouched(std::uint64_t size) {
  if (!enabled_ || get_padded_size(size) <= kSlabBytes / 4) return allocate(size);
  map_slab((get_padded_size(size) + kHugePageBytes - 1) / kHugePageBytes * kHugePageBytes);
  pages_.skip_prefault();
  used_bytes_ = slab_bytes_;
  return std::make_shared<HostRowBlock>(slab_.get(), slab_);
}

std::vector<RowBlockSlice> ensure_host_resident(std::vector<RowBlockSlice> slices) {
  std::erase_if(slices, [](const RowBlockSlice& slice) { return slice.size == 0; });
  std::uint64_t size = 0;
  for (const RowBlockSlice& slice : slices) size += slice.block->get_host_data() == nullptr ? slice.size : 0;
  if (size == 0) return slices;
  const std::shared_ptr<HostRowBlock> block = make_host_block(size);
  std::uint64_t offset = 0;
  for (RowBlockSlice& slice : slices) {
    if (slice.block->get_host_data() != nullptr) continue;
    slice.block->copy_to_host(slice.offset, {block->data() + offset, slice.size});
    slice = {block, offset, slice.size};
    offset += slice.size;
  }
  return slices;
}

void prefetch_slices(const std::vector<RowBlockSlice>& slices) {
  std::uint64_t budget = 1 << 20;
  for (const RowBlockSlice& slice : slices) {
    const ByteSpan encoded_rows = get_host_rows(slice).first(min_value(slice.size, budget));
    for (std::size_t offset = 0; offset < encoded_rows.size; offset += 64)
      __builtin_prefetch(encoded_rows.data + offset, 0, 2);
    budget -= encoded_rows.size;
  }
}

}  // namespace tenon
