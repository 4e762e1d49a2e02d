// Compressed files, read as streams.
#include <bzlib.h>
#include <isa-l/igzip_lib.h>
#include <lz4frame.h>
#include <lzma.h>
#include <zstd.h>
#include <zstd_errors.h>

#include <bit>

#include "host/io/read/input_stream.hpp"
#include "kernels/common/buffer.hpp"

namespace tenon::io {
namespace {

enum class Progress : std::uint8_t { InProgress, MemberEnded, Corrupt, NeedsMemory };

// A codec's `run` takes bytes from the front of `in`, and fills the front of `out`.

/// The largest window that a file may ask for.
std::uint64_t get_max_window_bytes(std::uint64_t memory_limit) {
  return std::max<std::uint64_t>(memory_limit / 4, 8 << 20);
}

/// Deflate data with a gzip wrapper, a zlib wrapper or none.
template <Compression kWrapper>
class Inflater {
 public:
  explicit Inflater(std::uint64_t /*memory_limit*/) {}

  void start_member() {
    isal_inflate_init(&state_);
    state_.crc_flag = kWrapper == Compression::Gzip   ? ISAL_GZIP_NO_HDR_VER
                      : kWrapper == Compression::Zlib ? ISAL_ZLIB_NO_HDR_VER
                                                      : ISAL_DEFLATE;
    isal_gzip_header_init(&gzip_header_);
    in_header_ = kWrapper != Compression::RawDeflate;
  }

  Progress run(std::string_view& in, std::span<char>& out) {
    state_.next_in = reinterpret_cast<std::uint8_t*>(const_cast<char*>(in.data()));
    state_.avail_in = in.size();
    state_.next_out = reinterpret_cast<std::uint8_t*>(out.data());
    state_.avail_out = out.size();
    // isal_inflate can read the header itself, but forgets one that is split between two calls.
    const int result = in_header_ ? read_header() : isal_inflate(&state_);
    in_header_ = in_header_ && result == ISAL_END_INPUT;
    // ISA-L reads up to eight bytes ahead, which is more than zlib's trailer. The rest start the next member.
    if (kWrapper == Compression::Zlib && state_.block_state == ISAL_BLOCK_FINISH)
      state_.avail_in = min_value<std::size_t>(state_.avail_in + state_.read_in_length / 8, in.size());
    in.remove_prefix(in.size() - state_.avail_in);
    out = out.last(state_.avail_out);
    if (result != ISAL_DECOMP_OK && !in_header_) return Progress::Corrupt;
    return state_.block_state == ISAL_BLOCK_FINISH ? Progress::MemberEnded : Progress::InProgress;
  }

 private:
  int read_header() {
    return kWrapper == Compression::Gzip ? isal_read_gzip_header(&state_, &gzip_header_)
                                         : isal_read_zlib_header(&state_, &zlib_header_);
  }

  inflate_state state_;
  isal_gzip_header gzip_header_;
  isal_zlib_header zlib_header_{};
  bool in_header_ = true;
};

class ZstdCodec {
 public:
  explicit ZstdCodec(std::uint64_t memory_limit) : context_(ZSTD_createDCtx(), ZSTD_freeDCtx) {
    if (!context_) throw std::bad_alloc();
    const int window_bits = static_cast<int>(std::bit_width(get_max_window_bytes(memory_limit))) - 1;
    ZSTD_DCtx_setParameter(context_.get(), ZSTD_d_windowLogMax, std::min(window_bits, 31));
  }

  void start_member() {}

  Progress run(std::string_view& in, std::span<char>& out) {
    ZSTD_inBuffer from{in.data(), in.size(), 0};
    ZSTD_outBuffer to{out.data(), out.size(), 0};
    const std::size_t result = ZSTD_decompressStream(context_.get(), &to, &from);
    in.remove_prefix(from.pos);
    out = out.subspan(to.pos);
    const ZSTD_ErrorCode error_code = ZSTD_getErrorCode(result);
    if (error_code == ZSTD_error_memory_allocation) throw std::bad_alloc();
    if (error_code == ZSTD_error_frameParameter_windowTooLarge) return Progress::NeedsMemory;
    return error_code != ZSTD_error_no_error ? Progress::Corrupt
           : result == 0                     ? Progress::MemberEnded
                                             : Progress::InProgress;
  }

 private:
  std::unique_ptr<ZSTD_DCtx, std::size_t (*)(ZSTD_DCtx*)> context_;
};

class Bzip2Codec {
 public:
  explicit Bzip2Codec(std::uint64_t /*memory_limit*/) {}
  Bzip2Codec(const Bzip2Codec&) = delete;
  Bzip2Codec& operator=(const Bzip2Codec&) = delete;
  ~Bzip2Codec() { BZ2_bzDecompressEnd(&state_); }

  void start_member() {
    BZ2_bzDecompressEnd(&state_);
    if (BZ2_bzDecompressInit(&state_, 0, 0) != BZ_OK) throw std::bad_alloc();
  }

  Progress run(std::string_view& in, std::span<char>& out) {
    state_.next_in = const_cast<char*>(in.data());
    state_.avail_in = in.size();
    state_.next_out = out.data();
    state_.avail_out = out.size();
    const int result = BZ2_bzDecompress(&state_);
    in.remove_prefix(in.size() - state_.avail_in);
    out = out.last(state_.avail_out);
    if (result == BZ_MEM_ERROR) throw std::bad_alloc();
    return result == BZ_OK ? Progress::InProgress : result == BZ_STREAM_END ? Progress::MemberEnded : Progress::Corrupt;
  }

 private:
  bz_stream state_{};
};

class XzCodec {
 public:
  /// The decoder's state takes less than a mebibyte beside its window.
  explicit XzCodec(std::uint64_t memory_limit) : max_bytes_(get_max_window_bytes(memory_limit) + (1 << 20)) {}
  XzCodec(const XzCodec&) = delete;
  XzCodec& operator=(const XzCodec&) = delete;
  ~XzCodec() { lzma_end(&state_); }

  void start_member() {
    if (lzma_stream_decoder(&state_, max_bytes_, 0) != LZMA_OK) throw std::bad_alloc();
  }

  Progress run(std::string_view& in, std::span<char>& out) {
    state_.next_in = reinterpret_cast<const std::uint8_t*>(in.data());
    state_.avail_in = in.size();
    state_.next_out = reinterpret_cast<std::uint8_t*>(out.data());
    state_.avail_out = out.size();
    const lzma_ret result = lzma_code(&state_, LZMA_RUN);
    in.remove_prefix(in.size() - state_.avail_in);
    out = out.last(state_.avail_out);
    if (result == LZMA_MEM_ERROR) throw std::bad_alloc();
    if (result == LZMA_MEMLIMIT_ERROR) return Progress::NeedsMemory;
    if (result == LZMA_STREAM_END) return Progress::MemberEnded;
    return result == LZMA_OK || result == LZMA_BUF_ERROR ? Progress::InProgress : Progress::Corrupt;
  }

 private:
  std::uint64_t max_bytes_;
  lzma_stream state_{};
};

class Lz4Codec {
 public:
  explicit Lz4Codec(std::uint64_t /*memory_limit*/) {
    if (LZ4F_isError(LZ4F_createDecompressionContext(&context_, LZ4F_VERSION)) != 0) throw std::bad_alloc();
  }
  Lz4Codec(const Lz4Codec&) = delete;
  Lz4Codec& operator=(const Lz4Codec&) = delete;
  ~Lz4Codec() { LZ4F_freeDecompressionContext(context_); }

  void start_member() {}

  Progress run(std::string_view& in, std::span<char>& out) {
    std::size_t in_size = in.size();
    std::size_t out_size = out.size();
    const std::size_t result = LZ4F_decompress(context_, out.data(), &out_size, in.data(), &in_size, nullptr);
    in.remove_prefix(in_size);
    out = out.subspan(out_size);
    return LZ4F_isError(result) != 0 ? Progress::Corrupt : result == 0 ? Progress::MemberEnded : Progress::InProgress;
  }

 private:
  LZ4F_dctx* context_ = nullptr;
};

template <class Codec>
class Decompressor final : public InputStream {
 public:
  Decompressor(std::unique_ptr<InputStream> compressed_stream, std::string_view format, std::string path,
               std::uint64_t memory_limit)
      : compressed_stream_(std::move(compressed_stream)),
        format_(format),
        path_(std::move(path)),
        codec_(memory_limit) {
    block_.reset(kStreamBlockBytes);
  }

  std::string_view read_block() override {
    std::span<char> out(block_.data(), block_.size());
    while (!out.empty() && (in_member_ || find_member())) {
      if (in_.empty()) in_ = compressed_stream_->read_block();
      const std::size_t before = in_.size() + out.size();
      const bool is_input_empty = in_.empty();
      const Progress progress = codec_.run(in_, out);
      check_progress(progress, is_input_empty && in_.size() + out.size() == before);
      in_member_ = progress == Progress::InProgress;
    }
    return {block_.data(), block_.size() - out.size()};
  }

 private:
  /// Tapes and some uploaders pad a file with zero bytes.
  bool find_member() {
    do {
      if (in_.empty()) in_ = compressed_stream_->read_block();
      if (in_.empty()) return false;
      if (has_started_) in_.remove_prefix(min_value(in_.find_first_not_of('\0'), in_.size()));
    } while (in_.empty());
    codec_.start_member();
    has_started_ = true;
    return true;
  }

  void check_progress(Progress progress, bool is_stalled) const {
    if (progress == Progress::Corrupt) throw_corrupt_data(format_, path_);
    if (progress == Progress::InProgress && is_stalled) throw_truncated_data(format_, path_);
    if (progress == Progress::NeedsMemory) throw_window_too_large(path_);
  }

  std::unique_ptr<InputStream> compressed_stream_;
  std::string_view format_;
  std::string path_;
  Codec codec_;
  Buffer<char> block_;
  std::string_view in_;
  bool in_member_ = false;
  bool has_started_ = false;
};

Compression detect_hadoop_compression(std::string_view signature, const std::string& extension) {
  if (signature.size() < 4) return Compression::None;
  // A block starts with its size as a big-endian 32-bit integer, whose first byte is no printable character.
  const bool has_block_size = to_byte(signature[0]) < '\t';
  if (extension == ".snappy" && has_block_size) return Compression::HadoopSnappy;
  if (extension == ".lz4" && has_block_size) return Compression::HadoopLz4;
  // RFC 1950: method 8, and a 16-bit header that is a multiple of 31.
  const unsigned header = to_byte(signature[0]) << 8 | to_byte(signature[1]);
  return extension == ".deflate" && (header & 0x8F00) == 0x0800 && header % 31 == 0 ? Compression::Zlib
                                                                                    : Compression::None;
}

}  // namespace

void throw_corrupt_data(std::string_view format, const std::string& path) {
  throw_error(Message("the {} data is corrupt", format).with_location(path));
}

void throw_truncated_data(std::string_view format, const std::string& path) {
  throw_error(Message("the {} data is truncated", format).with_location(path));
}

void throw_window_too_large(const std::string& path) {
  throw_error(Message("the compression window does not fit in the memory limit; raise --memory-limit")
                  .with_location(path)
                  .with_suggested_option("--memory-limit"));
}

Compression detect_compression(std::string_view signature, std::string_view path) {
  if (signature.starts_with("\xFD\x37zXZ")) return Compression::Xz;
  if (signature.starts_with("\x04\x22\x4D\x18")) return Compression::Lz4;
  if (signature.starts_with("\x1F\x8B")) return Compression::Gzip;
  const bool skippable_frame =
      signature.size() >= 4 && (signature[0] & 0xF0) == 0x50 && signature.substr(1, 3) == "*M\x18";
  if (signature.starts_with("\x28\xB5\x2F\xFD") || skippable_frame) return Compression::Zstd;
  // A table may well start with "BZh", so the mark of the first block, or of the end, must follow.
  const std::string_view mark = signature.size() >= kSignatureSize ? signature.substr(4, 6) : "";
  const bool bzip2 = signature.starts_with("BZh") && (mark == "1AY&SY" || mark == "\x17\x72\x45\x38\x50\x90");
  return bzip2 ? Compression::Bzip2 : detect_hadoop_compression(signature, get_last_extension(path));
}

std::string_view get_compression_name(Compression compression) {
  constexpr const char* kNames[] = {"", "gzip", "zstd", "bzip2", "xz", "lz4", "deflate", "zip", "snappy", "lz4"};
  return kNames[static_cast<int>(compression)];
}

std::unique_ptr<InputStream> open_decompressor(std::unique_ptr<InputStream> compressed_stream, Compression compression,
                                               const std::string& path, std::uint64_t memory_limit) {
  const auto open = [&]<class Codec>(std::type_identity<Codec>) -> std::unique_ptr<InputStream> {
    return std::make_unique<Decompressor<Codec>>(std::move(compressed_stream), get_compression_name(compression), path,
                                                 memory_limit);
  };
  using enum Compression;
  switch (compression) {
    case Gzip: return open(std::type_identity<Inflater<Gzip>>{});
    case Zlib: return open(std::type_identity<Inflater<Zlib>>{});
    case RawDeflate: return open(std::type_identity<Inflater<RawDeflate>>{});
    case Zstd: return open(std::type_identity<ZstdCodec>{});
    case Bzip2: return open(std::type_identity<Bzip2Codec>{});
    case Xz: return open(std::type_identity<XzCodec>{});
    case Lz4: return open(std::type_identity<Lz4Codec>{});
    case HadoopSnappy:
    case HadoopLz4: return decompress_hadoop_blocks(std::move(compressed_stream), compression, path, memory_limit);
    default: return compressed_stream;
  }
}

}  // namespace tenon::io
