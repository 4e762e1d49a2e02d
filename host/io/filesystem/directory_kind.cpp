#include "host/io/filesystem/directory_kind.hpp"

#include <algorithm>
#include <filesystem>

#include "host/io/filesystem/file_listing.hpp"
#include "host/io/filesystem/remote_file_system.hpp"

namespace tenon::io {
namespace {

bool is_iceberg_metadata(const std::string& path, RemoteFileSystem* remote) {
  const auto status = get_file_status(path, remote);
  return status && S_ISDIR(status->st_mode) &&
         std::ranges::any_of(list_directory(path, remote), [](const std::string& name) {
           return name.ends_with(".metadata.json") || name.ends_with(".metadata.json.gz");
         });
}

/// `has_entry` says whether the directory has an entry of the given name.
template <class HasEntry>
void check_entries(const std::string& directory, RemoteFileSystem* remote, const HasEntry& has_entry) {
  const std::string display_path = directory.empty() ? "." : directory;
  // Each partition of a Hudi table has a metadata file, in the format of its data or with no extension.
  const bool is_hudi = has_entry(".hoodie") || has_entry(".hoodie_partition_metadata") ||
                       has_entry(".hoodie_partition_metadata.parquet");
  const bool is_iceberg = has_entry("metadata") && is_iceberg_metadata(join_path(directory, "metadata"), remote);
  const char* format = has_entry("_delta_log") ? "Delta Lake" : is_hudi ? "Hudi" : is_iceberg ? "Iceberg" : nullptr;
  if (format != nullptr) {
    throw_error(
        Message("this directory is a table in the {} format, which keeps removed and replaced rows in its files; "
                "export the table to Parquet or CSV first",
                format)
            .with_location(display_path));
  }
  if (has_entry("_temporary") && !has_entry("_SUCCESS")) {
    throw_error(
        Message("this directory has _temporary and no _SUCCESS, so the job that writes it is still running or has "
                "failed; if its files are complete, remove _temporary")
            .with_location(display_path));
  }
}

}  // namespace

void require_plain_directory(const std::string& directory, const std::vector<std::string>& names,
                             RemoteFileSystem* remote) {
  check_entries(directory, remote, [&](std::string_view name) { return std::ranges::contains(names, name); });
}

void require_plain_ancestors(const std::string& directory, RemoteFileSystem* remote) {
  std::error_code ignored;
  std::string path = is_remote(directory, remote)
                         ? directory
                         : std::filesystem::canonical(join_path(directory, "."), ignored).string();
  path.resize(path.find_last_not_of('/') + 1);
  while (get_file_name(path).contains('=') || get_file_name(path) == "data") {
    const bool is_partition = get_file_name(path) != "data";
    path = get_parent_directory(path);
    check_entries(path, remote, [&](std::string_view name) {
      return (is_partition || name == "metadata") && get_file_status(join_path(path, name), remote).has_value();
    });
  }
}

}  // namespace tenon::io
