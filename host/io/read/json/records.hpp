// Splits JSON text into its top-level objects, without parsing them.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "host/io/filesystem/random_access_source.hpp"
#include "kernels/common/buffer.hpp"

namespace tenon::io {

std::string_view skip_json_space(std::string_view text);

/// The size of the object with which `text` starts, judged by its braces, or npos if it does not end within `text`.
std::size_t find_json_object_end(std::string_view text);

/// Consecutive records of one file.
struct JsonChunk {
  std::uint64_t offset = 0;  // of `text` in the file
  Buffer<char> text;
  std::vector<std::string_view> records;  // in `text`; empty for a blank line of JSON lines
};

/// Reads JSON lines, an array of objects, or objects that simply follow each other, as `jq` writes them.
class JsonRecordReader {
 public:
  /// `path` is for messages. With `is_prefix`, `source` is only the start of the file, and may end anywhere.
  JsonRecordReader(const RandomAccessSource& source, const std::string& path, bool is_prefix,
                   std::uint64_t max_record_bytes)
      : source_(source), path_(path), is_prefix_(is_prefix), max_record_bytes_(max_record_bytes) {}

  /// Fills `chunk` with the next 1 to `max_records` records. Returns false at the end of the file.
  bool read_chunk(JsonChunk& chunk, std::size_t max_records);

  /// The offset of the first byte that no chunk has had.
  std::uint64_t get_offset() const { return offset_; }

 private:
  enum class Framing : std::uint8_t { Unknown, Lines, Objects };

  /// These add the records that end within `text`, and return the number of bytes consumed.
  std::size_t split_lines(std::string_view text, bool is_last, std::size_t max_records, JsonChunk& chunk) const;
  std::size_t split_objects(std::string_view text, bool is_last, std::size_t max_records, JsonChunk& chunk);

  const RandomAccessSource& source_;
  const std::string& path_;
  bool is_prefix_;
  std::uint64_t max_record_bytes_;
  std::uint64_t offset_ = 0;
  Framing framing_ = Framing::Unknown;
  bool is_in_array_ = false;
};

/// Throws `message` as an error about the line of `source` that holds `offset`.
[[noreturn]] void throw_error_at_offset(Message message, const RandomAccessSource& source, const std::string& path,
                                        std::uint64_t offset);

}  // namespace tenon::io
