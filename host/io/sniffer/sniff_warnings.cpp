#include "host/io/sniffer/sniff_warnings.hpp"

#include <algorithm>

#include "host/io/sniffer/dialect_options.hpp"
#include "host/io/sniffer/header_detection.hpp"
#include "host/io/sniffer/option_suggestions.hpp"

namespace tenon::io {
namespace {

bool is_wrapped(std::string_view field) { return field.size() >= 2 && field.front() == '\'' && field.back() == '\''; }

std::optional<Message> check_single_quoted_column(SampleRows body, const SniffResult& sniff_result) {
  for (std::size_t column = 0; column < sniff_result.columns.size(); ++column) {
    const auto is_unwrapped = [&](const SampleRow& row) {
      return !is_wrapped(row.get_field(column)) && classify_value(row.get_field(column)) != ValueClass::Null;
    };
    if (std::ranges::any_of(body, is_unwrapped)) continue;
    const auto row =
        std::ranges::find_if(body, [&](const SampleRow& row) { return is_wrapped(row.get_field(column)); });
    if (row == body.end()) continue;
    return Message("the cells of column {} are wrapped in ', which is read as text; --quote \"'\" removes it",
                   quote_value(sniff_result.columns[column]))
        .with_location(sniff_result.file.path, row->line)
        .with_suggested_option("--quote");
  }
  return std::nullopt;
}

/// A row of units or of names in another language: words, and no number, above columns of numbers.
std::optional<Message> check_second_header(SampleRows body, const SniffResult& sniff_result,
                                           const ReadOptions& options) {
  if (!sniff_result.has_header || sniff_result.columns.size() < 2 || body.size() < 3 ||
      body[0].text == sniff_result.file.header)
    return std::nullopt;
  const SampleRow& row = body[0];
  const SampleRows below = body.subspan(1);
  if (std::ranges::any_of(row.fields,
                          [](auto field) { return is_number(field) || classify_value(field) == ValueClass::Date; })) {
    return std::nullopt;
  }
  for (std::size_t column = 0; column < sniff_result.columns.size(); ++column) {
    const std::string_view field = row.get_field(column);
    const bool rule = field.size() >= 2 && field.find_first_not_of("-=:") == field.npos;
    if ((classify_value(field) != ValueClass::Word && !rule) || std::ranges::count(options.nulls, field) != 0) continue;
    if (std::ranges::any_of(field, is_digit)) continue;
    const auto is_word = [&](const SampleRow& other) {
      return other.get_field(column) == field ||
             (&other != &below.back() && classify_value(other.get_field(column)) == ValueClass::Word);
    };
    if (classify_column(below, column) == ValueClass::Word || std::ranges::any_of(below, is_word)) continue;
    return Message("this looks like a second header row, and is read as data; --where {} leaves it out",
                   make_exclusion_filter(sniff_result.columns, sniff_result.has_header, column, field))
        .with_location(sniff_result.file.path, row.line)
        .with_suggested_option("--where");
  }
  return std::nullopt;
}

/// Lines such as `StatsMerger,1234` that are as wide as the table are never skipped, even with a header below them.
std::optional<Message> check_later_header(SampleRows body, const SniffResult& sniff_result) {
  for (std::size_t i = 0; i + 1 < min_value(body.size(), kMaxPreambleRows); ++i) {
    const SampleRow& row = body[i];
    if (!follows_blank_line(body, i) ||
        row.non_empty_count < max_value<std::size_t>(sniff_result.file.column_count, 2) ||
        row.text == sniff_result.file.header)
      continue;
    if (std::ranges::any_of(row.fields, is_number) || infer_has_header(body.subspan(i)) != true) continue;
    return Message("this looks like a header below other lines, and is read as data; --skip {} starts the table here",
                   row.line - 1)
        .with_location(sniff_result.file.path, row.line)
        .with_suggested_option("--skip");
  }
  return std::nullopt;
}

}  // namespace

Message describe_delimiter_tie(const Dialect& chosen, const Dialect& runner_up, const SniffResult& sniff_result) {
  return Message("two delimiters fit equally, {} and {}, and the first is used; choose one with -d (--delimiter)",
                 get_delimiter_name(chosen), get_delimiter_name(runner_up))
      .with_location(sniff_result.file.path, sniff_result.first_line)
      .with_suggested_option("--delimiter");
}

Message describe_skipped_preamble(const SampleRow& first_title, const SniffResult& sniff_result) {
  Message message = describe_title(first_title.text, sniff_result.first_line, sniff_result.skip_count);
  // As a header, a narrower title would make every row too long.
  if (first_title.fields.size() >= sniff_result.file.column_count) message.pattern += "; --skip 0 skips nothing";
  return std::move(message).with_location(sniff_result.file.path, first_title.line);
}

Message describe_trailing_delimiter(const SampleRow& row, const SniffResult& sniff_result) {
  return Message(
             "the rows have more cells than the header, and the empty extra cells are dropped; give --ragged pad to "
             "confirm")
      .with_location(sniff_result.file.path, row.line)
      .with_suggested_option("--ragged");
}

Message describe_row_names(const SniffResult& sniff_result) {
  return Message("the header has one name fewer than the rows have cells, as R writes it; the first column is named c1")
      .with_location(sniff_result.file.path, sniff_result.first_line);
}

std::vector<Message> collect_sniff_warnings(SampleRows body, const Region& region, const SniffResult& sniff_result,
                                            const OpenContext& context) {
  std::vector<Message> warnings;
  const auto add = [&](std::optional<Message> warning) {
    if (warning) warnings.push_back(std::move(*warning));
  };
  if (!context.options.quote && !region.is_csv()) add(check_single_quoted_column(body, sniff_result));
  const bool is_start_known = context.options.skip || region.frame;
  const std::optional<Message> later_header = is_start_known ? std::nullopt : check_later_header(body, sniff_result);
  add(later_header);
  if (!context.hints.is_filtered && !later_header) add(check_second_header(body, sniff_result, context.options));
  return warnings;
}

}  // namespace tenon::io
