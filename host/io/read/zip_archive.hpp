// A zip archive of one file, as a stream. libzip is linked only into tenon-xlsx, because it and the TLS library that it
// loads would slow the start of every job.
#pragma once

#include <optional>

#include "host/io/read/input_stream.hpp"

namespace tenon::io {

struct ZipMember {
  std::string name;
  std::unique_ptr<InputStream> stream;  // decompressed; its size and CRC-32 are checked at its end
};

bool has_zip_signature(std::string_view head);

/// The only file of `archive`, apart from directories and the metadata that macOS adds. Returns nothing if the archive
/// is an Office Open XML package. Any other archive is an error about `path`.
std::optional<ZipMember> open_zip_member(const std::shared_ptr<const RandomAccessSource>& archive,
                                         const std::string& path, std::uint64_t memory_limit);

}  // namespace tenon::io
