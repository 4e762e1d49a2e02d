// Files that appear under their final name only when complete.
#pragma once

#include "host/io/filesystem/posix.hpp"
#include "host/io/write/parallel_file.hpp"

namespace tenon::io {

/// A file that is written unnamed (O_TMPFILE), or under a hidden name where that is unsupported, and then renamed.
class AtomicFile {
 public:
  /// `display_path` is the name for messages. `mode` is as for open(2).
  AtomicFile(const std::string& directory, std::string display_path, CancellationToken cancellation,
             mode_t mode = 0666);
  AtomicFile(const AtomicFile&) = delete;
  AtomicFile& operator=(const AtomicFile&) = delete;
  ~AtomicFile();

  int get_descriptor() const { return file_.get(); }
  void write(std::string_view bytes);

  /// Returns the interface that replaces `write`. `starts_writeback` is as for ParallelFileWriter.
  PositionalOutput* get_positional(bool starts_writeback);

  /// Throws if the disk has no space for `bytes` more.
  void check_capacity(std::uint64_t bytes) const;

  /// Flushes the file, and reports the errors that a network file system defers until close.
  void finish();

  /// Renames atomically, replacing any file at `path`.
  void rename_to(const std::string& path);

 private:
  bool link_to(const std::string& path) const;
  void write_through(std::string_view bytes);

  Descriptor file_;
  std::string display_path_;
  CancellationToken cancellation_;
  std::string hidden_path_;
  std::optional<ParallelFileWriter> parallel_writer_;
  std::string tail_;  // not yet written
  std::uint64_t size_ = 0;
  std::uint64_t reserved_ = 0;  // the end of the preallocated range
};

/// Returns a random path in `directory` that Tenon skips when it reads that directory.
std::string make_hidden_path(const std::string& directory);

/// Throws if the file system of `descriptor` has fewer than `bytes` free.
void check_disk_space(int descriptor, std::uint64_t bytes, const std::string& display_path);

}  // namespace tenon::io
