#include "tests/support/temp_directory.hpp"

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <stdexcept>

namespace tenon::test {

namespace fs = std::filesystem;

TempDirectory::TempDirectory() : previous_(fs::current_path()), path_(fs::temp_directory_path() / "tenon-test-XXXXXX") {
  if (mkdtemp(path_.data()) == nullptr) throw std::runtime_error("cannot make " + path_);
  fs::current_path(path_);
}

TempDirectory::~TempDirectory() {
  std::error_code ignored;
  fs::current_path(previous_, ignored);
  fs::remove_all(path_, ignored);
}

ScopedResourceLimit::ScopedResourceLimit(int resource, rlim_t limit) : resource_(resource) {
  getrlimit(resource, &previous_);
  const rlimit lower{limit, previous_.rlim_max};
  if (setrlimit(resource, &lower) != 0) throw std::runtime_error("cannot lower a resource limit");
}

void write_file(const std::string& path, std::string_view bytes) {
  if (fs::path(path).has_parent_path()) fs::create_directories(fs::path(path).parent_path());
  if (path.ends_with('/')) return;
  if (!(std::ofstream(path, std::ios::binary) << bytes << std::flush)) throw std::runtime_error("cannot write " + path);
}

void write_files(const FileContents& files) {
  for (const auto& [path, bytes] : files) write_file(path, bytes);
}

std::string read_file(const std::string& path) {
  std::string bytes(fs::file_size(path), '\0');
  if (!std::ifstream(path, std::ios::binary).read(bytes.data(), std::ssize(bytes))) {
    throw std::runtime_error("cannot read " + path);
  }
  return bytes;
}

FileContents read_working_directory() {
  FileContents files;
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(".")) {
    const std::string path = entry.path().string().substr(2);
    if (entry.is_regular_file()) {
      files[path] = read_file(path);
    } else if (entry.is_directory() && fs::is_empty(path)) {
      files[path + "/"] = "";
    }
  }
  return files;
}

FileContents restore_working_directory(const FileContents& before) {
  FileContents changed = read_working_directory();
  for (const auto& [path, bytes] : before) {
    if (changed.try_emplace(path, "(removed)").first->second == bytes) changed.erase(path);
  }
  for (const auto& [name, bytes] : changed) {
    std::error_code not_empty;
    for (fs::path path = name.ends_with('/') ? fs::path(name).parent_path() : fs::path(name);
         !path.empty() && fs::remove(path, not_empty);) {
      path = path.parent_path();
    }
    if (before.contains(name)) write_file(name, before.at(name));
  }
  return changed;
}

}  // namespace tenon::test
