// Expands a directory or glob to a list of files. `remote` resolves URIs, and is null outside a cluster job.
#pragma once

#include <string>
#include <vector>

#include "host/io/filesystem/remote_file_system.hpp"

namespace tenon::io {

struct ListedFile {
  std::string path;
  FileStatus status{};
  std::vector<std::string> columns;  // from the `column=value` partition directories above it
  std::vector<std::string> values;
};

struct Listing {
  std::vector<ListedFile> files;        // in path order, empty ones included
  std::vector<FileStatus> directories;  // a file created in one of these would become part of the input
  std::vector<Message> warnings;
};

/// The names of the entries, without `.` and `..`. An empty `directory` is the working directory.
std::vector<std::string> list_directory(const std::string& directory, RemoteFileSystem* remote);

/// Returns false for an existing file whose name contains wildcard characters.
bool is_glob(const std::string& path, RemoteFileSystem* remote);

bool is_directory_or_glob(const std::string& path, RemoteFileSystem* remote);

/// Requires a directory or a glob. `**` in a glob matches any number of directories.
Listing list_files(const std::string& path, CancellationToken cancellation, RemoteFileSystem* remote);

/// Returns whether `glob` would match a file created at `path`.
bool would_glob_match(const std::string& glob, const std::string& path, RemoteFileSystem* remote);

}  // namespace tenon::io
