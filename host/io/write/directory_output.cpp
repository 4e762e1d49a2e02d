// A directory of part files, which appears atomically together with its _SUCCESS marker.
#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <deque>

#include "host/io/write/atomic_file.hpp"
#include "host/io/write/output_decorators.hpp"
#include "host/io/write/writeback.hpp"

namespace tenon::io {
namespace {

class PartOutput final : public Output {
 public:
  explicit PartOutput(AtomicFile& file) : file_(file) {}

  void write(std::string_view block) override {
    file_.write(block);
    writeback_.add_bytes(file_.get_descriptor(), block.size());
  }

  bool accepts_fragments() const override { return true; }
  PositionalOutput* get_positional() override { return file_.get_positional(true); }

  void check_capacity(std::uint64_t /*rows*/, std::uint64_t bytes) override { file_.check_capacity(bytes); }

  void finish() override {
    file_.finish();
    writeback_.start(file_.get_descriptor());
  }

  void commit() override {}

 private:
  AtomicFile& file_;
  Writeback writeback_;
};

/// A hidden directory that is removed with its files unless it is committed.
class StagedDirectory {
 public:
  explicit StagedDirectory(std::string target) : target_(std::move(target)) {}
  StagedDirectory(const StagedDirectory&) = delete;
  StagedDirectory& operator=(const StagedDirectory&) = delete;

  ~StagedDirectory() {
    if (committed_ || path_.empty()) return;
    for (const std::string& file : files_) unlink(file.c_str());
    rmdir(path_.c_str());
  }

  std::size_t size() const { return files_.size(); }

  void add_file(AtomicFile& file, const std::string& name) {
    if (path_.empty()) {
      std::string path = make_hidden_path(get_parent_directory(target_));
      if (is_fault_injected(FaultPoint::Write) || mkdir(path.c_str(), 0777) != 0) throw_write_error(target_);
      path_ = std::move(path);
    }
    file.rename_to(files_.emplace_back(join_path(path_, name)));
  }

  /// Waits until the names added so far are on disk.
  void sync_entries() const { sync_path_to_disk(path_, target_); }

  /// rename replaces only an empty directory, so one that was created meanwhile loses no file.
  void commit() {
    if (is_fault_injected(FaultPoint::Rename) || std::rename(path_.c_str(), target_.c_str()) != 0)
      throw_write_error(target_);
    committed_ = true;
  }

  void undo_commit() { committed_ = std::rename(target_.c_str(), path_.c_str()) != 0; }

 private:
  std::string target_;
  std::string path_;
  std::vector<std::string> files_;
  bool committed_ = false;
};

class DirectoryOutput final : public Output {
 public:
  DirectoryOutput(const std::string& path, std::string extension, OutputWrapper wrap, CancellationToken cancellation)
      : path_(path),
        extension_(std::move(extension)),
        wrap_(std::move(wrap)),
        cancellation_(cancellation),
        directory_(path) {
    start_part();
  }

  void write(std::string_view block) override { part_->write(block); }
  bool accepts_fragments() const override { return part_->accepts_fragments(); }
  PositionalOutput* get_positional() override { return part_->get_positional(); }

  /// A format's row limit applies per part, and is checked as each is written.
  void check_capacity(std::uint64_t /*rows*/, std::uint64_t bytes) override { part_->check_capacity(0, bytes); }

  void start_next_part() override {
    end_part();
    if (unnamed_parts_.size() >= kMaxUnnamedParts) {
      sync_parts();
      name_parts();
    }
    start_part();
  }

  void finish() override {
    end_part();
    sync_parts();
  }

  void commit() override {
    name_parts();
    directory_.sync_entries();
    AtomicFile marker(get_parent_directory(path_), path_, cancellation_);
    directory_.add_file(marker, "_SUCCESS");
    directory_.commit();
  }

  void commit_before(const std::function<void()>& rest) override {
    commit();
    try {
      rest();
    } catch (...) {
      directory_.undo_commit();
      throw;
    }
  }

 private:
  /// Up to this many parts stay unnamed, and so leave nothing behind on any exit. Each holds a descriptor.
  static constexpr std::size_t kMaxUnnamedParts = 128;

  void start_part() {
    part_ = wrap_(
        std::make_unique<PartOutput>(unnamed_parts_.emplace_back(get_parent_directory(path_), path_, cancellation_)));
  }

  void end_part() {
    part_->finish();
    part_.reset();
  }

  void sync_parts() const {
    for (const AtomicFile& part : unnamed_parts_) {
      cancellation_.throw_if_cancelled();
      sync_to_disk(part.get_descriptor(), path_);
    }
  }

  void name_parts() {
    for (; !unnamed_parts_.empty(); unnamed_parts_.pop_front()) {
      std::string number = std::to_string(directory_.size());
      if (number.size() < 5) number.insert(0, 5 - number.size(), '0');
      directory_.add_file(unnamed_parts_.front(), "part-r-" + number + extension_);
    }
  }

  std::string path_;
  std::string extension_;
  OutputWrapper wrap_;
  CancellationToken cancellation_;
  StagedDirectory directory_;
  std::deque<AtomicFile> unnamed_parts_;
  std::unique_ptr<Output> part_;
};

}  // namespace

std::unique_ptr<Output> open_directory_output(const std::string& path, const std::string& extension, OutputWrapper wrap,
                                              CancellationToken cancellation) {
  check_path_conflicts({}, {join_path(path, "")});
  const std::string directory = path.substr(0, path.find_last_not_of('/') + 1);
  return std::make_unique<DirectoryOutput>(directory, extension, std::move(wrap), cancellation);
}

}  // namespace tenon::io
