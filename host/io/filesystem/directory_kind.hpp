// Rejects directories whose files do not form a table when concatenated.
#pragma once

#include <string>
#include <vector>

namespace tenon::io {

class RemoteFileSystem;

/// Throws if `directory`, whose entries are `names`, is a Delta Lake, Iceberg or Hudi table, whose log says which files
/// are current, or the output of a job that has not finished.
void require_plain_directory(const std::string& directory, const std::vector<std::string>& names,
                             RemoteFileSystem* remote);

/// The same for the directories above `directory` of which it is a partition or Iceberg's `data` directory.
void require_plain_ancestors(const std::string& directory, RemoteFileSystem* remote);

}  // namespace tenon::io
