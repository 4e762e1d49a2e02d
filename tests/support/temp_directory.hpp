// A temporary directory and scoped resource limits for one test.
#pragma once

#include <sys/resource.h>

#include <map>
#include <string>
#include <string_view>

namespace tenon::test {

/// File contents by relative path. An empty directory is its path with a trailing slash and empty contents.
using FileContents = std::map<std::string, std::string>;

/// The working directory during its lifetime, so that jobs and their messages have short paths.
class TempDirectory {
 public:
  TempDirectory();
  TempDirectory(const TempDirectory&) = delete;
  TempDirectory& operator=(const TempDirectory&) = delete;
  ~TempDirectory();

 private:
  std::string previous_;
  std::string path_;
};

/// Lowers a soft resource limit of the process during its lifetime.
class ScopedResourceLimit {
 public:
  ScopedResourceLimit(int resource, rlim_t limit);
  ScopedResourceLimit(const ScopedResourceLimit&) = delete;
  ScopedResourceLimit& operator=(const ScopedResourceLimit&) = delete;
  ~ScopedResourceLimit() { setrlimit(resource_, &previous_); }

 private:
  int resource_;
  rlimit previous_{};
};

/// Also creates the parent directories.
void write_file(const std::string& path, std::string_view bytes);
void write_files(const FileContents& files);
std::string read_file(const std::string& path);

/// Returns all files under the working directory, including hidden ones.
FileContents read_working_directory();

/// Restores the working directory to `before`, and returns the files that were created or modified. A deleted file has
/// the contents "(removed)".
FileContents restore_working_directory(const FileContents& before);

}  // namespace tenon::test
