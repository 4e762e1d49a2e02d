#include "host/io/formats/xlsx/zip_input.hpp"

namespace tenon::io {

zip_t* ZipInput::open(int& error_code) {
  // An exception must not pass through libzip.
  const auto callback = [](void* user_data, void* data, zip_uint64_t size, zip_source_cmd_t command) -> zip_int64_t {
    ZipInput& input = *static_cast<ZipInput*>(user_data);
    try {
      return input.handle_command(command, data, size);
    } catch (...) {
      zip_error_set(&input.error_, ZIP_ER_READ, errno);
      return -1;
    }
  };
  zip_source_t* source = zip_source_function_create(callback, this, &error_);
  if (source == nullptr) throw std::bad_alloc();
  zip_t* archive = zip_open_from_source(source, ZIP_RDONLY, &error_);
  if (archive == nullptr) zip_source_free(source);
  error_code = zip_error_code_zip(&error_);
  return archive;
}

zip_int64_t ZipInput::handle_command(zip_source_cmd_t command, void* data, zip_uint64_t size) {
  switch (command) {
    case ZIP_SOURCE_SUPPORTS: return ZIP_SOURCE_SUPPORTS_SEEKABLE;
    case ZIP_SOURCE_ERROR: return zip_error_to_data(&error_, data, size);
    case ZIP_SOURCE_READ: return static_cast<zip_int64_t>(read({static_cast<char*>(data), size}));
    case ZIP_SOURCE_TELL: return static_cast<zip_int64_t>(position_);
    case ZIP_SOURCE_OPEN: position_ = 0; return 0;
    case ZIP_SOURCE_SEEK: {
      const zip_int64_t position = zip_source_seek_compute_offset(position_, file_.size(), data, size, &error_);
      if (position < 0) return -1;
      position_ = position;
      return 0;
    }
    case ZIP_SOURCE_STAT: {
      auto& status = *static_cast<zip_stat_t*>(data);
      status.size = file_.size();
      status.valid |= ZIP_STAT_SIZE;
      return sizeof status;
    }
    default: return 0;
  }
}

/// May return fewer bytes than requested; libzip then reads again.
std::size_t ZipInput::read(std::span<char> out) {
  if (position_ < block_begin_ || position_ - block_begin_ >= block_.size()) {
    block_.reset(0);
    block_.reserve(kFrameBytes);
    block_.resize(file_.read(position_, {block_.data(), kFrameBytes}));
    block_begin_ = position_;
  }
  const std::string_view block(block_.data(), block_.size());
  const std::size_t size = block.copy(out.data(), out.size(), position_ - block_begin_);
  position_ += size;
  return size;
}

}  // namespace tenon::io
