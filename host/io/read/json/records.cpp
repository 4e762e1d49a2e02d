#include "host/io/read/json/records.hpp"

#include "host/io/formats/csv_utils.hpp"
#include "host/io/read/input_stream.hpp"
#include "host/io/read/line_counter.hpp"

namespace tenon::io {
namespace {

bool is_json_space(char c) { return c == ' ' || c == '\n' || c == '\r' || c == '\t'; }

/// Whether the first object is alone on its line. Other text is also taken for lines, so that the parser reports it.
bool has_line_framing(std::string_view text) {
  text = skip_json_space(text);
  if (!text.starts_with('{')) return !text.starts_with('[');
  const std::size_t size = find_json_object_end(text);
  const std::size_t line_end = text.find('\n');
  return size <= line_end && line_end != text.npos && skip_json_space(text.substr(size, line_end - size)).empty();
}

}  // namespace

std::string_view skip_json_space(std::string_view text) {
  return {std::ranges::find_if_not(text, is_json_space), text.end()};
}

std::size_t find_json_object_end(std::string_view text) {
  constexpr auto is_special = [](ByteVector bytes) -> ByteVector {
    return is_quote(bytes) | (bytes == '\\') | (bytes == '{') | (bytes == '}');
  };
  std::size_t depth = 0;
  std::size_t escaped_offset = text.npos;
  bool is_in_string = false;
  char padded[64] = {};
  for (std::size_t block = 0; block < text.size(); block += sizeof padded) {
    const std::size_t size = text.size() - block;
    const char* bytes = text.data() + block;
    if (size < sizeof padded) bytes = static_cast<char*>(memcpy(padded, bytes, size));
    for (std::uint64_t hits = find_matching_bytes<64>(bytes, size, is_special); hits != 0; hits &= hits - 1) {
      const std::size_t offset = block + std::countr_zero(hits);
      const char c = text[offset];
      if (offset == escaped_offset) continue;
      if (c == '"') {
        is_in_string = !is_in_string;
      } else if (c == '\\') {
        escaped_offset = offset + 1;
      } else if (!is_in_string && (c == '{' ? ++depth : --depth) == 0) {
        return offset + 1;
      }
    }
  }
  return text.npos;
}

bool JsonRecordReader::read_chunk(JsonChunk& chunk, std::size_t max_records) {
  chunk.records.clear();
  for (std::uint64_t size = kStreamBlockBytes; offset_ < source_.size();) {
    chunk.offset = offset_;
    chunk.text.reset(min_value(size, source_.size() - offset_));
    source_.read(offset_, chunk.text);
    const bool is_last = offset_ + chunk.text.size() == source_.size();
    const std::string_view text =
        to_string_view(offset_ == 0 ? strip_byte_order_mark(make_span(chunk.text)) : make_span(chunk.text));
    offset_ += chunk.text.size() - text.size();
    if (framing_ == Framing::Unknown) framing_ = has_line_framing(text) ? Framing::Lines : Framing::Objects;
    const std::size_t consumed = framing_ == Framing::Lines ? split_lines(text, is_last, max_records, chunk)
                                                            : split_objects(text, is_last, max_records, chunk);
    offset_ += consumed;
    if (!chunk.records.empty()) return true;
    if (consumed != 0 || text.empty()) continue;
    if (size > max_record_bytes_) {
      throw_error_at_offset(Message("the JSON object that starts here does not end within the row limit of {}",
                                    format_byte_size(max_record_bytes_)),
                            source_, path_, offset_);
    }
    size = min_value(4 * size, max_record_bytes_ + 2);
  }
  if (is_in_array_ && !is_prefix_) {
    throw_error_at_offset(Message("the JSON array has no closing bracket, so the file may be truncated"), source_,
                          path_, offset_ - 1);
  }
  return false;
}

std::size_t JsonRecordReader::split_lines(std::string_view text, bool is_last, std::size_t max_records,
                                          JsonChunk& chunk) const {
  std::size_t begin = 0;
  while (begin < text.size() && chunk.records.size() < max_records) {
    const std::size_t end = text.find('\n', begin);
    if (end == text.npos && !is_last) break;
    chunk.records.push_back(skip_json_space(text.substr(begin, end - begin)));
    begin = end == text.npos ? text.size() : end + 1;
  }
  return begin;
}

std::size_t JsonRecordReader::split_objects(std::string_view text, bool is_last, std::size_t max_records,
                                            JsonChunk& chunk) {
  std::size_t begin = 0;
  while (begin < text.size() && chunk.records.size() < max_records) {
    const char c = text[begin];
    if (is_json_space(c) || c == ',' || c == (is_in_array_ ? ']' : '[')) {
      is_in_array_ ^= c == '[' || c == ']';
      ++begin;
      continue;
    }
    // The records before an error are parsed first, so that the earliest error is the one reported.
    const std::size_t size = c == '{' ? find_json_object_end(text.substr(begin)) : text.npos;
    if (size == text.npos && (!chunk.records.empty() || (c == '{' && !is_last))) break;
    if (c != '{')
      throw_error_at_offset(Message("a JSON object is expected here, as each row of the table is one"), source_, path_,
                            offset_ + begin);
    if (size == text.npos && is_prefix_) return text.size();
    if (size == text.npos) {
      throw_error_at_offset(Message("the JSON object that starts here has no closing brace"), source_, path_,
                            offset_ + begin);
    }
    chunk.records.push_back(text.substr(begin, size));
    begin += size;
  }
  return begin;
}

void throw_error_at_offset(Message message, const RandomAccessSource& source, const std::string& path,
                           std::uint64_t offset) {
  LineCounter counter;
  std::string block;
  for (std::uint64_t done = 0; done < offset; done += block.size()) {
    block.resize(min_value<std::uint64_t>(kStreamBlockBytes, offset - done));
    source.read(done, block);
    counter.add_block(block);
  }
  throw_error(std::move(message).with_location(path, counter.get_line_count() + 1));
}

}  // namespace tenon::io
