// Blocks of encoded rows, and the allocator for those in host memory.
#pragma once

#include <algorithm>
#include <memory>
#include <span>
#include <vector>

#include "kernels/common/buffer.hpp"
#include "kernels/common/page_prefaulter.hpp"
#include "kernels/core/row/encoded_row.hpp"

namespace tenon {

/// Encoded rows in host memory, device memory or a file.
class RowBlock {
 public:
  virtual ~RowBlock() = default;

  /// Returns null unless the rows are in host memory, where kPadding bytes follow them.
  const char* get_host_data() const { return host_data_; }
  virtual void copy_to_host(std::uint64_t offset, std::span<char> out) const = 0;

 protected:
  explicit RowBlock(const char* host_data = nullptr) : host_data_(host_data) {}

 private:
  const char* host_data_;
};

/// A range of complete encoded rows in one block.
struct RowBlockSlice {
  std::shared_ptr<const RowBlock> block;
  std::uint64_t offset = 0;
  std::uint64_t size = 0;
};

class HostRowBlock final : public RowBlock {
 public:
  /// `owner` keeps `bytes` alive. It is null if the caller does that.
  explicit HostRowBlock(char* bytes, std::shared_ptr<const void> owner = nullptr)
      : RowBlock(bytes), bytes_(bytes), owner_(std::move(owner)) {}

  char* data() const { return bytes_; }
  void copy_to_host(std::uint64_t offset, std::span<char> out) const override {
    std::copy_n(bytes_ + offset, out.size(), out.data());
  }

 private:
  char* bytes_;
  std::shared_ptr<const void> owner_;
};

/// Allocates an uninitialized block on the heap.
std::shared_ptr<HostRowBlock> make_host_block(std::uint64_t size);

/// Bump allocator over slabs of prefaulted huge pages. A slab is unmapped when its last block is released.
class SlabAllocator {
 public:
  static constexpr std::uint64_t kSlabBytes = 32 << 20;

  /// If `enabled` is false, every block is on the heap, which wastes less memory under a tight limit.
  explicit SlabAllocator(bool enabled) : enabled_(enabled) {}
  std::shared_ptr<HostRowBlock> allocate(std::uint64_t size);

  /// As `allocate`, but a large block gets a slab of its own, not prefaulted, instead of heap memory.
  std::shared_ptr<HostRowBlock> allocate_untouched(std::uint64_t size);

 private:
  void map_slab(std::uint64_t bytes);

  bool enabled_;
  std::shared_ptr<char> slab_;
  PagePrefaulter pages_;
  std::uint64_t slab_bytes_ = 0;
  std::uint64_t used_bytes_ = 0;
  std::uint64_t allocated_bytes_ = 0;
};

/// Drops the empty slices, and copies those that are not in host memory into one host block.
std::vector<RowBlockSlice> ensure_host_resident(std::vector<RowBlockSlice> slices);

inline ByteSpan get_host_rows(const RowBlockSlice& slice) {
  return {slice.block->get_host_data() + slice.offset, slice.size};
}

/// Prefetches the first megabyte of `slices`. Sequential reads are several times as fast as reads in key order.
void prefetch_slices(const std::vector<RowBlockSlice>& slices);

/// Prefetches the address `bytes` after `address`. It may lie outside the buffer, so pointer arithmetic would be
/// undefined.
TENON_INLINE void prefetch_at_offset(const char* address, std::size_t bytes) {
  // NOLINTNEXTLINE(performance-no-int-to-ptr)
  __builtin_prefetch(reinterpret_cast<const char*>(reinterpret_cast<std::uintptr_t>(address) + bytes));
}

/// Prefetches the row that is a few elements after `rows` in a Buffer, whose padding makes that read safe, and the next
/// cache line, which copy_padded also reads.
TENON_INLINE void prefetch_later_row(const EncodedRow* rows) {
  const char* encoded_row = rows[kPadding / sizeof(EncodedRow) - 1].data;
  __builtin_prefetch(encoded_row);
  prefetch_at_offset(encoded_row, 64);
}

template <class Callback>
TENON_INLINE void for_each_row(ByteSpan encoded_rows, Callback&& callback) {
  for (EncodedRow row{encoded_rows.data}; row.data != encoded_rows.end(); row.data += row.size()) callback(row);
}

}  // namespace tenon
