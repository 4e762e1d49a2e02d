// Sequential input streams, and the decompressors and decoders that turn them into UTF-8 text.
#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "host/io/filesystem/posix.hpp"
#include "host/io/filesystem/random_access_source.hpp"

namespace tenon::io {

/// Small enough that each stream in a chain finds its input in the CPU cache.
inline constexpr std::size_t kStreamBlockBytes = 256 << 10;

class InputStream {
 public:
  virtual ~InputStream() = default;

  /// Returns the next block, valid until the next call, or an empty view at the end.
  virtual std::string_view read_block() = 0;
};

/// An input file before decoding. A regular file has a `source`; anything else has only a `stream`.
struct RawFile {
  std::shared_ptr<const RandomAccessSource> source;
  std::unique_ptr<InputStream> stream;
};

RawFile open_raw_file(const std::string& path, CancellationToken cancellation, RemoteFileSystem* remote);

[[noreturn]] void throw_file_changed(const std::string& path);

/// The bytes from offset `begin` to `end`, or to the end of the source.
std::unique_ptr<InputStream> make_input_stream(std::shared_ptr<const RandomAccessSource> source,
                                               std::uint64_t begin = 0, std::uint64_t end = UINT64_MAX);

/// Every block but the last is full.
std::unique_ptr<InputStream> make_input_stream(Descriptor pipe, const std::string& path,
                                               CancellationToken cancellation);

enum class Compression : std::uint8_t {
  None,
  Gzip,
  Zstd,
  Bzip2,
  Xz,
  Lz4,
  Zlib,          // Hadoop's `.deflate`
  RawDeflate,    // an entry of a zip archive
  HadoopSnappy,  // the block format of Hadoop's codecs
  HadoopLz4,
};

inline constexpr std::size_t kSignatureSize = 10;

/// From a file's first kSignatureSize bytes or more. Hadoop's formats have no magic number, so for them `path` must
/// also have the codec's extension.
Compression detect_compression(std::string_view signature, std::string_view path = {});
std::string_view get_compression_name(Compression compression);

/// Reads any number of concatenated members or frames. Truncated or corrupt data is an error about `path`.
std::unique_ptr<InputStream> open_decompressor(std::unique_ptr<InputStream> compressed_stream, Compression compression,
                                               const std::string& path, std::uint64_t memory_limit);

/// Requires HadoopSnappy or HadoopLz4.
std::unique_ptr<InputStream> decompress_hadoop_blocks(std::unique_ptr<InputStream> compressed_stream,
                                                      Compression compression, const std::string& path,
                                                      std::uint64_t memory_limit);

/// The errors of a decompressor. `format` is the name of its compression.
[[noreturn]] void throw_corrupt_data(std::string_view format, const std::string& path);
[[noreturn]] void throw_truncated_data(std::string_view format, const std::string& path);
[[noreturn]] void throw_window_too_large(const std::string& path);

bool is_utf8(std::string_view encoding);

/// Converts from `encoding` to UTF-8. An invalid byte sequence is an error that names its line.
std::unique_ptr<InputStream> open_decoder(std::unique_ptr<InputStream> encoded, const std::string& encoding,
                                          const std::string& path);

}  // namespace tenon::io
