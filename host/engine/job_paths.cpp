#include "host/engine/job_paths.hpp"

#include <algorithm>
#include <filesystem>

#include "host/engine/job_options.hpp"

namespace tenon {
namespace {

namespace fs = std::filesystem;

/// Returns true for standard streams, devices and URLs, which do not depend on the job file's location.
bool is_location_independent(const std::string& path) {
  const bool device = path.starts_with("/dev/") && !path.starts_with("/dev/shm");
  return path.empty() || path == "-" || device || path.starts_with("/proc/") || path.find("://") != std::string::npos;
}

fs::path resolve_symlinks(const fs::path& path) {
  std::error_code error;
  const fs::path absolute_path = fs::absolute(path, error);
  const fs::path resolved = fs::weakly_canonical(absolute_path, error);
  return error ? absolute_path : resolved;
}

fs::path get_job_directory(const std::string& job_path) {
  return is_location_independent(job_path) ? resolve_symlinks(".") : resolve_symlinks(job_path).parent_path();
}

/// The last component is not resolved even if it is a symlink, because the input's default name comes from it.
fs::path resolve_parent_symlinks(const fs::path& path) {
  return (resolve_symlinks(path.parent_path()) / path.filename()).lexically_normal();
}

std::ptrdiff_t count_parent_steps(const fs::path& path) { return std::count(path.begin(), path.end(), ".."); }

/// Returns `path` relative to `directory`. Symlinks are kept, unless resolving them gives fewer `..` components or the
/// lexical path would name another file.
fs::path make_relative_path(const fs::path& directory, const fs::path& path) {
  const fs::path resolved = resolve_parent_symlinks(path).lexically_relative(directory);
  const fs::path lexical = path.lexically_normal().lexically_relative(directory);
  const bool is_same_file = resolve_parent_symlinks(directory / lexical) == resolve_parent_symlinks(path);
  return is_same_file && count_parent_steps(lexical) <= count_parent_steps(resolved) ? lexical : resolved;
}

std::string escape_glob(const std::string& text) {
  std::string escaped;
  for (const char c : text) {
    const bool is_wildcard = c == '*' || c == '?' || c == '[';
    escaped += is_wildcard ? std::string{'[', c, ']'} : std::string{c};
  }
  return escaped;
}

/// Converts `path`, which is relative to `from`, to a path relative to `to`, or to an absolute one if `to` is empty.
std::string rebase_path(const std::string& path, const fs::path& from, const fs::path& to, bool may_be_glob) {
  if (is_location_independent(path)) return path;
  std::error_code ignored;
  const std::size_t wildcard = path.find_first_of("*?[");
  if (may_be_glob && wildcard != std::string::npos && !fs::exists(from / path, ignored)) {
    // Wildcard characters in the directories prepended to a glob pattern must be escaped.
    const std::size_t pattern = path.rfind('/', wildcard) + 1;
    const std::string directory = rebase_path(pattern == 0 ? "./" : path.substr(0, pattern), from, to, false);
    return (directory == "./" ? "" : escape_glob(directory)) + path.substr(pattern);
  }
  const fs::path absolute_path = from / path;
  std::string result = to.empty() ? (count_parent_steps(path) == 0 ? absolute_path.lexically_normal()
                                                                   : resolve_parent_symlinks(absolute_path))
                                        .string()
                                  : make_relative_path(to, absolute_path).string();
  if (path.ends_with('/') && !result.ends_with('/')) result += '/';
  return result == "-" ? "./-" : result;
}

Job rebase_job_paths(Job job, const fs::path& from, const fs::path& to) {
  for (Input& input : job.inputs) input.path = rebase_path(input.path, from, to, true);
  for_each_option_path(job, [&](std::string& path) { path = rebase_path(path, from, to, false); });
  return job;
}

}  // namespace

Job relativize_job_paths(Job job, const std::string& job_path) {
  return rebase_job_paths(std::move(job), resolve_symlinks("."), get_job_directory(job_path));
}

Job resolve_job_paths(Job job, const std::string& job_path) {
  return rebase_job_paths(std::move(job), get_job_directory(job_path),
                          job_path.starts_with('/') ? "" : resolve_symlinks("."));
}

}  // namespace tenon
