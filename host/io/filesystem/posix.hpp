// POSIX wrappers that retry partial transfers and support fault injection, and path helpers.
#pragma once

#include <sys/stat.h>

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>

#include "host/io/spill_context.hpp"

namespace tenon::io {

class Descriptor {
 public:
  explicit Descriptor(int number = -1) : number_(number) {}
  Descriptor(Descriptor&& other) noexcept : number_(other.release()) {}
  Descriptor& operator=(Descriptor&& other) noexcept {
    std::swap(number_, other.number_);
    return *this;
  }
  ~Descriptor();

  int get() const { return number_; }
  int release() { return std::exchange(number_, -1); }
  explicit operator bool() const { return number_ >= 0; }

 private:
  int number_;
};

using FileStatus = struct stat;

/// Follows symbolic links. Returns nullopt, with errno set, on failure.
std::optional<FileStatus> get_file_status(const std::string& path);
std::optional<FileStatus> get_file_status(int descriptor);

inline bool is_same_file(const FileStatus& a, const FileStatus& b) {
  return a.st_dev == b.st_dev && a.st_ino == b.st_ino;
}

/// Returns the description of errno.
std::string get_errno_message();

[[noreturn]] void throw_error(Message message);
[[noreturn]] void throw_usage_error(Message message);

/// These report errno as the cause.
[[noreturn]] void throw_read_error(const std::string& path);
[[noreturn]] void throw_write_error(const std::string& path);

/// Returns true, and sets errno, if a test injects a failure at `point`.
bool is_fault_injected(FaultPoint point);

/// Returns the byte count, which is less than `out.size()` only at the end of the file, or nullopt with errno set.
std::optional<std::size_t> read_at(int descriptor, std::uint64_t offset, std::span<char> out);

/// Waits until `descriptor` is ready for the poll `events`. Throws on cancellation.
void wait_until_ready(int descriptor, short events, CancellationToken cancellation);

/// Returns false, with errno set, on failure.
bool write_all(int descriptor, std::string_view bytes, CancellationToken cancellation);

/// Returns the descriptor that `/dev/stdin`, `/dev/stdout` or `/dev/fd/N` names. Reopening it would lose its position.
std::optional<int> parse_descriptor_path(std::string_view path);

/// Enlarges a pipe's buffer, which halves its transfer cost. Has no effect on other files.
void increase_pipe_size(int descriptor);

std::string_view get_file_name(std::string_view path);
std::string get_parent_directory(std::string_view path);
std::string join_path(const std::string& directory, std::string_view name);

/// Returns whether `extension`, as get_last_extension returns it, is that of a compressed file or an archive.
bool is_compression_extension(std::string_view extension);

/// Returns the extension in lower case with its dot, ignoring a compression extension after it.
std::string get_format_extension(std::string_view path);

/// Returns the extension in lower case with its dot.
std::string get_last_extension(std::string_view path);

}  // namespace tenon::io
