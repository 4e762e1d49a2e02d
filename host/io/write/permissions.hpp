// Carries the owner, group, mode and POSIX ACL of a replaced file over to its replacement.
#pragma once

#include <string>

#include "host/io/filesystem/posix.hpp"

namespace tenon::io {

/// Gives the open file `descriptor` the permissions of the file at `old_path`, whose status is `old_status`. ACL
/// entries inherited from the directory are dropped. If the old group cannot be kept, permissions are reduced so that
/// no user gains access. Returns false, with errno set, if the permissions cannot be applied.
bool copy_permissions(const std::string& old_path, const FileStatus& old_status, int descriptor);

}  // namespace tenon::io
