// Deflate by ISA-L, for gzip files and workbooks.
#pragma once

#include <isa-l/igzip_lib.h>

#include <span>
#include <string_view>

#include "kernels/common/buffer.hpp"

namespace tenon::io {

/// Returns an upper bound on the compressed size of `size` bytes in any supported codec.
inline std::size_t get_compressed_bound(std::size_t size) { return size + size / 64 + 1024; }

enum class DeflateMode : std::uint8_t { GzipMember, Blocks, LastBlocks };

/// Compresses `text` without back-references to earlier calls, and returns the compressed size.
inline std::size_t deflate_block(std::string_view text, std::span<char> out, DeflateMode form) {
  Buffer<std::uint8_t> tables;
  tables.reset(ISAL_DEF_LVL1_DEFAULT);
  const auto stream = std::make_unique<isal_zstream>();
  isal_deflate_stateless_init(stream.get());
  stream->level = 1;
  stream->level_buf = tables.data();
  stream->level_buf_size = tables.size();
  stream->gzip_flag = form == DeflateMode::GzipMember ? IGZIP_GZIP : IGZIP_DEFLATE;
  stream->end_of_stream = form == DeflateMode::Blocks ? 0 : 1;
  stream->flush = form == DeflateMode::Blocks ? FULL_FLUSH : NO_FLUSH;
  stream->next_in = reinterpret_cast<std::uint8_t*>(const_cast<char*>(text.data()));
  stream->avail_in = text.size();
  stream->next_out = reinterpret_cast<std::uint8_t*>(out.data());
  stream->avail_out = out.size();
  if (isal_deflate_stateless(stream.get()) != COMP_OK) throw std::bad_alloc();
  return stream->total_out;
}

}  // namespace tenon::io
