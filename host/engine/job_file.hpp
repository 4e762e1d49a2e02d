// Serialization of a Job as versioned JSON.
#pragma once

#include <string>
#include <string_view>

#include "host/engine/job.hpp"

namespace tenon {

/// Returns the text of a job file that will be saved at `path`. Paths in it are relative to that file.
std::string serialize_job(const Job& job, const std::string& path);

/// Parses `text`, the content of the file at `path`. Throws Error for a malformed job or one from a newer version.
Job parse_job(std::string_view text, const std::string& path);

Job load_job(const std::string& path);

/// Writes a temporary file in the directory of `path` and renames it to `path`.
void save_job(const Job& job, const std::string& path);

}  // namespace tenon
