#include "host/io/sniffer/footer_warnings.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>

#include "host/io/column_names.hpp"
#include "host/io/read/line_counter.hpp"
#include "host/io/sniffer/header_detection.hpp"
#include "host/io/sniffer/option_suggestions.hpp"
#include "host/io/sniffer/total_label.hpp"

namespace tenon::io {
namespace {

constexpr std::size_t kMaxFooterRows = 10;

/// A row, and the column by which --where could exclude it.
struct MarkedRow {
  const SampleRow* row = nullptr;
  std::size_t column = 0;
};

/// The last few kilobytes, from a row's start on. Its lines are counted from there.
SniffSample read_tail(const Region& region, const TableFile& file, const std::string& comment) {
  const std::uint64_t end = region.range.end;
  SniffSample tail{
      .offset = max_value(file.data_begin, end - min_value<std::uint64_t>(end, 2048 + 16 * file.column_count)),
      .is_complete = true,
      .comment = comment};
  tail.text = read_text(*region.text.source, tail.offset, end - tail.offset);
  const std::size_t start = tail.offset == file.data_begin ? 0 : guess_row_start(file.dialect, make_span(tail.text));
  tail.text.erase(0, start);
  tail.offset += start;
  return tail;
}

/// Reads the file up to `offset`, so it is called only when a warning is issued.
std::uint64_t count_lines_before(const TableFile& file, std::uint64_t offset, CancellationToken cancellation) {
  constexpr std::uint64_t kBlockBytes = 256 << 10;
  LineCounter counter;
  for (std::uint64_t begin = file.data_begin; begin < offset; begin += kBlockBytes) {
    cancellation.throw_if_cancelled();
    counter.add_block(read_text(*file.source, begin, min_value(kBlockBytes, offset - begin)));
  }
  return file.lines_before + counter.get_line_count();
}

/// The first row with a total's label and a number.
MarkedRow find_labelled_total(SampleRows rows, std::size_t column_count) {
  for (const SampleRow& row : rows) {
    for (std::size_t column = 0; column < min_value(column_count, row.fields.size()); ++column) {
      const std::optional<TotalLabel> label = parse_total_label(row.fields[column]);
      if (!label || !label->is_certain(&row != rows.data() && label->matches_any_field((&row)[-1].fields))) continue;
      // Where several rows have it, `sum` is the name of a statistic.
      const auto is_same = [&](const SampleRow& other) { return other.get_field(column) == row.fields[column]; };
      if (label->word == "sum" && std::ranges::count_if(rows, is_same) > 1) continue;
      if (std::ranges::any_of(row.fields, is_number)) return {&row, column};
    }
  }
  return {};
}

/// Finds an AutoSum row: a last row that alone has an empty first field, and holds a column's sum.
MarkedRow find_unlabelled_total(SampleRows body) {
  const SampleRow& last = body.back();
  const SampleRows above = body.first(body.size() - 1);
  const auto unlabelled = [](const SampleRow& row) { return row.get_field(0).empty(); };
  if (above.size() < 2 || !unlabelled(last) || std::ranges::any_of(above, unlabelled)) return {};
  const auto value = [](std::string_view field) {
    double number = 0;
    std::from_chars(field.begin(), field.end(), number);
    return number;
  };
  for (std::size_t column = 1; column < last.fields.size(); ++column) {
    double sum = 0;
    for (const SampleRow& row : above) sum += value(row.get_field(column));
    if (is_number(last.fields[column]) && std::abs(sum - value(last.fields[column])) < 1e-9 * std::abs(sum))
      return {&last, 0};
  }
  return {};
}

bool is_note_text(std::string_view field) {
  constexpr auto kStarts = std::to_array<std::string_view>(
      {"page ", "seite ", "source", "quelle", "note", "generated", "created ", "exported", "printed", "end of",
       "copyright", "confidential", "*", "©", "注", "备注", "制表", "数据来源", "第"});
  const std::string text = get_valid_utf8_size(make_span(field)) == field.size() ? normalize_column_name(field) : "";
  const bool is_count = text == "count" || text == "rows" || text == "records" || text.ends_with(" rows") ||
                        text.ends_with(" records") || parse_row_count_line(text);
  return is_count || text.contains(": ") || text.contains("：") || text.ends_with(':') ||
         std::ranges::any_of(kStarts, [&](std::string_view start) { return text.starts_with(start); });
}

/// Whether a row among the last is unlike the `data` rows: it has words in a column of numbers or dates and is
/// sparse or set apart, it starts in a column that they leave empty, or it is sparse and reads like a note.
bool is_footer_row(const SampleRow& row, SampleRows data) {
  if (row.non_empty_count == 0) return false;
  const auto first = std::ranges::find_if(row.fields, [](std::string_view field) { return !field.empty(); });
  const auto column = static_cast<std::size_t>(first - row.fields.begin());
  const auto is_as_sparse = [&](const SampleRow& other) { return other.non_empty_count <= row.non_empty_count; };
  const bool is_sparse = static_cast<std::size_t>(std::ranges::count_if(data, is_as_sparse)) * 10 < data.size();
  const auto is_word = [&](const SampleRow& other) {
    return classify_value(other.get_field(column)) == ValueClass::Word;
  };
  const bool is_set_apart = row.is_after_blank && std::ranges::none_of(data.subspan(1), &SampleRow::is_after_blank);
  if (!is_word(row)) return false;
  const auto has_cell = [&](const SampleRow& other) { return !other.get_field(column).empty(); };
  if (std::ranges::none_of(data, has_cell)) return true;
  if (classify_column(data, column) != ValueClass::Word && std::ranges::none_of(data, is_word))
    return is_sparse || is_set_apart || is_note_text(*first);
  const auto is_note = [&](const SampleRow& other) { return is_note_text(other.get_field(column)); };
  return is_sparse && (is_set_apart || (is_note_text(*first) && std::ranges::none_of(data, is_note)));
}

/// The first row of a footer that is as wide as the table. One with fewer fields gets the warning of any short row.
const SampleRow* find_full_width_footer(SampleRows last_rows, SampleRows body, bool is_whole,
                                        std::size_t column_count) {
  const SampleRow* footer = nullptr;
  for (std::size_t count = 1; count <= min_value(last_rows.size(), kMaxFooterRows); ++count) {
    const SampleRow& row = last_rows[last_rows.size() - count];
    // In a small file, the rows just above may belong to the footer too.
    const std::size_t above_count = is_whole ? body.size() - count : body.size();
    if (above_count == 0) break;
    const SampleRows data = body.first(above_count - min_value((above_count - 1) / 2, kMaxFooterRows));
    const bool continues_footer =
        row.non_empty_count == 1 && std::ranges::none_of(data, [](auto& r) { return r.non_empty_count <= 1; });
    const bool is_total = find_labelled_total({&row, 1}, column_count).row != nullptr;
    if (!is_total && is_footer_row(row, data)) {
      if (row.fields.size() >= column_count) footer = &row;
    } else if (!continues_footer) {
      break;
    }
  }
  return footer;
}

}  // namespace

std::vector<Message> collect_footer_warnings(SampleRows body, const SniffSample& sample, const Region& region,
                                             const SniffResult& sniff_result, const OpenContext& context) {
  if (body.size() < 2) return {};
  const TableFile& file = sniff_result.file;
  const bool is_whole = sample.is_last_row(body.back(), file.dialect);
  const SniffSample tail =
      is_whole || region.text.is_truncated ? SniffSample{} : read_tail(region, file, sample.comment);
  const std::vector<SampleRow> tail_rows = split_rows(tail, file.dialect, tail.text.size());
  const SampleRows last_rows = is_whole && !region.text.is_truncated ? body : SampleRows(tail_rows);
  std::optional<std::uint64_t> lines_before_tail;
  const auto find_line = [&](const SampleRow& row, bool is_in_tail) -> std::uint64_t {
    if (!is_in_tail) return row.line;
    if (context.read_scope != ReadScope::All && tail.offset >= (16 << 20)) return 0;
    if (!lines_before_tail) lines_before_tail = count_lines_before(file, tail.offset, context.cancellation);
    return *lines_before_tail + row.line;
  };

  std::vector<Message> warnings;
  MarkedRow total;
  bool is_in_tail = false;
  if (!context.hints.is_filtered && context.hints.aggregated_columns.empty()) {
    total = find_labelled_total(body, file.column_count);
    is_in_tail = total.row == nullptr;
    if (is_in_tail) total = find_labelled_total(tail_rows, file.column_count);
  }
  if (!context.hints.is_filtered && total.row == nullptr && is_whole && !region.text.is_truncated) {
    total = find_unlabelled_total(body);
    is_in_tail = false;
  }
  if (total.row != nullptr) {
    warnings.push_back(Message("this looks like a row of totals, and is read as data; --where {} leaves it out",
                               make_exclusion_filter(sniff_result.columns, sniff_result.has_header, total.column,
                                                     total.row->fields[total.column]))
                           .with_location(file.path, find_line(*total.row, is_in_tail))
                           .with_suggested_option("--where"));
  }
  const bool may_have_footer = !context.options.skip_footer && file.column_count > 1;
  if (const SampleRow* footer =
          may_have_footer ? find_full_width_footer(last_rows, body, is_whole, file.column_count) : nullptr) {
    const SkippedLines& below = region.lines_below;
    const std::uint64_t line_count = split_lines((is_whole ? sample : tail).get_text_from(footer->text)).size() +
                                     below.footer + below.rule + below.blank - below.blanked;
    warnings.push_back(
        Message("{} looks like the start of a footer, and is read as data; --skip-footer {} leaves it out",
                quote_value(footer->text), line_count)
            .with_location(file.path, find_line(*footer, !is_whole))
            .with_suggested_option("--skip-footer"));
  }
  return warnings;
}

}  // namespace tenon::io
