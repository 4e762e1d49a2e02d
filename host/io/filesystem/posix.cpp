#include "host/io/filesystem/posix.hpp"

#include <fcntl.h>
#include <poll.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <charconv>
#include <system_error>

#include "kernels/core/types/string_utils.hpp"

namespace tenon::io {

Descriptor::~Descriptor() {
  const int cause = errno;
  if (number_ >= 0) close(number_);
  errno = cause;
}

std::optional<FileStatus> get_file_status(const std::string& path) {
  FileStatus status{};
  return stat(path.c_str(), &status) == 0 ? std::optional(status) : std::nullopt;
}

std::optional<FileStatus> get_file_status(int descriptor) {
  FileStatus status{};
  return fstat(descriptor, &status) == 0 ? std::optional(status) : std::nullopt;
}

std::string get_errno_message() { return std::generic_category().message(errno); }

void throw_error(Message message) { throw Error(Status::Failed, std::move(message)); }
void throw_usage_error(Message message) { throw Error(Status::Usage, std::move(message)); }

void throw_read_error(const std::string& path) {
  if (errno == ENOENT) throw_error(Message("no such file or directory").with_location(path));
  throw_error(Message("cannot read the file: {}", get_errno_message()).with_location(path));
}

void throw_write_error(const std::string& path) {
  throw_error(Message("cannot write the file: {}", get_errno_message()).with_location(path));
}

bool is_fault_injected(FaultPoint point) {
  if (!should_fail(point)) return false;
  errno = point == FaultPoint::Write ? ENOSPC : EIO;
  return true;
}

std::optional<std::size_t> read_at(int descriptor, std::uint64_t offset, std::span<char> out) {
  if (is_fault_injected(FaultPoint::Read)) return std::nullopt;
  std::size_t done = 0;
  while (done < out.size()) {
    const ssize_t size = pread(descriptor, out.data() + done, out.size() - done, static_cast<off_t>(offset + done));
    if (size == 0) break;
    if (size < 0 && errno != EINTR) return std::nullopt;
    if (size > 0) done += size;
  }
  return done;
}

void wait_until_ready(int descriptor, short events, CancellationToken cancellation) {
  constexpr int kMilliseconds = 50;
  pollfd request{descriptor, events, 0};
  while (poll(&request, 1, kMilliseconds) <= 0) cancellation.throw_if_cancelled();
}

bool write_all(int descriptor, std::string_view bytes, CancellationToken cancellation) {
  if (is_fault_injected(FaultPoint::Write)) return false;
  while (!bytes.empty()) {
    const ssize_t size = write(descriptor, bytes.data(), bytes.size());
    if (size < 0 && errno != EINTR && errno != EAGAIN) return false;
    if (size > 0) bytes.remove_prefix(size);
    if (bytes.empty()) break;
    cancellation.throw_if_cancelled();
    wait_until_ready(descriptor, POLLOUT, cancellation);
  }
  return true;
}

std::optional<int> parse_descriptor_path(std::string_view path) {
  if (path == "/dev/stdin") return STDIN_FILENO;
  if (path == "/dev/stdout") return STDOUT_FILENO;
  if (path == "/dev/stderr") return STDERR_FILENO;
  const std::string directory = get_parent_directory(path);
  if (directory != "/dev/fd" && directory != "/proc/self/fd") return std::nullopt;
  const std::string_view name = get_file_name(path);
  int number = 0;
  const auto [end, error_code] = std::from_chars(name.begin(), name.end(), number);
  return error_code == std::errc{} && end == name.end() ? std::optional(number) : std::nullopt;
}

void increase_pipe_size(int descriptor) { fcntl(descriptor, F_SETPIPE_SZ, 1 << 20); }

std::string_view get_file_name(std::string_view path) { return path.substr(path.rfind('/') + 1); }

std::string get_parent_directory(std::string_view path) {
  const std::size_t slash = path.rfind('/');
  return slash == std::string_view::npos ? "." : std::string(path.substr(0, slash == 0 ? 1 : slash));
}

std::string join_path(const std::string& directory, std::string_view name) {
  return directory + (directory.empty() || directory.ends_with('/') ? "" : "/") + std::string(name);
}

std::string get_last_extension(std::string_view path) {
  const std::string_view name = get_file_name(path);
  std::string extension(name.substr(min_value(name.rfind('.'), name.size())));
  for (char& c : extension) c = to_ascii_lower(c);
  return extension;
}

bool is_compression_extension(std::string_view extension) {
  constexpr std::array kExtensions = {".gz",      ".zst",  ".bz2",  ".xz",    ".lz4", ".zip", ".snappy",
                                      ".deflate", ".gzip", ".zstd", ".bzip2", ".7z",  ".br",  ".lz",
                                      ".lzma",    ".lzo",  ".rar",  ".sz",    ".tgz", ".z"};
  return std::ranges::contains(kExtensions, extension);
}

std::string get_format_extension(std::string_view path) {
  const std::string last = get_last_extension(path);
  if (is_compression_extension(last)) path.remove_suffix(last.size());
  return get_last_extension(path);
}

}  // namespace tenon::io
