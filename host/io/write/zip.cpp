#include "host/io/write/zip.hpp"

#include <isa-l/crc.h>

#include "host/io/write/deflate.hpp"

namespace tenon::io {
namespace {

std::string encode_little_endian(std::uint64_t value, int size) {
  std::string bytes;
  for (; size > 0; --size, value >>= 8) bytes += static_cast<char>(value);
  return bytes;
}

}  // namespace

/// The fields that the local and the central header share: version 2.0, sizes after the data, deflate, and a fixed
/// date, so that a job gives the same bytes every time.
std::string ZipWriter::make_entry_header() const {
  constexpr int kFirstOfJanuary1980 = 0x21;
  return encode_little_endian(20, 2) + encode_little_endian(8, 2) + encode_little_endian(8, 2) +
         encode_little_endian(0, 2) + encode_little_endian(kFirstOfJanuary1980, 2) +
         encode_little_endian(checksum_, 4) + encode_little_endian(compressed_size_, 4) +
         encode_little_endian(size_, 4) + encode_little_endian(name_.size(), 2) + encode_little_endian(0, 2);
}

void ZipWriter::start_entry(std::string name) {
  name_ = std::move(name);
  offset_ = position_;
  size_ = compressed_size_ = checksum_ = 0;
  write_raw("PK\x03\x04" + make_entry_header() + name_);
}

void ZipWriter::write(std::string_view bytes) {
  size_ += bytes.size();
  checksum_ = crc32_gzip_refl(checksum_, reinterpret_cast<const unsigned char*>(bytes.data()), bytes.size());
  if (!bytes.empty()) write_deflated(bytes, false);
}

void ZipWriter::end_entry() {
  write_deflated("", true);
  write_raw("PK\x07\x08" + encode_little_endian(checksum_, 4) + encode_little_endian(compressed_size_, 4) +
            encode_little_endian(size_, 4));
  directory_ += "PK\x01\x02" + encode_little_endian(20, 2) + make_entry_header() + std::string(10, '\0') +
                encode_little_endian(offset_, 4) + name_;
  ++entries_;
}

void ZipWriter::finish() {
  write_raw(directory_ + "PK\x05\x06" + encode_little_endian(0, 4) + encode_little_endian(entries_, 2) +
            encode_little_endian(entries_, 2) + encode_little_endian(directory_.size(), 4) +
            encode_little_endian(position_, 4) + encode_little_endian(0, 2));
}

void ZipWriter::write_raw(std::string_view bytes) {
  output_.write(bytes);
  position_ += bytes.size();
}

void ZipWriter::write_deflated(std::string_view bytes, bool last) {
  Buffer<char> compressed;
  compressed.reset(get_compressed_bound(bytes.size()));
  const std::size_t size = io::deflate_block(bytes, {compressed.data(), compressed.size()},
                                             last ? DeflateMode::LastBlocks : DeflateMode::Blocks);
  compressed_size_ += size;
  write_raw({compressed.data(), size});
}

}  // namespace tenon::io
