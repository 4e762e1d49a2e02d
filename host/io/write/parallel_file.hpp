// Writes one regular file from many threads. The kernel serializes pwrite calls on one file, so a thread that would
// have to wait for another copies through a shared mapping instead.
#pragma once

#include <atomic>
#include <mutex>

#include "host/io/output.hpp"

namespace tenon::io {

class ParallelFileWriter final : public PositionalOutput {
 public:
  /// `descriptor` is an empty file that is open for reading and writing, and outlives the writer. `display_path` names
  /// it in errors. With `starts_writeback`, writeback of each large block starts as soon as it is written.
  ParallelFileWriter(int descriptor, std::string display_path, bool starts_writeback);
  ParallelFileWriter(const ParallelFileWriter&) = delete;
  ParallelFileWriter& operator=(const ParallelFileWriter&) = delete;
  ~ParallelFileWriter() override;

  void extend(std::uint64_t size) override;
  void write_at(std::uint64_t offset, std::string_view bytes) override;

  /// Returns false, and writes nothing, unless the range is mapped and the file system provides all its pages.
  bool try_write_mapped(std::uint64_t offset, std::string_view bytes);

  /// The bytes that are preallocated beyond the file's size.
  std::uint64_t get_spare_bytes() const { return allocated_size_ - std::min<std::uint64_t>(allocated_size_, size_); }

  /// Frees the spare bytes. Call it after the last write.
  void finish();

 private:
  void write_unmapped(std::uint64_t offset, std::string_view bytes) const;

  int descriptor_;
  std::string display_path_;
  bool starts_writeback_;
  bool preallocates_;
  char* mapping_ = nullptr;  // set before allocated_size_ first grows
  std::uint64_t size_ = 0;
  std::atomic<std::uint64_t> allocated_size_ = 0;
  std::mutex pwrite_mutex_;
};

}  // namespace tenon::io
