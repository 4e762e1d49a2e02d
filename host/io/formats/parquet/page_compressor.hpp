// Compresses pages with zstd.
#pragma once

#include <memory>
#include <string_view>

#include "kernels/common/buffer.hpp"

struct ZSTD_CCtx_s;

namespace tenon::io {

/// Both modes produce a zstd frame. On short, distinct values the match search takes most of the time and saves little.
enum class CompressionMode : std::uint8_t { Matches, HuffmanOnly };

class PageCompressor {
 public:
  /// Appends the compressed `page` to `out`.
  void compress_page(const Buffer<char>& page, CompressionMode compression_mode, Buffer<char>& out);

  /// Returns Matches if that makes `sample` at least a third smaller than Huffman coding alone.
  CompressionMode choose_mode(const Buffer<char>& sample);

 private:
  struct Free {
    void operator()(ZSTD_CCtx_s* context) const;
  };

  std::unique_ptr<ZSTD_CCtx_s, Free> context_;
  Buffer<char> trial_;
};

}  // namespace tenon::io
