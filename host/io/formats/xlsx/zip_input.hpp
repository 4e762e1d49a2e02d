// Adapts a ConverterInput to libzip's source interface.
#pragma once

#include <zip.h>

#include "host/io/formats/ipc/converter_input.hpp"

namespace tenon::io {

class ZipInput {
 public:
  explicit ZipInput(ConverterInput file) : file_(std::move(file)) { zip_error_init(&error_); }
  ZipInput(const ZipInput&) = delete;
  ZipInput& operator=(const ZipInput&) = delete;
  ~ZipInput() { zip_error_fini(&error_); }

  const ConverterInput& get_file() const { return file_; }

  /// Opens the archive, which must not outlive this object. On failure, returns null and sets `error_code`.
  zip_t* open(int& error_code);

 private:
  zip_int64_t handle_command(zip_source_cmd_t command, void* data, zip_uint64_t size);
  std::size_t read(std::span<char> out);

  ConverterInput file_;
  zip_error_t error_{};
  std::uint64_t position_ = 0;
  Buffer<char> block_;  // libzip's reads are small, which is slow on a proxied file
  std::uint64_t block_begin_ = 0;
};

}  // namespace tenon::io
