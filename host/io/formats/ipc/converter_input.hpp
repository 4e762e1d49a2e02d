// An input file of a converter subprocess.
#pragma once

#include <fcntl.h>

#include "host/io/filesystem/posix.hpp"
#include "host/io/formats/ipc/converter_server.hpp"

namespace tenon::io {

/// Opened locally, or proxied by Tenon. Reads are thread-safe.
class ConverterInput {
 public:
  ConverterInput(const ConverterRequest& request, std::uint32_t file)
      : file_(file), size_(request.proxied_sizes[file]) {
    if (size_ != 0) return;
    descriptor_ = Descriptor(open(request.names[file].c_str(), O_RDONLY | O_CLOEXEC));
    const auto status = descriptor_ ? get_file_status(descriptor_.get()) : std::nullopt;
    if (!status) throw_read_error({});
    size_ = status->st_size;
  }

  std::uint64_t size() const { return size_; }

  /// Returns the byte count, which is less than `out.size()` only at the end of the file.
  std::size_t read(std::uint64_t offset, std::span<char> out) const {
    out = out.first(min_value<std::uint64_t>(out.size(), size_ - min_value(offset, size_)));
    if (!descriptor_) {
      fetch_proxied_bytes(file_, offset, out);
      return out.size();
    }
    const auto size = read_at(descriptor_.get(), offset, out);
    if (!size) throw_read_error({});
    return *size;
  }

 private:
  std::uint32_t file_;
  std::uint64_t size_;
  Descriptor descriptor_;
};

}  // namespace tenon::io
