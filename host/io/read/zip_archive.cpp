// Record layouts and offsets are those of PKWARE's APPNOTE.TXT, section 4.3.
#include "host/io/read/zip_archive.hpp"

#include <isa-l/crc.h>

#include "host/io/column_names.hpp"
#include "kernels/core/types.hpp"

namespace tenon::io {
namespace {

constexpr std::string_view kZipFormat = "zip";

struct ZipEntry {
  std::string name;
  std::uint16_t flags = 0;
  std::uint16_t method = 0;
  std::uint32_t crc = 0;
  std::uint64_t size = 0;
  std::uint64_t compressed_size = 0;
  std::uint64_t header_offset = 0;
};

class ZipDirectoryReader {
 public:
  ZipDirectoryReader(const RandomAccessSource& archive, const std::string& path) : archive_(archive), path_(path) {}

  /// At most the entries in the first 4 MiB of the central directory.
  std::vector<ZipEntry> read_entries() const {
    constexpr std::uint64_t kMaxDirectoryBytes = 4 << 20;
    constexpr std::size_t kFixedBytes = 46;
    const auto [offset, size] = locate_directory();
    const std::string directory = read_bytes(offset, min_value(size, kMaxDirectoryBytes));
    std::vector<ZipEntry> entries;
    for (std::string_view rest = directory; rest.starts_with("PK\1\2") && rest.size() >= kFixedBytes;) {
      const std::size_t name_size = get<std::uint16_t>(rest, 28);
      const std::size_t extra_size = get<std::uint16_t>(rest, 30);
      const std::size_t record_size = kFixedBytes + name_size + extra_size + get<std::uint16_t>(rest, 32);
      if (record_size > rest.size()) break;
      entries.push_back({std::string(rest.substr(kFixedBytes, name_size)), get<std::uint16_t>(rest, 8),
                         get<std::uint16_t>(rest, 10), get<std::uint32_t>(rest, 16), get<std::uint32_t>(rest, 24),
                         get<std::uint32_t>(rest, 20), get<std::uint32_t>(rest, 42)});
      read_zip64_fields(rest.substr(kFixedBytes + name_size, extra_size), entries.back());
      rest.remove_prefix(record_size);
      if (!rest.empty() && !rest.starts_with("PK") && size <= kMaxDirectoryBytes) throw_corrupt_data(kZipFormat, path_);
    }
    return entries;
  }

  std::uint64_t get_data_offset(const ZipEntry& entry) const {
    const std::string header = read_bytes(entry.header_offset, 30);
    if (!header.starts_with("PK\3\4")) throw_corrupt_data(kZipFormat, path_);
    return entry.header_offset + header.size() + get<std::uint16_t>(header, 26) + get<std::uint16_t>(header, 28);
  }

 private:
  template <class Integer>
  Integer get(std::string_view record, std::size_t offset) const {
    if (offset + sizeof(Integer) > record.size()) throw_corrupt_data(kZipFormat, path_);
    return load<Integer>(record.data() + offset);
  }

  std::string read_bytes(std::uint64_t offset, std::uint64_t size) const {
    if (offset > archive_.size() || size > archive_.size() - offset) throw_corrupt_data(kZipFormat, path_);
    std::string bytes(size, '\0');
    if (size != 0) archive_.read(offset, bytes);
    return bytes;
  }

  /// The offset and size of the central directory.
  std::pair<std::uint64_t, std::uint64_t> locate_directory() const {
    constexpr std::size_t kEndBytes = 22;
    constexpr std::size_t kLocatorBytes = 20;
    const std::uint64_t tail_size = min_value<std::uint64_t>(archive_.size(), kLocatorBytes + kEndBytes + UINT16_MAX);
    const std::string tail = read_bytes(archive_.size() - tail_size, tail_size);
    const std::size_t end = tail.size() < kEndBytes ? tail.npos : tail.rfind("PK\5\6", tail.size() - kEndBytes);
    if (end == tail.npos) throw_truncated_data(kZipFormat, path_);
    if (end < kLocatorBytes || tail.compare(end - kLocatorBytes, 4, "PK\6\7") != 0) {
      return {get<std::uint32_t>(tail, end + 16), get<std::uint32_t>(tail, end + 12)};
    }
    const std::string zip64_end = read_bytes(get<std::uint64_t>(tail, end - kLocatorBytes + 8), 56);
    return {get<std::uint64_t>(zip64_end, 48), get<std::uint64_t>(zip64_end, 40)};
  }

  /// The extra field with id 1 has a 64-bit value for each 32-bit one that is saturated.
  void read_zip64_fields(std::string_view extra, ZipEntry& entry) const {
    for (std::size_t offset = 0; offset + 4 <= extra.size(); offset += 4 + get<std::uint16_t>(extra, offset + 2)) {
      if (get<std::uint16_t>(extra, offset) != 1) continue;
      std::size_t next = offset + 4;
      for (std::uint64_t* value : {&entry.size, &entry.compressed_size, &entry.header_offset}) {
        if (*value == UINT32_MAX) *value = get<std::uint64_t>(extra, std::exchange(next, next + sizeof(std::uint64_t)));
      }
    }
  }

  const RandomAccessSource& archive_;
  const std::string& path_;
};

class VerifiedZipStream final : public InputStream {
 public:
  VerifiedZipStream(std::unique_ptr<InputStream> stream, ZipEntry entry, std::string path)
      : stream_(std::move(stream)), entry_(std::move(entry)), path_(std::move(path)) {}

  std::string_view read_block() override {
    const std::string_view block = stream_->read_block();
    if (!block.empty())
      crc_ = crc32_gzip_refl(crc_, reinterpret_cast<const unsigned char*>(block.data()), block.size());
    size_ += block.size();
    if (block.empty() && (crc_ != entry_.crc || size_ != entry_.size)) throw_corrupt_data(kZipFormat, path_);
    return block;
  }

 private:
  std::unique_ptr<InputStream> stream_;
  ZipEntry entry_;
  std::string path_;
  std::uint32_t crc_ = 0;
  std::uint64_t size_ = 0;
};

Compression get_entry_compression(const ZipEntry& entry, const std::string& path) {
  if ((entry.flags & 1) != 0)
    throw_error(Message("the zip archive is protected by a password; extract it first").with_location(path));
  switch (entry.method) {
    case 0: return Compression::None;
    case 8: return Compression::RawDeflate;
    case 12: return Compression::Bzip2;
    case 93: return Compression::Zstd;
    case 95: return Compression::Xz;
    default:
      throw_error(Message("the zip archive uses compression method {}, which Tenon does not read; extract it first",
                          entry.method)
                      .with_location(path));
  }
}

bool is_archive_metadata(const ZipEntry& entry) {
  return entry.name.ends_with('/') || entry.name.ends_with('\\') || entry.name.starts_with("__MACOSX/") ||
         get_file_name(entry.name) == ".DS_Store" || get_file_name(entry.name).starts_with("._");
}

}  // namespace

bool has_zip_signature(std::string_view head) { return head.starts_with("PK\3\4") || head.starts_with("PK\5\6"); }

std::optional<ZipMember> open_zip_member(const std::shared_ptr<const RandomAccessSource>& archive,
                                         const std::string& path, std::uint64_t memory_limit) {
  const ZipDirectoryReader reader(*archive, path);
  std::vector<ZipEntry> entries = reader.read_entries();
  std::erase_if(entries, is_archive_metadata);
  std::vector<std::string> names(entries.size());
  std::ranges::transform(entries, names.begin(), &ZipEntry::name);
  if (std::ranges::contains(names, "_rels/.rels") || std::ranges::contains(names, "_rels\\.rels")) return std::nullopt;
  if (std::ranges::contains(names, "mimetype") && std::ranges::contains(names, "content.xml")) {
    throw_error(Message("this is an OpenDocument file; save it as .xlsx or CSV").with_location(path));
  }
  if (entries.empty()) throw_error(Message("the file is empty").with_location(path));
  if (entries.size() > 1) {
    throw_error(
        Message("the zip archive holds several files ({}), and only an archive of one file is read; extract it first",
                format_name_list(names))
            .with_location(path));
  }
  const ZipEntry& entry = entries[0];
  const Compression compression = get_entry_compression(entry, path);
  const std::uint64_t begin = reader.get_data_offset(entry);
  std::unique_ptr<InputStream> stream = open_decompressor(
      make_input_stream(archive, begin, begin + entry.compressed_size), compression, path, memory_limit);
  return ZipMember{entry.name, std::make_unique<VerifiedZipStream>(std::move(stream), entry, path)};
}

}  // namespace tenon::io
