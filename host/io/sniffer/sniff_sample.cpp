#include "host/io/sniffer/sniff_sample.hpp"

#include <algorithm>
#include <array>
#include <map>

#include "host/io/column_names.hpp"
#include "host/io/filesystem/posix.hpp"
#include "host/io/read/line_counter.hpp"
#include "kernels/core/types/date_time.hpp"

namespace tenon::io {
namespace {

using namespace std::string_view_literals;

constexpr std::uint64_t kInitialSampleBytes = 16 << 10;

}  // namespace

/// Binary formats are named, since "not UTF-8" would wrongly suggest --encoding.
void require_text(std::string_view start, const std::string& path) {
  constexpr std::array<std::pair<std::string_view, std::string_view>, 6> kFormats = {{
      {"\xFD\x37zXZ", "xz"},
      {"SEQ\x06", "Hadoop SequenceFile"},
      {"Obj\x01\x04", "Avro"},
      {"%PDF-", "PDF"},
      {"SQLite format 3\0"sv, "SQLite"},
      {"\x1F\x8B", "gzip"},
  }};
  if (start.starts_with("\xD0\xCF\x11\xE0"))
    throw_error(Message("this is an old .xls workbook; save it as .xlsx or CSV").with_location(path));
  for (const auto& [signature, name] : kFormats) {
    if (!start.starts_with(signature)) continue;
    throw_error(Message("this is {} data, not a text table", name).with_location(path));
  }
  start = start.substr(0, 64);
  const bool wide = start.starts_with("\xFF\xFE") || start.starts_with("\xFE\xFF");
  const auto zeros = static_cast<std::size_t>(std::ranges::count(start, '\0'));
  const bool wide_line_end = start.find("\n\0"sv) != start.npos || start.find("\0\n"sv) != start.npos;
  if (wide || (zeros * 3 > start.size() && (wide_line_end || start.size() == 64))) {
    throw_error(Message("the text is not UTF-8; if it is UTF-16, --encoding utf-16 reads it")
                    .with_location(path, 1)
                    .with_suggested_option("--encoding"));
  }
}

namespace {

/// The required row count falls as the sample grows, which bounds its size when rows are long.
bool has_enough_rows(const SniffSample& sample) {
  LineCounter counter;
  counter.add_block(sample.text);
  const std::size_t size = sample.text.size();
  const std::size_t min_line_count = size < (256 << 10) ? kSampleRowCount + kMaxPreambleRows : size < (4 << 20) ? 3 : 1;
  if (counter.get_line_count() < min_line_count) return false;
  // Lines may be blank, or lie inside one quoted field.
  const std::size_t rows = min_value<std::size_t>(min_line_count, 3);
  return split_rows(sample, {}, rows).size() == rows;
}

/// Appends the rows that follow `rows`, until there are `max_count`.
void add_rows(const SniffSample& sample, const Dialect& dialect, std::size_t max_count, std::vector<SampleRow>& rows) {
  std::uint64_t lines = rows.empty() ? sample.lines_before : rows.back().last_line;
  std::uint64_t blank_lines = rows.empty() ? 0 : rows.back().blank_lines_before;
  std::uint64_t comment_lines = rows.empty() ? 0 : rows.back().comment_lines_before;
  bool is_after_blank = false;
  for (std::size_t position = rows.empty() ? 0 : rows.back().next_offset;
       position < sample.text.size() && rows.size() < max_count;) {
    if (!sample.comment.empty() && std::string_view(sample.text).substr(position).starts_with(sample.comment)) {
      position = find_row_extent({.quote = Dialect::kNone}, make_span(sample.text), position).next_offset;
      ++lines, ++comment_lines;
      continue;
    }
    const RowExtent extent = find_row_extent(dialect, make_span(sample.text), position);
    if (extent.has_open_quote || (!sample.is_complete && extent.next_offset == sample.text.size())) break;
    SampleRow row = is_blank(dialect, extent.row) ? SampleRow{} : split_row(dialect, extent.row);
    row.line = lines + 1;
    row.last_line = lines += extent.line_count;
    row.next_offset = position = extent.next_offset;
    row.is_after_blank = std::exchange(is_after_blank, row.fields.empty());
    row.blank_lines_before = blank_lines += is_after_blank ? 1 : 0;
    row.comment_lines_before = comment_lines;
    if (!is_after_blank) rows.push_back(std::move(row));
  }
}

bool is_placeholder(std::string_view field) {
  constexpr std::array kWords = {"\\n"sv,   "na"sv,     "n/a"sv,   "#n/a"sv,  "n.a."sv,    "nan"sv,
                                 "null"sv,  "none"sv,   "nil"sv,   "<na>"sv,  "#div/0!"sv, "#value!"sv,
                                 "#ref!"sv, "#name?"sv, "#num!"sv, "#null!"sv};
  if (field.find_first_not_of("-.?") == field.npos) return true;
  return std::ranges::any_of(
      kWords, [&](std::string_view word) { return std::ranges::equal(field, word, {}, to_ascii_lower); });
}

/// Maps the full-width forms of ASCII characters to ASCII.
std::string fold_fullwidth(std::string_view field) {
  std::string text;
  while (!field.empty()) {
    const CodePoint point = decode_code_point(make_span(field));
    const bool wide = point.size == 3 && point.value > 0xFF00 && point.value < 0xFF5F;
    text += wide ? static_cast<char>(point.value - 0xFEE0) : field[0];
    field.remove_prefix(wide ? 3 : 1);
  }
  return text;
}

std::string_view strip_units(std::string_view field) {
  for (const std::string_view mark : {"$"sv, "€"sv, "£"sv, "¥"sv, "%"sv}) {
    if (field.starts_with(mark)) field.remove_prefix(mark.size());
    if (field.ends_with(mark)) field.remove_suffix(mark.size());
  }
  return to_string_view(trim_whitespace(make_span(field)));
}

}  // namespace

bool SniffSample::is_last_row(const SampleRow& row, const Dialect& dialect) const {
  std::vector<SampleRow> rows{row};
  add_rows(*this, dialect, 2, rows);
  return is_complete && rows.size() == 1;
}

SniffSample read_sniff_sample(const TextSource& file, LineRange range, const std::string& comment,
                              const OpenContext& context) {
  SniffSample sample{.offset = range.begin, .lines_before = range.lines_before, .comment = comment};
  const std::uint64_t row_limit = get_max_row_bytes(context.spill_context->memory_limit);
  for (std::uint64_t size = kInitialSampleBytes;; size = min_value(size * 4, row_limit + 3)) {
    context.cancellation.throw_if_cancelled();
    if (size >= (1 << 20) && !sample.lock) sample.lock = std::unique_lock(context.spill_context->large_sample_mutex);
    sample.text = read_text(*file.source, sample.offset, min_value(size, range.end - range.begin));
    sample.is_complete = sample.offset + sample.text.size() == range.end;
    if (sample.is_complete || has_enough_rows(sample)) return sample;
    if (size > row_limit) break;
  }
  if (sample.text.find_first_of("\r\n") != std::string::npos) return sample;
  throw_row_too_long(*context.spill_context, file.path, sample.lines_before + 1);
}

void require_utf8(const SniffSample& sample, std::size_t size, const std::string& path) {
  const ByteSpan text = make_span(sample.text).first(size);
  const std::size_t valid = get_valid_utf8_size(text);
  if (valid == size) return;
  throw_error(
      Message(
          "the text is not UTF-8; give its encoding with --encoding, such as gbk or cp1252, or 2:gbk for input 2 alone")
          .with_location(path, sample.lines_before + count_lines(text.first(valid)) + 1)
          .with_suggested_option("--encoding"));
}

SampleRow split_row(const Dialect& dialect, ByteSpan text) {
  SampleRow row{to_string_view(text)};
  ScalarFieldReader fields(dialect, text);
  const std::uint32_t count = min_value(fields.get_field_count(), 2 * kMaxColumns);
  row.fields.reserve(count);
  for (std::uint32_t i = 0; i < count; ++i) {
    const Field field = fields.get_field(i);
    const std::string_view value = row.fields.emplace_back(to_string_view(trim_whitespace(field.text)));
    if (value.empty()) continue;
    ++row.non_empty_count;
    row.used_field_count = i + 1;
    row.has_stray_quote |= !field.is_quoted && std::ranges::any_of(value, [&](char c) { return dialect.is_quote(c); });
  }
  return row;
}

std::vector<SampleRow> split_rows(const SniffSample& sample, const Dialect& dialect, std::size_t max_count) {
  std::vector<SampleRow> rows;
  add_rows(sample, dialect, max_count, rows);
  return rows;
}

void resplit_rows(const SniffSample& sample, const Dialect& dialect, std::size_t kept, std::vector<SampleRow>& rows) {
  rows.resize(kept);
  add_rows(sample, dialect, kSampleRowCount + kMaxPreambleRows, rows);
}

std::size_t get_modal_column_count(SampleRows rows) {
  std::map<std::size_t, std::size_t> counts;
  std::size_t column_count = 1;
  std::size_t max_count = 0;
  for (const SampleRow& row : rows) {
    if (row.fields.size() == 1) continue;
    // On a tie the larger count wins, since preamble rows are narrow; a single long row does not.
    const std::size_t count = ++counts[row.fields.size()];
    if (count < max_count || (count == max_count && (count == 1 || row.fields.size() < column_count))) continue;
    max_count = count;
    column_count = row.fields.size();
  }
  return column_count;
}

ValueClass classify_value(std::string_view field) {
  if (is_placeholder(field)) return ValueClass::Null;
  if (field >= "０" && field.substr(0, 3) <= "９") return classify_value(fold_fullwidth(field));
  if (std::ranges::none_of(field, is_digit)) return ValueClass::Word;
  if (field.size() == 4 && std::ranges::all_of(field, is_digit) && field >= "1800" && field <= "2100")
    return ValueClass::Year;
  const ByteSpan bare = make_span(strip_units(field));
  for (const NumberFormat& style : {NumberFormat{'.', ','}, NumberFormat{',', '.'}, NumberFormat{',', ' '}}) {
    if (scan_number(bare, style).valid) return ValueClass::Number;
  }
  DateTime time;
  const bool date = parse_date_time_generic(make_span(field), DateOrder::None, time) != ParseStatus::Malformed;
  return date ? ValueClass::Date : ValueClass::Word;
}

}  // namespace tenon::io
