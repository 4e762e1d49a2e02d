#include <algorithm>

#include "host/io/read/decoded_text_cache.hpp"
#include "host/io/table.hpp"

namespace tenon {

SkippedLines& SkippedLines::operator+=(const SkippedLines& other) {
  for (const auto count : {&SkippedLines::title, &SkippedLines::comment, &SkippedLines::rule, &SkippedLines::footer,
                           &SkippedLines::blank, &SkippedLines::blanked}) {
    this->*count += other.*count;
  }
  return *this;
}

RowWarning& RowWarning::operator+=(const RowWarning& later) {
  if (row_count == 0) first = later.first;
  row_count += later.row_count;
  return *this;
}

std::uint32_t TableFile::get_field_index(std::uint32_t column) const {
  if (field_index_by_column[column] == kUnreadField) throw std::logic_error("a column is needed that was not read");
  return field_index_by_column[column];
}

std::span<const TotalRow> TableFile::get_total_rows(std::uint64_t begin, std::uint64_t end) const {
  const auto get_end = [](const TotalRow& row) { return row.offset + row.text.size(); };
  const auto first = std::ranges::upper_bound(total_rows, begin, {}, get_end);
  return {first, std::ranges::lower_bound(first, total_rows.end(), end, {}, &TotalRow::offset)};
}

void TableFile::read_rows(std::uint64_t offset, std::span<char> out) const {
  source->read(offset, out);
  for (const TotalRow& row : get_total_rows(offset, offset + out.size())) {
    const std::uint64_t begin = max_value(row.offset, offset) - offset;
    const std::uint64_t end = min_value<std::uint64_t>(row.offset + row.text.size() - offset, out.size());
    std::ranges::fill(out.subspan(begin, end - begin), ' ');
  }
}

bool is_converted(const TableFile& file) {
  return dynamic_cast<const io::DecodedTextCache*>(file.source.get()) != nullptr;
}

}  // namespace tenon
