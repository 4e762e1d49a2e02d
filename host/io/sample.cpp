// Samples of a table's rows, for choosing key ranges and for previews.
#include "host/io/column_names.hpp"
#include "host/io/table.hpp"
#include "kernels/core/scan/row_validation.hpp"

namespace tenon {
namespace {

/// A sample range grows to hold one whole row, up to this size.
constexpr std::uint64_t kMaxSampleRangeBytes = 4 << 20;

/// Returns the size of the complete rows at the start of `text`, which is followed by more of the file.
std::size_t get_complete_rows_size(const Dialect& dialect, std::string_view text) {
  if (text.ends_with('\r')) text.remove_suffix(1);
  const auto contains_byte = [&](int c) { return c != Dialect::kNone && text.find(static_cast<char>(c)) != text.npos; };
  if (!contains_byte(dialect.quote) && !contains_byte(dialect.escape)) return text.find_last_of("\r\n") + 1;
  for (std::size_t size = 0;;) {
    const RowExtent row = find_row_extent(dialect, make_span(text), size);
    if (!row.is_terminated) return size;
    size = row.next_offset;
  }
}

/// Returns the rows that start within about `size` bytes from `begin`, and the file offset of the first.
std::pair<std::string, std::uint64_t> read_sample_range(const TableFile& file, std::uint64_t begin, std::uint64_t size,
                                                        bool at_row) {
  const std::uint64_t left = file.get_data_end() - begin;
  for (;; size *= 4) {
    std::string text;
    text.reserve(min_value(size, left) + kPadding);
    text.resize(min_value(size, left));
    file.source->read(begin, text);
    const std::size_t first = at_row ? 0 : guess_row_start(file.dialect, make_span(text));
    text.erase(0, at_row || first != 0 ? first : text.size());
    if (size < left) text.resize(get_complete_rows_size(file.dialect, text));
    if (!text.empty() || size >= left || size >= kMaxSampleRangeBytes) return {std::move(text), begin + first};
  }
}

}  // namespace

std::uint64_t Table::get_data_size() const {
  std::uint64_t size = 0;
  for (const TableFile& file : files) size += file.get_data_size();
  return size;
}

std::vector<TextSample> sample_text(const Table& table, std::uint64_t bytes, std::uint64_t range_count) {
  const std::uint64_t total = table.get_data_size();
  range_count = total <= bytes ? 1 : max_value<std::uint64_t>(range_count, 1);
  std::vector<TextSample> samples;
  std::size_t index = 0;
  std::uint64_t file_begin = 0;  // these three are offsets in the concatenated rows of all files
  std::uint64_t sampled_end = 0;
  std::uint64_t sampled_bytes = 0;
  const std::uint64_t max_bytes = max_value<std::uint64_t>(2 * bytes, 32 << 10);
  for (std::uint64_t range_index = 0; range_index < range_count; ++range_index) {
    if (sampled_bytes > UInt128{max_bytes} * range_index / range_count) continue;
    std::uint64_t position =
        max_value(sampled_end, static_cast<std::uint64_t>(UInt128{total} * range_index / range_count));
    for (std::uint64_t remaining_bytes = max_value<std::uint64_t>(bytes / range_count, 1);
         remaining_bytes > 0 && position < total;) {
      for (; position - file_begin >= table.files[index].get_data_size(); ++index)
        file_begin += table.files[index].get_data_size();
      const TableFile& file = table.files[index];
      const bool at_row = position == file_begin || position == sampled_end;
      auto [text, offset] = read_sample_range(file, file.data_begin + (position - file_begin), remaining_bytes, at_row);
      const std::uint64_t left = file_begin + file.get_data_size() - position;
      if (!text.empty()) {
        sampled_end = file_begin + (offset + text.size() - file.data_begin);
        sampled_bytes += text.size();
        samples.push_back({index, offset, std::move(text)});
      }
      remaining_bytes -= min_value(remaining_bytes, left);
      position += left;
    }
  }
  return samples;
}

TextSample sample_text_at(const Table& table, std::uint64_t position, std::uint64_t bytes) {
  for (std::size_t index = 0; index < table.files.size(); ++index) {
    const TableFile& file = table.files[index];
    if (position < file.get_data_size()) {
      auto [text, offset] = read_sample_range(file, file.data_begin + position, bytes, position == 0);
      return {index, offset, std::move(text)};
    }
    position -= file.get_data_size();
  }
  return {};
}

std::vector<std::vector<std::string>> parse_sample_rows(const Table& table, const TextSample& sample) {
  const TableFile& file = table.files[sample.file];
  std::vector<std::vector<std::string>> rows;
  std::vector<std::string> values;
  for (std::size_t position = 0; position < sample.text.size();) {
    const RowExtent extent = find_row_extent(file.dialect, make_span(sample.text), position);
    position = extent.next_offset;
    if (is_blank(file.dialect, extent.row) || is_repeated_header(extent.row, make_span(file.header), file.column_count))
      continue;
    ScalarFieldReader fields(file.dialect, extent.row);
    values.clear();
    for (std::uint32_t i = 0; i < file.column_count; ++i)
      values.push_back(io::decode_field(file.dialect, fields.get_field(i)));
    bool fits = fields.get_field_count() <= file.column_count + file.trailing_field_count;
    for (std::uint32_t i = file.column_count; fits && i < fields.get_field_count(); ++i)
      fits = trim_whitespace(fields.get_field(i).text).empty();
    if (!fits) continue;
    std::vector<std::string>& row = rows.emplace_back();
    row.reserve(file.field_index_by_column.size());
    for (const std::uint32_t field_index : file.field_index_by_column) {
      row.push_back(field_index < file.column_count ? std::move(values[field_index])
                    : field_index == kUnreadField
                        ? ""
                        : std::string(file.partition_values[field_index - file.column_count]));
    }
  }
  return rows;
}

}  // namespace tenon
