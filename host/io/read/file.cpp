// Files on disk and pipes, as sources and streams.
#include <fcntl.h>
#include <poll.h>
#include <unistd.h>

#include <cerrno>
#include <climits>

#include "host/io/filesystem/remote_file_system.hpp"
#include "host/io/read/input_stream.hpp"
#include "kernels/common/buffer.hpp"

namespace tenon::io {
namespace {

/// Does not block on a named pipe without a writer, so that the wait can be cancelled.
Descriptor open_to_read(const std::string& path) {
  return Descriptor(is_fault_injected(FaultPoint::Read) ? -1 : open(path.c_str(), O_RDONLY | O_NONBLOCK | O_CLOEXEC));
}

/// A result may be read long after its inputs were opened, from another working directory.
std::string make_absolute_path(const std::string& path) {
  char directory[PATH_MAX];
  const bool relative = !path.starts_with('/') && getcwd(directory, sizeof directory) != nullptr;
  std::string absolute_path = relative ? join_path(directory, path) : path;
  return relative && access(absolute_path.c_str(), R_OK) != 0 ? path : absolute_path;
}

/// Opens the file for each read, which costs microseconds and lets a job have more files than descriptors.
class FileSource final : public RandomAccessSource {
 public:
  FileSource(const std::string& path, const FileStatus& status)
      : path_(path), location_(make_absolute_path(path)), status_(status) {}

  /// For a file that has no path, such as redirected standard input. It is read from its position on.
  FileSource(std::string path, const FileStatus& status, Descriptor owned_descriptor)
      : path_(std::move(path)), status_(status), descriptor_(std::move(owned_descriptor)) {
    begin_ = std::clamp<off_t>(lseek(descriptor_.get(), 0, SEEK_CUR), 0, status.st_size);
  }

  std::uint64_t size() const override { return status_.st_size - begin_; }

  void read(std::uint64_t offset, std::span<char> out) const override {
    const Descriptor opened = descriptor_ ? Descriptor() : open_to_read(location_);
    const int descriptor = descriptor_ ? descriptor_.get() : opened.get();
    if (descriptor < 0 && errno != ENOENT) throw_read_error(path_);
    const auto size = descriptor < 0 ? 0 : read_at(descriptor, begin_ + offset, out);
    if (!size) throw_read_error(path_);
    if (*size != out.size() || !is_unchanged(get_file_status(descriptor))) throw_file_changed(path_);
  }

  bool has_changed() const override {
    return !is_unchanged(descriptor_ ? get_file_status(descriptor_.get()) : get_file_status(location_));
  }

 private:
  bool is_unchanged(const std::optional<FileStatus>& now) const {
    return now && is_same_file(*now, status_) && now->st_size == status_.st_size &&
           now->st_mtim.tv_sec == status_.st_mtim.tv_sec && now->st_mtim.tv_nsec == status_.st_mtim.tv_nsec;
  }

  std::string path_;
  std::string location_;
  FileStatus status_;
  Descriptor descriptor_;
  off_t begin_ = 0;
};

class SourceStream final : public InputStream {
 public:
  SourceStream(std::shared_ptr<const RandomAccessSource> source, std::uint64_t begin, std::uint64_t end)
      : source_(std::move(source)), end_(min_value(end, source_->size())), offset_(min_value(begin, end_)) {}

  std::string_view read_block() override {
    block_.reset(min_value<std::uint64_t>(kStreamBlockBytes, end_ - offset_));
    if (block_.size() != 0) source_->read(offset_, {block_.data(), block_.size()});
    offset_ += block_.size();
    return {block_.data(), block_.size()};
  }

 private:
  std::shared_ptr<const RandomAccessSource> source_;
  Buffer<char> block_;
  std::uint64_t end_;
  std::uint64_t offset_;
};

class PipeStream final : public InputStream {
 public:
  PipeStream(Descriptor pipe, std::string path, CancellationToken cancellation)
      : pipe_(std::move(pipe)), path_(std::move(path)), cancellation_(cancellation) {
    increase_pipe_size(pipe_.get());
    block_.reset(kStreamBlockBytes);
  }

  std::string_view read_block() override {
    if (!ended_ && is_fault_injected(FaultPoint::Read)) throw_read_error(path_);
    std::size_t done = 0;
    while (!ended_ && done < block_.size()) {
      wait_until_ready(pipe_.get(), POLLIN, cancellation_);
      const ssize_t size = read(pipe_.get(), block_.data() + done, block_.size() - done);
      if (size < 0 && errno != EINTR && errno != EAGAIN) throw_read_error(path_);
      if (size > 0) done += size;
      ended_ = size == 0;
      // A slow, steady writer never lets wait_until_ready time out, so cancellation is also checked here.
      if (cancellation_.flag != nullptr && *cancellation_.flag) cancellation_.throw_if_cancelled();
    }
    return {block_.data(), done};
  }

 private:
  Descriptor pipe_;
  std::string path_;
  CancellationToken cancellation_;
  Buffer<char> block_;
  bool ended_ = false;
};

}  // namespace

void throw_file_changed(const std::string& path) {
  throw_error(Message("the file changed while it was being read").with_location(path));
}

RawFile open_raw_file(const std::string& path, CancellationToken cancellation, RemoteFileSystem* remote) {
  if (is_remote(path, remote)) return {remote->open_file(path)};
  const std::optional<int> inherited = path == "-" ? STDIN_FILENO : parse_descriptor_path(path);
  const std::string display_path = path == "-" ? "stdin" : path;
  Descriptor file = inherited ? Descriptor(fcntl(*inherited, F_DUPFD_CLOEXEC, 3)) : open_to_read(path);
  const auto status = file ? get_file_status(file.get()) : std::nullopt;
  if (!status) throw_read_error(display_path);
  // A file in /proc has contents but no size.
  if (!S_ISREG(status->st_mode) || status->st_size == 0)
    return {nullptr, make_input_stream(std::move(file), display_path, cancellation)};
  if (inherited) return {std::make_shared<FileSource>(display_path, *status, std::move(file))};
  return {std::make_shared<FileSource>(path, *status)};
}

std::unique_ptr<InputStream> make_input_stream(std::shared_ptr<const RandomAccessSource> source, std::uint64_t begin,
                                               std::uint64_t end) {
  return std::make_unique<SourceStream>(std::move(source), begin, end);
}

std::unique_ptr<InputStream> make_input_stream(Descriptor pipe, const std::string& path,
                                               CancellationToken cancellation) {
  return std::make_unique<PipeStream>(std::move(pipe), path, cancellation);
}

}  // namespace tenon::io
