#include "host/engine/execution/memory_manager.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <array>
#include <charconv>

#include "host/io/filesystem/posix.hpp"

namespace tenon {
namespace {

/// Returns the process's resident set size, if available. It does not allocate, because the release thread cannot
/// report an error.
std::optional<std::uint64_t> get_resident_bytes() {
  std::array<char, 64> text{};
  const io::Descriptor file(open("/proc/self/statm", O_RDONLY | O_CLOEXEC));
  if (read(file.get(), text.data(), text.size()) <= 0) return std::nullopt;
  std::uint64_t pages = 0;
  std::from_chars(std::from_chars(text.begin(), text.end(), pages).ptr + 1, text.end(), pages);
  return pages * static_cast<std::uint64_t>(getpagesize());
}

}  // namespace

MemoryManager::MemoryManager(std::shared_ptr<SpillContext> spill_context, std::uint64_t budget, std::uint64_t planned)
    : spill_context_(std::move(spill_context)), budget_(budget), planned_(planned) {}

MemoryManager::~MemoryManager() {
  if (!release_thread_.joinable()) return;
  {
    const std::lock_guard lock(mutex_);
    stopping_ = true;
  }
  wake_.notify_one();
  release_thread_.join();
}

std::shared_ptr<void> MemoryManager::reserve_bytes(std::size_t bytes) {
  tracked_bytes_ += bytes;
  return {this, [self = shared_from_this(), bytes](MemoryManager* /*self*/) { self->tracked_bytes_ -= bytes; }};
}

std::shared_ptr<void> MemoryManager::allocate(std::size_t bytes) {
  std::shared_ptr<void> charged = reserve_bytes(bytes);
  if (bytes <= planned_ || tracked_bytes_ <= budget_) {
    return {::operator new(bytes), [charged = std::move(charged)](void* memory) { ::operator delete(memory); }};
  }
  charged.reset();
  return map_new_file(bytes);
}

/// The file is zero-filled first, so that a full disk causes an error here instead of a SIGBUS on access.
std::shared_ptr<char> MemoryManager::map_new_file(std::uint64_t size) {
  static std::array<char, 64 << 10> zeros;
  TempFile file(spill_context_);
  for (std::uint64_t at = 0; at < size; at += zeros.size()) file.write(at, {zeros.data(), zeros.size()});
  return map(file, 0, size);
}

std::shared_ptr<char> MemoryManager::map(const TempFile& file, std::uint64_t offset, std::uint64_t size) {
  void* address =
      mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_SHARED, file.get_descriptor(), static_cast<off_t>(offset));
  if (address == MAP_FAILED) throw std::bad_alloc();
  std::shared_ptr<char> mapping(static_cast<char*>(address),
                                [self = shared_from_this(), size](char* start) { self->unmap(start, size); });
  const std::lock_guard lock(mutex_);
  try {
    if (!release_thread_.joinable()) release_thread_ = std::thread([this] { run_release_thread(); });
  } catch (const std::system_error&) {  // NOLINT(bugprone-empty-catch): pages are still released after each step
  }
  release_mapped_pages();
  mappings_.emplace(mapping.get(), size);
  if (mappings_.size() == 1) wake_.notify_one();
  return mapping;
}

void MemoryManager::unmap(char* mapping, std::uint64_t size) {
  madvise(mapping, size, MADV_DONTNEED);
  {
    const std::lock_guard lock(mutex_);
    mappings_.erase(mapping);
  }
  munmap(mapping, size);
}

void MemoryManager::release_mapped_pages() const {
  if (mappings_.empty() || get_resident_bytes().value_or(kCountSaturated) <= spill_context_->memory_limit) return;
  for (const auto& [mapping, size] : mappings_) madvise(mapping, size, MADV_DONTNEED);
}

void MemoryManager::reclaim_memory() {
  const std::lock_guard lock(mutex_);
  release_mapped_pages();
}

void MemoryManager::run_release_thread() {
  for (std::unique_lock lock(mutex_); !stopping_; release_mapped_pages()) {
    if (mappings_.empty()) {
      wake_.wait(lock);
    } else {
      wake_.wait_for(lock, std::chrono::milliseconds(1));
    }
  }
}

}  // namespace tenon
