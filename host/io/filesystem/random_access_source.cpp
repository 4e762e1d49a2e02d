#include "host/io/filesystem/random_access_source.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdlib>
#include <cstring>

#include "host/io/filesystem/posix.hpp"
#include "kernels/common/page_prefaulter.hpp"

namespace tenon {
namespace {

[[noreturn]] void throw_spill_error(const std::string& directory) {
  io::throw_error(Message("cannot write a temporary file in {}: {}; choose another directory with --temp-dir",
                          directory, io::get_errno_message())
                      .with_suggested_option("--temp-dir"));
}

std::string get_temp_dir(const SpillContext& spill_context) {
  return spill_context.temp_dir.empty() ? get_default_temp_dir() : spill_context.temp_dir;
}

/// Network and overlay file systems may lack O_TMPFILE. There the file has a name for an instant.
int open_unnamed_file(const std::string& directory) {
  if (io::is_fault_injected(FaultPoint::Write)) return -1;
  int descriptor = open(directory.c_str(), O_TMPFILE | O_EXCL | O_RDWR | O_CLOEXEC, 0600);
  if (descriptor >= 0 || errno != EOPNOTSUPP) return descriptor;
  std::string name = io::join_path(directory, ".tenon-XXXXXX");
  descriptor = mkostemp(name.data(), O_CLOEXEC);
  if (descriptor >= 0) unlink(name.c_str());
  return descriptor;
}

std::shared_ptr<TempFile> get_spool_file(const std::shared_ptr<SpillContext>& spill_context) {
  const std::lock_guard lock(spill_context->spool_mutex);
  std::shared_ptr<TempFile> file = spill_context->spool_file.lock();
  if (!file) spill_context->spool_file = file = std::make_shared<TempFile>(spill_context);
  return file;
}

struct Free {
  void operator()(char* bytes) const { std::free(bytes); }
};
using Memory = std::unique_ptr<char, Free>;

Memory allocate_block(std::size_t size) {
  void* bytes = nullptr;
  const bool huge = size >= kHugePageBytes;
  if (should_fail(FaultPoint::Allocate) || posix_memalign(&bytes, huge ? kHugePageBytes : sizeof bytes, size) != 0) {
    throw std::bad_alloc();
  }
  return Memory(static_cast<char*>(bytes));
}

}  // namespace

TempFile::TempFile(std::shared_ptr<SpillContext> spill_context)
    : spill_context_(std::move(spill_context)), descriptor_(open_unnamed_file(get_temp_dir(*spill_context_))) {
  if (descriptor_ < 0) throw_spill_error(get_temp_dir(*spill_context_));
}

TempFile::~TempFile() { close(descriptor_); }

void TempFile::write(std::uint64_t offset, std::string_view bytes) {
  if (io::is_fault_injected(FaultPoint::Write)) throw_spill_error(get_temp_dir(*spill_context_));
  for (std::size_t done = 0; done < bytes.size();) {
    const ssize_t size = pwrite(descriptor_, &bytes[done], bytes.size() - done, static_cast<off_t>(offset + done));
    if (size < 0 && errno != EINTR) throw_spill_error(get_temp_dir(*spill_context_));
    if (size > 0) done += size;
  }
  spill_context_->spilled_bytes += bytes.size();
}

void TempFile::read(std::uint64_t offset, std::span<char> out) const {
  const auto size = io::read_at(descriptor_, offset, out);
  if (size == out.size()) return;
  if (size) errno = EIO;
  io::throw_error(
      Message("cannot read a temporary file in {}: {}", get_temp_dir(*spill_context_), io::get_errno_message()));
}

struct Spool::Blocks {
  /// Holds the spool's bytes from `begin` to the next block's.
  struct Block {
    std::uint64_t begin;
    Memory memory;  // null if the bytes are in the file or were released
    std::uint64_t file_offset;
    std::uint64_t released_bytes = 0;
  };

  std::shared_ptr<SpillContext> spill_context;
  std::shared_ptr<TempFile> file;
  std::vector<Block> list;
  PagePrefaulter pages;  // of the last block
  std::uint64_t size = 0;
  std::uint64_t memory_capacity = 0;  // the capacity of the blocks in memory, which come first
  std::uint64_t freed_bytes = 0;      // of `memory_capacity`
  std::uint64_t file_end = 0;

  /// Blocks grow with the spool, so that thousands of small spools stay small.
  bool grow_in_memory(std::size_t min_bytes) {
    std::size_t capacity = std::min<std::uint64_t>(std::max<std::uint64_t>(min_bytes, size / 4), 16 * kHugePageBytes);
    if (capacity >= kHugePageBytes) capacity -= capacity % kHugePageBytes;
    if (spill_context->spooled_bytes + capacity > spill_context->get_row_memory_bytes() / 4) return false;
    list.push_back({size, allocate_block(capacity), 0});
    pages = capacity >= kHugePageBytes ? PagePrefaulter(list.back().memory.get(), capacity) : PagePrefaulter();
    spill_context->spooled_bytes += capacity;
    memory_capacity += capacity;
    return true;
  }

  void append_to_file(std::string_view bytes) {
    if (!file) file = get_spool_file(spill_context);
    const std::uint64_t offset = file->reserve(bytes.size());
    file->write(offset, bytes);
    if (size == memory_capacity || offset != file_end) list.push_back({size, nullptr, offset});
    file_end = offset + bytes.size();
    size += bytes.size();
  }

  std::size_t find_block_index(std::uint64_t offset) const {
    return std::ranges::upper_bound(list, offset, {}, &Block::begin) - list.begin() - 1;
  }

  std::uint64_t get_block_end(std::size_t index) const {
    return index + 1 < list.size() ? list[index + 1].begin : size;
  }
};

Spool::Spool(std::shared_ptr<SpillContext> spill_context) : blocks_(std::make_unique<Blocks>()) {
  blocks_->spill_context = std::move(spill_context);
}

Spool::~Spool() {
  blocks_->spill_context->spooled_bytes -= blocks_->memory_capacity - blocks_->freed_bytes;
  // The shared file outlives this spool, so its ranges are deallocated individually.
  for (std::size_t i = 0; blocks_->file.use_count() > 1 && i < blocks_->list.size(); ++i) {
    const Blocks::Block& block = blocks_->list[i];
    if (block.begin < blocks_->memory_capacity) continue;
    fallocate(blocks_->file->get_descriptor(), FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE,
              static_cast<off_t>(block.file_offset), static_cast<off_t>(blocks_->get_block_end(i) - block.begin));
  }
}

void Spool::append(std::string_view bytes) {
  Blocks& blocks = *blocks_;
  while (!bytes.empty()) {
    if (blocks.file || (blocks.size == blocks.memory_capacity && !blocks.grow_in_memory(bytes.size()))) {
      return blocks.append_to_file(bytes);
    }
    const Blocks::Block& last = blocks.list.back();
    blocks.pages.prefault_until(blocks.size - last.begin + bytes.size());
    const std::size_t size =
        bytes.copy(last.memory.get() + (blocks.size - last.begin), blocks.memory_capacity - blocks.size);
    blocks.size += size;
    bytes.remove_prefix(size);
  }
}

void Spool::release_range(std::uint64_t offset, std::uint64_t size) {
  Blocks& blocks = *blocks_;
  const std::uint64_t end = std::min(offset + size, blocks.memory_capacity);
  for (std::size_t index = blocks.find_block_index(offset); offset < end; offset = blocks.get_block_end(index++)) {
    Blocks::Block& block = blocks.list[index];
    block.released_bytes += std::min(end, blocks.get_block_end(index)) - offset;
    if (block.released_bytes < blocks.get_block_end(index) - block.begin) continue;
    const std::uint64_t capacity =
        index + 1 < blocks.list.size() ? block.released_bytes : blocks.memory_capacity - block.begin;
    // malloc might retain the block, and row buffers are not allocated from malloc.
    if (capacity >= kHugePageBytes) madvise(block.memory.get(), capacity, MADV_DONTNEED);
    block.memory.reset();
    blocks.freed_bytes += capacity;
    blocks.spill_context->spooled_bytes -= capacity;
  }
}

std::uint64_t Spool::size() const { return blocks_->size; }

void Spool::read(std::uint64_t offset, std::span<char> out) const {
  const Blocks& blocks = *blocks_;
  for (std::size_t index = blocks.find_block_index(offset); !out.empty(); ++index) {
    const Blocks::Block& block = blocks.list.at(index);
    const std::size_t size = std::min<std::uint64_t>(out.size(), blocks.get_block_end(index) - offset);
    if (block.memory) {
      std::memcpy(out.data(), block.memory.get() + (offset - block.begin), size);
    } else {
      blocks.file->read(block.file_offset + (offset - block.begin), out.first(size));
    }
    offset += size;
    out = out.subspan(size);
  }
}

}  // namespace tenon
