#include "host/io/formats/parquet/page_compressor.hpp"

// Needed for ZSTD_c_literalCompressionMode, which enables Huffman coding at negative levels.
#define ZSTD_STATIC_LINKING_ONLY
#include <zstd.h>

namespace tenon::io {

void PageCompressor::Free::operator()(ZSTD_CCtx* context) const { ZSTD_freeCCtx(context); }

void PageCompressor::compress_page(const Buffer<char>& page, CompressionMode compression_mode, Buffer<char>& out) {
  if (!context_) context_.reset(ZSTD_createCCtx());
  if (!context_) throw std::bad_alloc();
  const bool matches = compression_mode == CompressionMode::Matches;
  ZSTD_CCtx_setParameter(context_.get(), ZSTD_c_compressionLevel, matches ? -1 : ZSTD_minCLevel());
  ZSTD_CCtx_setParameter(context_.get(), ZSTD_c_hashLog, matches ? 0 : ZSTD_HASHLOG_MIN);
  ZSTD_CCtx_setParameter(context_.get(), ZSTD_c_minMatch, 7);
  ZSTD_CCtx_setParameter(context_.get(), ZSTD_c_literalCompressionMode, ZSTD_ps_enable);
  const std::size_t max_size = ZSTD_compressBound(page.size());
  out.reserve(out.size() + max_size);
  const std::size_t size = ZSTD_compress2(context_.get(), out.end(), max_size, page.data(), page.size());
  if (ZSTD_isError(size) != 0) throw std::bad_alloc();
  out.resize(out.size() + size);
}

CompressionMode PageCompressor::choose_mode(const Buffer<char>& sample) {
  const auto size_with = [&](CompressionMode compression_mode) {
    trial_.reset(0);
    compress_page(sample, compression_mode, trial_);
    return trial_.size();
  };
  return 3 * size_with(CompressionMode::Matches) <= 2 * size_with(CompressionMode::HuffmanOnly)
             ? CompressionMode::Matches
             : CompressionMode::HuffmanOnly;
}

}  // namespace tenon::io
