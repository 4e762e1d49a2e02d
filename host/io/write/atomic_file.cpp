#include "host/io/write/atomic_file.hpp"

#include <fcntl.h>
#include <linux/magic.h>
#include <sys/random.h>
#include <sys/statvfs.h>
#include <sys/vfs.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdio>

namespace tenon::io {
namespace {

std::string get_proc_path(int descriptor) { return "/proc/self/fd/" + std::to_string(descriptor); }

/// ext4 spends a third of a write on reserving blocks one by one. On other file systems preallocation may cost more
/// than it saves.
bool is_preallocation_beneficial(int descriptor) {
  struct statfs disk{};
  return fstatfs(descriptor, &disk) == 0 && disk.f_type == EXT4_SUPER_MAGIC;
}

}  // namespace

AtomicFile::AtomicFile(const std::string& directory, std::string display_path, CancellationToken cancellation,
                       mode_t mode)
    : display_path_(std::move(display_path)), cancellation_(cancellation) {
  if (is_fault_injected(FaultPoint::Write)) throw_write_error(display_path_);
  file_ = Descriptor(open(directory.c_str(), O_TMPFILE | O_RDWR | O_CLOEXEC, mode));
  // An unnamed file is linked through /proc.
  if (file_ && get_file_status(get_proc_path(file_.get()))) return;
  hidden_path_ = make_hidden_path(directory);
  file_ = Descriptor(open(hidden_path_.c_str(), O_CREAT | O_EXCL | O_RDWR | O_CLOEXEC, mode));
  if (!file_ && errno == ENOENT)
    throw_error(
        Message("cannot write the file: the directory {} does not exist", directory).with_location(display_path_));
  if (!file_) throw_write_error(display_path_);
}

AtomicFile::~AtomicFile() {
  if (!hidden_path_.empty()) unlink(hidden_path_.c_str());
}

/// Writes that are aligned to 64 KiB let the kernel use large folios in the page cache, which is faster.
void AtomicFile::write(std::string_view bytes) {
  constexpr std::size_t kStep = 64 << 10;
  if (!tail_.empty()) {
    const std::string_view start = bytes.substr(0, kStep - tail_.size());
    tail_ += start;
    bytes.remove_prefix(start.size());
    if (tail_.size() < kStep) return;
    write_through(tail_);
  }
  const std::size_t aligned_size = bytes.size() - bytes.size() % kStep;
  if (aligned_size > 0) write_through(bytes.substr(0, aligned_size));
  tail_ = bytes.substr(aligned_size);
}

void AtomicFile::write_through(std::string_view bytes) {
  constexpr std::uint64_t kMinPreallocatedFileBytes = 4 << 20;
  constexpr std::uint64_t kMaxPreallocatedBytes = 32 << 20;
  const std::uint64_t end = size_ + bytes.size();
  if (end > reserved_ && end > kMinPreallocatedFileBytes && is_preallocation_beneficial(file_.get())) {
    // If the disk is too full to preallocate, the write reports it.
    reserved_ = end + std::min(end / 2, kMaxPreallocatedBytes);
    fallocate(file_.get(), FALLOC_FL_KEEP_SIZE, static_cast<off_t>(size_), static_cast<off_t>(reserved_ - size_));
  }
  if (!write_all(file_.get(), bytes, cancellation_)) throw_write_error(display_path_);
  size_ = end;
}

PositionalOutput* AtomicFile::get_positional(bool starts_writeback) {
  if (!parallel_writer_) parallel_writer_.emplace(file_.get(), display_path_, starts_writeback);
  return &*parallel_writer_;
}

void AtomicFile::check_capacity(std::uint64_t bytes) const {
  const std::uint64_t preallocated_bytes =
      parallel_writer_ ? parallel_writer_->get_spare_bytes() : reserved_ - std::min(reserved_, size_);
  if (bytes > preallocated_bytes) check_disk_space(file_.get(), bytes - preallocated_bytes, display_path_);
}

void AtomicFile::finish() {
  if (parallel_writer_) parallel_writer_->finish();
  write_through(std::exchange(tail_, {}));
  if (reserved_ > size_ && ftruncate(file_.get(), static_cast<off_t>(size_)) != 0) throw_write_error(display_path_);
  const int copy = fcntl(file_.get(), F_DUPFD_CLOEXEC, 3);
  if (copy < 0 || (close(copy) != 0 && errno != EINTR)) throw_write_error(display_path_);
}

bool AtomicFile::link_to(const std::string& path) const {
  return linkat(AT_FDCWD, get_proc_path(file_.get()).c_str(), AT_FDCWD, path.c_str(), AT_SYMLINK_FOLLOW) == 0;
}

void AtomicFile::rename_to(const std::string& path) {
  if (is_fault_injected(FaultPoint::Rename)) throw_write_error(display_path_);
  if (hidden_path_.empty()) {
    if (link_to(path)) return;
    // Only rename can replace a file, and it needs a source name.
    const bool target_exists = errno == EEXIST;
    if (target_exists) hidden_path_ = make_hidden_path(get_parent_directory(path));
    if (!target_exists || !link_to(hidden_path_)) throw_write_error(display_path_);
  }
  if (std::rename(hidden_path_.c_str(), path.c_str()) != 0) throw_write_error(display_path_);
  hidden_path_.clear();
}

std::string make_hidden_path(const std::string& directory) {
  std::uint64_t random = 0;
  if (getrandom(&random, sizeof random, 0) < 0) throw_write_error(directory);
  return join_path(directory, ".tenon-" + std::to_string(random));
}

void check_disk_space(int descriptor, std::uint64_t bytes, const std::string& display_path) {
  struct statvfs disk{};
  // Some network file systems report no size at all.
  if (fstatvfs(descriptor, &disk) != 0 || disk.f_blocks == 0) return;
  const std::uint64_t free_bytes = std::uint64_t{disk.f_bavail} * disk.f_frsize;
  if (bytes <= free_bytes) return;
  throw_error(Message("the result needs at least {}, and the disk has space for {}", format_byte_size(bytes),
                      format_byte_size(free_bytes))
                  .with_location(display_path));
}

}  // namespace tenon::io
