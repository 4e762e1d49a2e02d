#include "host/io/write/parallel_file.hpp"

#include <fcntl.h>
#include <linux/magic.h>
#include <sys/mman.h>
#include <sys/vfs.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>

#include "host/io/filesystem/posix.hpp"

namespace tenon::io {
namespace {

/// Address space only. One mapping serves the whole file, because each mmap call would stall the other threads' page
/// faults. Bytes beyond it are written with pwrite.
constexpr std::uint64_t kMappingBytes = std::uint64_t{256} << 30;

/// A smaller file is not worth a mapping, nor a smaller block its page faults or a writeback call.
constexpr std::uint64_t kMinMappedFileBytes = 4 << 20;
constexpr std::size_t kMinLargeBlockBytes = 128 << 10;

constexpr std::uint64_t kMaxSpareBytes = 256 << 20;

/// On a copy-on-write or network file system, a store to a preallocated page can still find the disk full, and that
/// raises SIGBUS.
bool overwrites_in_place(int descriptor) {
  struct statfs file_system{};
  return fstatfs(descriptor, &file_system) == 0 &&
         (file_system.f_type == EXT4_SUPER_MAGIC || file_system.f_type == XFS_SUPER_MAGIC);
}

}  // namespace

ParallelFileWriter::ParallelFileWriter(int descriptor, std::string display_path, bool starts_writeback)
    : descriptor_(descriptor),
      display_path_(std::move(display_path)),
      starts_writeback_(starts_writeback),
      preallocates_(overwrites_in_place(descriptor)) {}

ParallelFileWriter::~ParallelFileWriter() {
  if (mapping_ != nullptr) munmap(mapping_, kMappingBytes);
}

void ParallelFileWriter::extend(std::uint64_t size) {
  size_ = std::max(size_, size);
  const std::uint64_t allocated_size = allocated_size_;
  if (!preallocates_ || size_ <= std::max(allocated_size, kMinMappedFileBytes)) return;
  if (allocated_size == 0) {
    void* mapping = mmap(nullptr, kMappingBytes, PROT_READ | PROT_WRITE, MAP_SHARED, descriptor_, 0);
    if (mapping != MAP_FAILED) {
      mapping_ = static_cast<char*>(mapping);
      madvise(mapping_, kMappingBytes, MADV_HUGEPAGE);
    }
  }
  const std::uint64_t new_size = size_ + std::min(size_ / 2, kMaxSpareBytes);
  if (fallocate(descriptor_, 0, static_cast<off_t>(allocated_size), static_cast<off_t>(new_size - allocated_size)) ==
      0) {
    allocated_size_ = new_size;
    return;
  }
  // The rest of the result may still fit, and pwrite reports it if not. A failed call may have taken some blocks.
  preallocates_ = false;
  if (ftruncate(descriptor_, static_cast<off_t>(size_)) != 0) throw_write_error(display_path_);
}

void ParallelFileWriter::write_at(std::uint64_t offset, std::string_view bytes) {
  if (is_fault_injected(FaultPoint::Write)) throw_write_error(display_path_);
  const bool is_large = bytes.size() >= kMinLargeBlockBytes;
  if (const std::unique_lock lock(pwrite_mutex_, std::try_to_lock);
      lock.owns_lock() || !is_large || !try_write_mapped(offset, bytes)) {
    write_unmapped(offset, bytes);
  }
  if (starts_writeback_ && is_large) {
    sync_file_range(descriptor_, static_cast<off_t>(offset), std::ssize(bytes), SYNC_FILE_RANGE_WRITE);
  }
}

bool ParallelFileWriter::try_write_mapped(std::uint64_t offset, std::string_view bytes) {
  if (offset + bytes.size() > std::min<std::uint64_t>(allocated_size_, kMappingBytes) || mapping_ == nullptr)
    return false;
  const std::uint64_t lead = offset % static_cast<std::uint64_t>(getpagesize());
  char* pages = mapping_ + offset - lead;
  // This reports a failure that a store would turn into SIGBUS.
  if (madvise(pages, lead + bytes.size(), MADV_POPULATE_WRITE) != 0) return false;
  std::memcpy(pages + lead, bytes.data(), bytes.size());
  // The bytes stay in the page cache, and no longer count as the process's memory.
  madvise(pages, lead + bytes.size(), MADV_DONTNEED);
  return true;
}

void ParallelFileWriter::write_unmapped(std::uint64_t offset, std::string_view bytes) const {
  while (!bytes.empty()) {
    const ssize_t written = pwrite(descriptor_, bytes.data(), bytes.size(), static_cast<off_t>(offset));
    if (written < 0 && errno == EINTR) continue;
    if (written < 0) throw_write_error(display_path_);
    bytes.remove_prefix(written);
    offset += written;
  }
}

void ParallelFileWriter::finish() {
  if (get_spare_bytes() != 0 && ftruncate(descriptor_, static_cast<off_t>(size_)) != 0)
    throw_write_error(display_path_);
  allocated_size_ = 0;
  if (mapping_ != nullptr) munmap(std::exchange(mapping_, nullptr), kMappingBytes);
}

}  // namespace tenon::io
