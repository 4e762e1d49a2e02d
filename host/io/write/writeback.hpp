// Flushing a file to disk without waiting for all of it at the end.
#pragma once

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>

#include "host/io/filesystem/posix.hpp"

namespace tenon::io {

/// Starts asynchronous writeback while a file is being appended to, which leaves little for sync_to_disk to wait for.
class Writeback {
 public:
  /// Records that `byte_count` more bytes were appended to `descriptor`.
  void add_bytes(int descriptor, std::uint64_t byte_count) {
    pending_bytes_ += byte_count;
    if (pending_bytes_ >= kStepBytes) start(descriptor);
  }

  void start(int descriptor) {
    sync_file_range(descriptor, static_cast<off_t>(started_bytes_), static_cast<off_t>(pending_bytes_),
                    SYNC_FILE_RANGE_WRITE);
    started_bytes_ += std::exchange(pending_bytes_, 0);
  }

 private:
  static constexpr std::uint64_t kStepBytes = 16 << 20;

  std::uint64_t started_bytes_ = 0;
  std::uint64_t pending_bytes_ = 0;
};

/// Waits until a file or directory is on disk. EINVAL means that the file system cannot sync this kind of file.
/// `display_path` names the output in the error.
inline void sync_to_disk(int descriptor, const std::string& display_path) {
  if (is_fault_injected(FaultPoint::Write) || (fsync(descriptor) != 0 && errno != EINVAL))
    throw_write_error(display_path);
}

/// The same for the file or directory at `path`.
inline void sync_path_to_disk(const std::string& path, const std::string& display_path) {
  const Descriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC));
  if (!file) throw_write_error(display_path);
  sync_to_disk(file.get(), display_path);
}

}  // namespace tenon::io
