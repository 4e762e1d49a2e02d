// Detects outputs that would overwrite an input or each other.
#include <unistd.h>

#include <algorithm>

#include "host/io/filesystem/file_listing.hpp"
#include "host/io/write/output_decorators.hpp"

namespace tenon {
namespace {

using io::FileStatus;
using io::get_file_status;
using io::is_same_file;
using io::throw_usage_error;

/// The resolved location of an output.
struct OutputLocation {
  std::string display_path;
  std::string path;                     // through any links; empty for a descriptor
  std::optional<FileStatus> file;       // if it exists
  std::vector<FileStatus> directories;  // its ancestors, nearest first

  /// Any number of outputs may go to one terminal or pipe, and an input may come from it.
  bool is_device() const { return file && !S_ISREG(file->st_mode); }
  bool is_file(const std::optional<FileStatus>& other) const { return file && other && is_same_file(*file, *other); }
};

std::vector<FileStatus> get_ancestor_directories(const std::string& path, io::RemoteFileSystem* remote) {
  std::vector<FileStatus> directories;
  for (std::string directory = io::get_parent_directory(path);; directory += "/..") {
    const auto status = get_file_status(directory, remote);
    if (!status || (!directories.empty() && is_same_file(*status, directories.back()))) return directories;
    directories.push_back(*status);
  }
}

OutputLocation resolve_output_location(const std::string& output, io::RemoteFileSystem* remote) {
  if (const std::optional<int> descriptor = output.empty() ? STDOUT_FILENO : io::parse_descriptor_path(output)) {
    return {output.empty() ? "standard output" : output, "", get_file_status(*descriptor)};
  }
  const std::string name = output.substr(0, std::max<std::size_t>(output.find_last_not_of('/') + 1, 1));
  const auto file = get_file_status(name, remote);
  if (file && S_ISDIR(file->st_mode)) {
    throw_usage_error(Message("the directory already exists; part files need a new directory").with_location(output));
  }
  if (file && output.ends_with('/'))
    throw_usage_error(Message("a file with this name already exists").with_location(output));
  const std::string path = io::resolve_symlinks(name);
  return {output, path, file, get_ancestor_directories(path, remote)};
}

bool is_same_location(const OutputLocation& a, const OutputLocation& b) {
  if (a.file || b.file) return a.is_file(b.file);
  return !a.directories.empty() && !b.directories.empty() && is_same_file(a.directories[0], b.directories[0]) &&
         io::get_file_name(a.path) == io::get_file_name(b.path);
}

[[noreturn]] void throw_output_is_input(const OutputLocation& location, const std::string& input) {
  throw_usage_error(Message("the output would overwrite the input {}; choose another path", input)
                        .with_location(location.display_path));
}

void check_against_files(const std::vector<OutputLocation>& locations, const std::string& input,
                         io::RemoteFileSystem* remote) {
  const io::Listing listing = io::list_files(input, {}, remote);
  for (const OutputLocation& location : locations) {
    for (const io::ListedFile& file : listing.files) {
      if (location.is_file(file.status)) throw_output_is_input(location, file.path);
    }
    if (std::ranges::find_first_of(location.directories, listing.directories, is_same_file) !=
        location.directories.end()) {
      throw_usage_error(Message("the output lies inside the input {}, and would become part of it", input)
                            .with_location(location.display_path));
    }
    if (!location.path.empty() && io::is_glob(input, remote) && io::would_glob_match(input, location.path, remote)) {
      throw_usage_error(Message("the input {} would match the output, which would become part of it", input)
                            .with_location(location.display_path));
    }
  }
}

}  // namespace

void check_path_conflicts(const std::vector<std::string>& inputs, const std::vector<std::string>& outputs,
                          io::RemoteFileSystem* remote) {
  std::vector<OutputLocation> locations;
  for (const std::string& output : outputs) {
    OutputLocation location = resolve_output_location(output, remote);
    if (location.is_device()) continue;
    for (const OutputLocation& other : locations) {
      if (is_same_location(location, other))
        throw_usage_error(Message("two outputs have the same path; the other is {}", other.display_path)
                              .with_location(location.display_path));
    }
    locations.push_back(std::move(location));
  }
  for (std::size_t i = 0; i < inputs.size() && !locations.empty(); ++i) {
    const std::string& input = inputs[i];
    if (io::is_directory_or_glob(input, remote)) {
      check_against_files(locations, input, remote);
      continue;
    }
    const auto status = input == "-" ? get_file_status(STDIN_FILENO) : get_file_status(input, remote);
    for (const OutputLocation& location : locations) {
      if (location.is_file(status)) throw_output_is_input(location, input);
    }
  }
}

}  // namespace tenon
