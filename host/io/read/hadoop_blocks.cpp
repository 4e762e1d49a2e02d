// The format of Hadoop's Snappy and LZ4 codecs. A block is its uncompressed size followed by chunks, and a chunk is its
// compressed size followed by its data. Sizes are big-endian 32-bit integers. There is no checksum.
#include <lz4.h>
#include <snappy-c.h>

#include <bit>

#include "host/io/read/input_stream.hpp"
#include "kernels/common/buffer.hpp"

namespace tenon::io {
namespace {

class HadoopBlockStream final : public InputStream {
 public:
  HadoopBlockStream(std::unique_ptr<InputStream> compressed_stream, Compression compression, std::string path,
                    std::uint64_t memory_limit)
      : compressed_stream_(std::move(compressed_stream)),
        compression_(compression),
        path_(std::move(path)),
        max_chunk_bytes_(std::clamp<std::uint64_t>(memory_limit / 8, 8 << 20, 1 << 30)) {}

  std::string_view read_block() override {
    text_.reset(0);
    while (text_.size() == 0) {
      if (block_bytes_left_ != 0) {
        decompress_chunk();
      } else if (has_input()) {
        block_bytes_left_ = read_size();
      } else {
        break;
      }
    }
    return {text_.data(), text_.size()};
  }

 private:
  bool has_input() {
    if (input_.empty()) input_ = compressed_stream_->read_block();
    return !input_.empty();
  }

  /// The result is valid until the next call.
  std::string_view read_bytes(std::size_t size) {
    gathered_.clear();
    while (gathered_.size() < size) {
      if (!has_input()) throw_truncated_data(get_compression_name(compression_), path_);
      const std::string_view fragment = input_.substr(0, size - gathered_.size());
      input_.remove_prefix(fragment.size());
      if (fragment.size() == size) return fragment;
      gathered_ += fragment;
    }
    return gathered_;
  }

  std::uint64_t read_size() { return std::byteswap(load<std::uint32_t>(read_bytes(sizeof(std::uint32_t)).data())); }

  void decompress_chunk() {
    const std::uint64_t compressed_size = read_size();
    if (compressed_size > snappy_max_compressed_length(block_bytes_left_))
      throw_corrupt_data(get_compression_name(compression_), path_);
    if (compressed_size > max_chunk_bytes_) throw_window_too_large(path_);
    const std::string_view chunk = read_bytes(compressed_size);
    const bool is_valid = compression_ == Compression::HadoopSnappy ? decompress_snappy(chunk) : decompress_lz4(chunk);
    if (!is_valid) throw_corrupt_data(get_compression_name(compression_), path_);
    block_bytes_left_ -= text_.size();
  }

  bool decompress_snappy(std::string_view chunk) {
    std::size_t size = 0;
    if (snappy_uncompressed_length(chunk.data(), chunk.size(), &size) != SNAPPY_OK || size > block_bytes_left_)
      return false;
    if (size > max_chunk_bytes_) throw_window_too_large(path_);
    text_.reset(size);
    return snappy_uncompress(chunk.data(), chunk.size(), text_.data(), &size) == SNAPPY_OK;
  }

  /// An LZ4 chunk does not state its uncompressed size.
  bool decompress_lz4(std::string_view chunk) {
    text_.reset(min_value(block_bytes_left_, max_chunk_bytes_));
    const int size =
        LZ4_decompress_safe(chunk.data(), text_.data(), static_cast<int>(chunk.size()), static_cast<int>(text_.size()));
    if (size < 0 && block_bytes_left_ > max_chunk_bytes_) throw_window_too_large(path_);
    text_.resize(max_value(size, 0));
    return size >= 0;
  }

  std::unique_ptr<InputStream> compressed_stream_;
  Compression compression_;
  std::string path_;
  std::uint64_t max_chunk_bytes_;
  std::uint64_t block_bytes_left_ = 0;  // uncompressed
  std::string_view input_;
  std::string gathered_;  // bytes that span blocks of `compressed_stream_`
  Buffer<char> text_;
};

}  // namespace

std::unique_ptr<InputStream> decompress_hadoop_blocks(std::unique_ptr<InputStream> compressed_stream,
                                                      Compression compression, const std::string& path,
                                                      std::uint64_t memory_limit) {
  return std::make_unique<HadoopBlockStream>(std::move(compressed_stream), compression, path, memory_limit);
}

}  // namespace tenon::io
