// A sequential ZIP writer. Unlike libzip, it can write to a pipe or an unnamed file.
#pragma once

#include <string>

#include "host/io/output.hpp"

namespace tenon::io {

class ZipWriter {
 public:
  /// A larger entry needs Zip64, which spreadsheet programs handle inconsistently.
  static constexpr std::uint64_t kMaxEntryBytes = 0xFFFF0000;

  explicit ZipWriter(Output& output) : output_(output) {}

  void start_entry(std::string name);
  void write(std::string_view bytes);
  void end_entry();

  /// Writes the central directory.
  void finish();

  std::uint64_t get_entry_size() const { return size_; }

 private:
  void write_raw(std::string_view bytes);
  void write_deflated(std::string_view bytes, bool last);
  std::string make_entry_header() const;

  Output& output_;
  std::uint64_t position_ = 0;
  std::string directory_;
  std::uint64_t entries_ = 0;
  std::string name_;  // this and the following members describe the current entry
  std::uint64_t offset_ = 0;
  std::uint64_t size_ = 0;
  std::uint64_t compressed_size_ = 0;
  std::uint32_t checksum_ = 0;
};

}  // namespace tenon::io
