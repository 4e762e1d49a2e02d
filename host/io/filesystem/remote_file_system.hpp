// A file system that another process accesses on this one's behalf, such as HDFS in a cluster job.
#pragma once

#include <vector>

#include "host/io/filesystem/posix.hpp"
#include "host/io/filesystem/random_access_source.hpp"

namespace tenon::io {

/// All methods are thread-safe.
class RemoteFileSystem {
 public:
  virtual ~RemoteFileSystem() = default;

  /// Like get_file_status. Only the type, size, modification time and identity are set.
  virtual std::optional<FileStatus> get_status(const std::string& uri) = 0;
  virtual std::vector<std::string> list_directory(const std::string& directory) = 0;
  virtual std::shared_ptr<const RandomAccessSource> open_file(const std::string& uri) = 0;
};

/// Returns whether `path` starts with a scheme and a slash, as `hdfs://` and `file:/` do.
inline bool is_uri(std::string_view path) {
  const std::size_t end = path.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789+-.");
  return end != 0 && end != std::string_view::npos && path.substr(end).starts_with(":/");
}

/// `remote` is null outside a cluster job, where every path is local.
inline bool is_remote(std::string_view path, const RemoteFileSystem* remote) {
  return remote != nullptr && is_uri(path);
}

inline std::optional<FileStatus> get_file_status(const std::string& path, RemoteFileSystem* remote) {
  return is_remote(path, remote) ? remote->get_status(path) : get_file_status(path);
}

}  // namespace tenon::io
