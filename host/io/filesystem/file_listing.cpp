#include "host/io/filesystem/file_listing.hpp"

#include <dirent.h>
#include <fnmatch.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <charconv>
#include <set>

#include "host/io/filesystem/directory_kind.hpp"

namespace tenon::io {
namespace {

bool has_wildcard(std::string_view text) { return text.find_first_of("*?[") != std::string_view::npos; }

/// Dot names, the marker files of Hadoop, Hive and Spark, and the lock file that Excel keeps beside an open workbook.
bool is_marker(std::string_view name) {
  const auto starts_name = [&](std::string_view prefix) { return name.starts_with(prefix); };
  return std::ranges::any_of(std::array{".", "~$", "_SUCCESS", "_FAILURE", "_started_", "_committed_", "_tmp."},
                             starts_name) ||
         std::ranges::contains(std::array{"_metadata", "_common_metadata", "_orc_acid_version", "_partition.lst"},
                               name);
}

std::optional<FileStatus> get_directory_status(const std::string& path, RemoteFileSystem* remote) {
  const auto status = get_file_status(path.empty() ? "." : path, remote);
  return status && S_ISDIR(status->st_mode) ? status : std::nullopt;
}

/// A directory such as `_logs` holds no data, but `_p=x` is a partition.
bool is_skipped(const std::string& directory, const std::string& name, RemoteFileSystem* remote) {
  return is_marker(name) ||
         (name.starts_with('_') && !name.contains('=') && get_directory_status(join_path(directory, name), remote));
}

/// A pattern that itself starts with `_` or `.` asks for such names.
bool matches_pattern(const std::string& pattern, const std::string& directory, const std::string& name,
                     RemoteFileSystem* remote) {
  return fnmatch(pattern.c_str(), name.c_str(), 0) == 0 &&
         (pattern.starts_with('_') || is_marker(pattern) || !is_skipped(directory, name, remote));
}

/// Hive and Spark percent-encode partition values, and write `__HIVE_DEFAULT_PARTITION__` for null.
std::string unescape_partition_text(std::string_view text) {
  if (text == "__HIVE_DEFAULT_PARTITION__") return "";
  std::string plain;
  for (std::size_t position = 0; position < text.size(); ++position) {
    unsigned char byte = 0;
    const bool coded =
        text[position] == '%' && position + 2 < text.size() &&
        std::from_chars(&text[position + 1], text.data() + position + 3, byte, 16).ptr == text.data() + position + 3;
    plain += coded ? static_cast<char>(byte) : text[position];
    if (coded) position += 2;
  }
  return plain;
}

std::vector<std::string> split_path(std::string_view path) {
  std::vector<std::string> components;
  for (std::size_t begin = 0; begin < path.size();) {
    const std::size_t end = std::min(path.find('/', begin), path.size());
    if (end > begin) components.emplace_back(path.substr(begin, end - begin));
    begin = end + 1;
  }
  return components;
}

void add_partitions(ListedFile& file, std::size_t root_size) {
  std::vector<std::string> directories = split_path(std::string_view(file.path).substr(root_size));
  directories.pop_back();
  for (const std::string_view directory : directories) {
    const std::size_t equals = directory.find('=');
    if (equals == 0 || equals == std::string_view::npos) continue;
    file.columns.push_back(unescape_partition_text(directory.substr(0, equals)));
    file.values.push_back(unescape_partition_text(directory.substr(equals + 1)));
  }
}

/// Returns the directory before a glob's first wildcard, with its trailing slash.
std::string get_glob_root(const std::string& glob) {
  return glob.substr(0, glob.rfind('/', glob.find_first_of("*?[")) + 1);
}

class DirectoryWalker {
 public:
  DirectoryWalker(CancellationToken cancellation, RemoteFileSystem* remote)
      : cancellation_(cancellation), remote_(remote) {}

  /// Adds the paths below `path` that match the pattern `components`.
  void expand_glob(const std::string& path, std::span<const std::string> components, std::vector<std::string>& found) {
    if (components.empty()) return found.push_back(path);
    const auto status = get_directory_status(path, remote_);
    if (!status) return;
    if (!has_wildcard(components[0])) {
      if (get_file_status(join_path(path, components[0]), remote_))
        expand_glob(join_path(path, components[0]), components.subspan(1), found);
      return;
    }
    const bool any_depth = components[0] == "**" && components.size() > 1;
    if (any_depth) expand_glob(path, components.subspan(1), found);
    visit_directory(path, *status, false, [&](const std::string& name) {
      if (matches_pattern(components[0], path, name, remote_))
        expand_glob(join_path(path, name), components.subspan(any_depth ? 0 : 1), found);
    });
  }

  void add_files(const std::string& path, Listing& listing) {
    const auto status = get_file_status(path, remote_);
    if (!status) throw_read_error(path);
    if (!S_ISDIR(status->st_mode)) return listing.files.push_back({path, *status});
    listing.directories.push_back(*status);
    visit_directory(path, *status, true, [&](const std::string& name) {
      if (!is_skipped(path, name, remote_)) add_files(join_path(path, name), listing);
    });
  }

 private:
  /// `is_input` is false for a directory that is only searched for the matches of a glob.
  template <class Visit>
  void visit_directory(const std::string& directory, const FileStatus& status, bool is_input, const Visit& visit) {
    cancellation_.throw_if_cancelled();
    if (std::ranges::any_of(ancestors_, [&](const FileStatus& other) { return is_same_file(status, other); })) {
      throw_error(
          Message("symbolic link loop: this path links to one of its parent directories").with_location(directory));
    }
    ancestors_.push_back(status);
    const std::vector<std::string> names = list_directory(directory, remote_);
    if (is_input) require_plain_directory(directory, names, remote_);
    for (const std::string& name : names) visit(name);
    ancestors_.pop_back();
  }

  CancellationToken cancellation_;
  RemoteFileSystem* remote_;
  std::vector<FileStatus> ancestors_;
};

std::vector<std::string> find_glob_matches(const std::string& root, std::span<const std::string> components,
                                           CancellationToken cancellation, RemoteFileSystem* remote) {
  std::vector<std::string> found;
  DirectoryWalker(cancellation, remote).expand_glob(root, components, found);
  return found;
}

/// Checks each directory from a glob's `root` down to one of its `matched_paths`.
void require_plain_parents(const std::string& root, const std::vector<std::string>& matched_paths,
                           RemoteFileSystem* remote) {
  std::set<std::string> directories;
  for (const std::string& path : matched_paths) {
    for (std::size_t end = root.size(); end != std::string::npos; end = path.find('/', end + 1))
      directories.insert(path.substr(0, end));
  }
  for (const std::string& directory : directories)
    require_plain_directory(directory, list_directory(directory, remote), remote);
}

/// Adds one warning for all the files that `is_affected` selects. `message` has a slot for their number.
template <class Predicate>
void warn_about_files(Listing& listing, const Predicate& is_affected, Message message) {
  const auto first = std::ranges::find_if(listing.files, is_affected);
  if (first == listing.files.end()) return;
  message.arguments = {std::to_string(std::count_if(first, listing.files.end(), is_affected))};
  listing.warnings.push_back(std::move(message).with_location(first->path));
}

void remove_partial_copies(Listing& listing) {
  const auto is_partial = [](const ListedFile& file) { return file.path.ends_with("._COPYING_"); };
  warn_about_files(listing, is_partial, Message("the file is still being copied, and is skipped ({} in all)"));
  std::erase_if(listing.files, is_partial);
}

/// A file whose name starts with `_` is data if it has the extension of the other files, or if there are no others.
void remove_foreign_underscore_files(Listing& listing) {
  const auto has_underscore = [](const ListedFile& file) {
    return get_file_name(file.path).starts_with('_') && file.status.st_size > 0;
  };
  if (std::ranges::none_of(listing.files, has_underscore)) return;
  std::set<std::string> extensions;
  for (const ListedFile& file : listing.files) {
    if (!has_underscore(file) && file.status.st_size > 0) extensions.insert(get_format_extension(file.path));
  }
  const auto is_foreign = [&](const ListedFile& file) {
    const std::string extension = get_format_extension(file.path);
    return has_underscore(file) && (extension.empty() || (!extensions.empty() && !extensions.contains(extension)));
  };
  warn_about_files(listing, is_foreign,
                   Message("the file is skipped, as its name starts with _ and lacks the extension of the data files "
                           "({} in all)"));
  std::erase_if(listing.files, is_foreign);
  warn_about_files(listing, has_underscore,
                   Message("the file is read although its name starts with _, which Hadoop and Spark would skip ({} in "
                           "all); a glob such as '[!_]*' leaves it out"));
}

}  // namespace

std::vector<std::string> list_directory(const std::string& directory, RemoteFileSystem* remote) {
  if (is_remote(directory, remote)) return remote->list_directory(directory);
  const std::unique_ptr<DIR, int (*)(DIR*)> handle(opendir(directory.empty() ? "." : directory.c_str()), closedir);
  if (!handle || is_fault_injected(FaultPoint::Read)) throw_read_error(directory);
  std::vector<std::string> names;
  for (errno = 0; const dirent* entry = readdir(handle.get()); errno = 0) {
    const std::string_view name = entry->d_name;
    if (name != "." && name != "..") names.emplace_back(name);
  }
  if (errno != 0) throw_read_error(directory);
  return names;
}

bool is_glob(const std::string& path, RemoteFileSystem* remote) {
  return has_wildcard(path) && !get_file_status(path, remote);
}

bool is_directory_or_glob(const std::string& path, RemoteFileSystem* remote) {
  return !path.empty() && path != "-" && (get_directory_status(path, remote) || is_glob(path, remote));
}

Listing list_files(const std::string& path, CancellationToken cancellation, RemoteFileSystem* remote) {
  const std::string root = is_glob(path, remote) ? get_glob_root(path) : path;
  require_plain_ancestors(root, remote);
  Listing listing;
  const std::vector<std::string> matched_paths =
      find_glob_matches(root, split_path(path.substr(root.size())), cancellation, remote);
  if (root != path) require_plain_parents(root, matched_paths, remote);
  for (const std::string& match : matched_paths) {
    if (!path.ends_with('/') || get_directory_status(match, remote))
      DirectoryWalker(cancellation, remote).add_files(match, listing);
  }
  std::ranges::sort(listing.files, {}, &ListedFile::path);
  listing.files.erase(std::ranges::unique(listing.files, {}, &ListedFile::path).begin(), listing.files.end());
  remove_partial_copies(listing);
  if (root == path || !get_file_name(path).starts_with('_')) remove_foreign_underscore_files(listing);
  for (ListedFile& file : listing.files) add_partitions(file, root.size());
  return listing;
}

bool would_glob_match(const std::string& glob, const std::string& path, RemoteFileSystem* remote) {
  const std::string root = get_glob_root(glob);
  std::vector<std::string> components = split_path(glob.substr(root.size()));
  const auto directory = get_directory_status(get_parent_directory(path), remote);
  if (!directory ||
      !matches_pattern(components.back(), get_parent_directory(path), std::string(get_file_name(path)), remote))
    return false;
  components.back() = ".";
  return std::ranges::any_of(find_glob_matches(root, components, {}, remote), [&](const std::string& match) {
    const auto status = get_directory_status(match, remote);
    return status && is_same_file(*status, *directory);
  });
}

}  // namespace tenon::io
