#include "host/io/formats/blank_rows.hpp"

#include <vector>

#include "host/io/formats/csv_utils.hpp"

namespace tenon::io {
namespace {

using WideBytes = signed char __attribute__((vector_size(32)));

/// The offset of the first 64-byte block from `offset` on with an LF that is followed by white space, a byte above 127
/// or `delimiter`. Returns `text.size` or more if there is none. Reads up to 64 bytes past the end.
TENON_CLONED std::size_t find_candidate_block(ByteSpan text, std::size_t offset, signed char delimiter) {
  for (; offset < text.size; offset += 2 * sizeof(WideBytes)) {
    WideBytes hits{};
#pragma GCC unroll 2
    for (std::size_t half = 0; half < 2; ++half) {
      WideBytes bytes;
      WideBytes next;
      memcpy(&bytes, text.data + offset + half * sizeof bytes, sizeof bytes);
      memcpy(&next, text.data + offset + half * sizeof bytes + 1, sizeof next);
      hits |= (bytes == '\n') & ((next <= ' ') | (next == delimiter));
    }
    ByteVector halves[2];
    memcpy(halves, &hits, sizeof hits);
    if (to_bit_mask(halves[0] | halves[1]) != 0) break;
  }
  return offset;
}

/// The offsets at which quotes must be inserted, in ascending order.
std::vector<std::size_t> find_quote_offsets(ByteSpan rows, const Dialect& dialect) {
  std::vector<std::size_t> offsets;
  std::size_t counted_size = 0;
  bool is_in_quotes = false;  // at counted_size
  const auto check_line = [&](std::size_t begin) {
    std::size_t field_end = rows.size;
    std::size_t end = begin;
    for (std::size_t size = 0; end < rows.size && !is_newline_byte(rows[end]); end += size) {
      size = match_delimiter(dialect, rows.subspan(end));
      if (size != 0) field_end = min_value(field_end, end);
      if (size == 0) size = get_leading_space_size(rows.subspan(end));
      if (size == 0) return;
    }
    if (end == rows.size) return;
    is_in_quotes ^= std::count(rows.data + std::exchange(counted_size, begin), rows.data + begin, '"') % 2 != 0;
    if (!is_in_quotes) offsets.insert(offsets.end(), {begin, min_value(field_end, end)});
  };
  check_line(0);
  const auto delimiter = static_cast<signed char>(dialect.delimiter_bytes[0]);
  for (std::size_t block = 0; (block = find_candidate_block(rows, block, delimiter)) < rows.size; block += 64) {
    std::uint64_t line_ends = find_matching_bytes<64>(rows.data + block, rows.size - block,
                                                      [](ByteVector bytes) -> ByteVector { return bytes == '\n'; });
    for (; line_ends != 0; line_ends &= line_ends - 1) check_line(block + std::countr_zero(line_ends) + 1);
  }
  return offsets;
}

}  // namespace

void quote_blank_rows(Buffer<char>& rows, std::string_view delimiter) {
  Dialect dialect;
  dialect.set_delimiter(delimiter);
  const std::vector<std::size_t> offsets = find_quote_offsets(make_span(rows), dialect);
  if (offsets.empty()) return;
  std::size_t end = rows.size();
  rows.resize(end + offsets.size());
  for (std::size_t shift = offsets.size(); shift > 0; end = offsets[--shift]) {
    const std::size_t begin = offsets[shift - 1];
    memmove(rows.data() + begin + shift, rows.data() + begin, end - begin);
    rows[begin + shift - 1] = '"';
  }
}

void write_csv_row(Writer& out, std::span<const std::string_view> fields) {
  const std::uint64_t begin = out.position();
  for (const std::string_view& field : fields) {
    if (&field != fields.data()) out.put(',');
    write_csv_field(out, field);
  }
  out.put('\n');
  quote_if_blank(out, begin);
}

void quote_if_blank(Writer& out, std::uint64_t begin) {
  const std::size_t size = out.position() - begin;
  const ByteSpan line{out.take(0) - size, size};
  if (static_cast<signed char>(line[0]) > ',' || !is_blank({}, line.first(size - 1))) return;
  Buffer<char> row;
  row.reset(size);
  std::ranges::copy(line, row.begin());
  quote_blank_rows(row, ",");
  out.rewind(begin);
  out.append(make_span(row));
}

}  // namespace tenon::io
