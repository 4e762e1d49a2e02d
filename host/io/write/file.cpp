// Outputs to one file, device or pipe.
#include <fcntl.h>
#include <sys/sysmacros.h>
#include <unistd.h>

#include <cerrno>
#include <climits>
#include <cstdio>

#include "host/io/write/atomic_file.hpp"
#include "host/io/write/output_decorators.hpp"
#include "host/io/write/permissions.hpp"
#include "host/io/write/writeback.hpp"

namespace tenon::io {
namespace {

class DirectOutput final : public Output, private PositionalOutput {
 public:
  DirectOutput(Descriptor file, std::string display_path, CancellationToken cancellation)
      : file_(std::move(file)), display_path_(std::move(display_path)), cancellation_(cancellation) {
    if (!file_) throw_write_error(display_path_);
    increase_pipe_size(file_.get());
  }

  void write(std::string_view block) override {
    if (write_all(file_.get(), block, cancellation_)) return;
    if (errno == EPIPE) throw ReaderClosed{};
    throw_write_error(display_path_);
  }

  bool accepts_fragments() const override { return true; }

  /// The order of writes to the null device does not matter.
  PositionalOutput* get_positional() override {
    const auto status = get_file_status(file_.get());
    return status && S_ISCHR(status->st_mode) && status->st_rdev == makedev(1, 3) ? this : nullptr;
  }

  void check_capacity(std::uint64_t /*rows*/, std::uint64_t bytes) override {
    const auto status = get_file_status(file_.get());
    if (status && S_ISREG(status->st_mode)) check_disk_space(file_.get(), bytes, display_path_);
  }

  void finish() override {
    if (close(file_.release()) != 0 && errno != EINTR) throw_write_error(display_path_);
  }

  void commit() override {}

 private:
  void extend(std::uint64_t /*size*/) override {}
  void write_at(std::uint64_t /*offset*/, std::string_view bytes) override { write(bytes); }

  Descriptor file_;
  std::string display_path_;
  CancellationToken cancellation_;
};

/// Keeps the file at `target` under a second name until a multi-file commit has succeeded. The name is in a private
/// directory, because a link to another user's file could not be removed again from a sticky directory.
class Backup {
 public:
  Backup(std::string target, const std::string& display_path)
      : target_(std::move(target)),
        directory_(make_hidden_path(get_parent_directory(target_))),
        path_(join_path(directory_, "old")) {
    if (!get_file_status(target_)) return;
    if (mkdir(directory_.c_str(), S_IRWXU) != 0) throw_write_error(display_path);
    // On a file system without hard links, the old file is moved instead.
    exists_ = link(target_.c_str(), path_.c_str()) == 0 || std::rename(target_.c_str(), path_.c_str()) == 0;
    if (exists_) return;
    const int cause = errno;
    rmdir(directory_.c_str());
    errno = cause;
    if (cause != ENOENT) throw_write_error(display_path);
  }

  /// Puts the old file back, or removes the new one if there was none. If that fails, the backup is kept.
  void restore() const {
    if (!exists_) unlink(target_.c_str());
    if (exists_ && (is_target_unchanged() || std::rename(path_.c_str(), target_.c_str()) == 0)) discard();
  }

  void discard() const {
    if (!exists_) return;
    unlink(path_.c_str());
    rmdir(directory_.c_str());
  }

 private:
  bool is_target_unchanged() const {
    const auto current = get_file_status(target_);
    const auto old = get_file_status(path_);
    return current && old && is_same_file(*current, *old);
  }

  std::string target_;
  std::string directory_;
  std::string path_;
  bool exists_ = false;
};

class FileOutput final : public Output {
 public:
  /// A replacement starts as private, so that nobody can open it before it has the old file's permissions.
  FileOutput(const std::string& path, CancellationToken cancellation)
      : display_path_(path),
        target_(resolve_symlinks(path)),
        replaces_(get_file_status(target_).has_value()),
        file_(get_parent_directory(target_), path, cancellation, replaces_ ? 0600 : 0666) {
    if (replaces_ && access(target_.c_str(), W_OK) != 0) throw_write_error(display_path_);
  }

  void write(std::string_view block) override {
    file_.write(block);
    if (replaces_) writeback_.add_bytes(file_.get_descriptor(), block.size());
  }

  bool accepts_fragments() const override { return true; }
  PositionalOutput* get_positional() override { return file_.get_positional(replaces_); }

  void check_capacity(std::uint64_t /*rows*/, std::uint64_t bytes) override { file_.check_capacity(bytes); }

  void finish() override {
    file_.finish();
    const auto old_status = get_file_status(target_);
    if (!old_status) return;
    if (!copy_permissions(target_, *old_status, file_.get_descriptor())) throw_write_error(display_path_);
    // A crash after the rename must not leave an empty file where the old one was.
    sync_to_disk(file_.get_descriptor(), display_path_);
  }

  void commit() override { file_.rename_to(target_); }

  void commit_before(const std::function<void()>& rest) override {
    const Backup backup(target_, display_path_);
    try {
      commit();
      rest();
    } catch (...) {
      backup.restore();
      throw;
    }
    backup.discard();
  }

 private:
  std::string display_path_;
  std::string target_;
  bool replaces_;
  AtomicFile file_;
  Writeback writeback_;
};

/// Opening a named pipe waits for its reader, in a way that can be cancelled.
Descriptor open_device(const std::string& path, bool is_pipe, CancellationToken cancellation) {
  for (;; usleep(10'000)) {
    Descriptor file(open(path.c_str(), O_WRONLY | O_NONBLOCK | O_NOCTTY | O_CLOEXEC));
    if (file || errno != ENXIO || !is_pipe) return file;
    cancellation.throw_if_cancelled();
  }
}

}  // namespace

std::string resolve_symlinks(std::string path) {
  constexpr int kMaxSymlinkDepth = 40;
  char target[PATH_MAX];
  for (int links = 0; links < kMaxSymlinkDepth; ++links) {
    const ssize_t size = readlink(path.c_str(), target, sizeof target);
    if (size <= 0) return path;
    path = join_path(target[0] == '/' ? "" : get_parent_directory(path), {target, static_cast<std::size_t>(size)});
  }
  errno = ELOOP;
  throw_write_error(path);
}

std::unique_ptr<Output> open_file_output(const std::string& path, CancellationToken cancellation) {
  if (const std::optional<int> inherited = path.empty() ? STDOUT_FILENO : parse_descriptor_path(path)) {
    const std::string display_path = path.empty() ? "standard output" : path;
    return std::make_unique<DirectOutput>(Descriptor(fcntl(*inherited, F_DUPFD_CLOEXEC, 3)), display_path,
                                          cancellation);
  }
  const auto status = get_file_status(path);
  if (!status && errno != ENOENT) throw_write_error(path);
  if (!status || S_ISREG(status->st_mode)) return std::make_unique<FileOutput>(path, cancellation);
  return std::make_unique<DirectOutput>(open_device(path, S_ISFIFO(status->st_mode), cancellation), path, cancellation);
}

}  // namespace tenon::io
