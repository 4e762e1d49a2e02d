#include "host/io/sniffer/ambiguity.hpp"

#include <algorithm>
#include <array>
#include <charconv>

#include "host/io/column_names.hpp"
#include "host/io/sniffer/dialect_options.hpp"
#include "host/io/sniffer/header_detection.hpp"

namespace tenon::io {
namespace {

constexpr std::size_t kMaxCheckedColumns = 32;

/// `9` for each run of digits and `a` for each run of letters, so that `AB-12` gives `a-9`.
std::string get_shape(std::string_view field) {
  std::string shape;
  for (const char c : field) {
    const char symbol = is_digit(c) ? '9' : to_byte(to_ascii_lower(c)) - 'a' < 26U || to_byte(c) >= 0x80 ? 'a' : c;
    if (!shape.ends_with(symbol)) shape += symbol;
  }
  return shape;
}

/// Returns whether `field` is a placeholder or a malformed number, and so unlikely to be a numeric column's name.
bool is_failed_number(std::string_view field) {
  constexpr auto kWords = std::to_array<std::string_view>(
      {"unknown",   "tbd",  "tba", "tbc",  "pending",   "missing", "error", "err",  "inf",  "-inf", "infinity",
       "undefined", "n.d.", "n/d", "k.a.", "unbekannt", "inconnu", "无",    "未知", "暂无", "不明", "缺考"});
  const std::string shape = get_shape(field);
  const bool is_marked_number =
      shape.contains('9') && (!shape.contains('a') || shape.starts_with('9')) && !field.contains(' ');
  return classify_value(field) == ValueClass::Word &&
         (is_marked_number || std::ranges::contains(kWords, normalize_column_name(field)));
}

/// Returns whether the first row's field in `column` resembles the values below it.
bool resembles_values(SampleRows table, std::size_t column) {
  const std::string_view name = table[0].get_field(column);
  const SampleRows body = table.subspan(1);
  if (name.empty()) return false;
  if (classify_column(body, column) != ValueClass::Word)
    return classify_value(name) == ValueClass::Null || classify_value(name) == classify_column(body, column) ||
           (is_failed_number(name) && std::ranges::count_if(table[0].fields, is_failed_number) == 1);
  const std::string shape = get_shape(name);
  const auto has_shape = [&](const SampleRow& row) { return get_shape(row.get_field(column)) == shape; };
  const auto repeats = [&](const SampleRow& row) { return row.get_field(column) == name && row.text != table[0].text; };
  return std::ranges::any_of(body, repeats) ||
         (shape.find_first_of("9@") != shape.npos && std::ranges::all_of(body, has_shape));
}

/// Returns whether a row's last three fields are consecutive integers, as column numbers and months are.
bool ends_in_sequence(const SampleRow& row) {
  std::array<long, 3> numbers{};
  if (row.fields.size() < numbers.size()) return false;
  for (std::size_t i = 0; i < numbers.size(); ++i) {
    const std::string_view field = row.fields[row.fields.size() - 1 - i];
    if (field.empty() || std::from_chars(field.begin(), field.end(), numbers[i]).ptr != field.end()) return false;
  }
  return numbers[0] > numbers[1] && numbers[0] - 1 == numbers[1] && numbers[1] > numbers[2] &&
         numbers[1] - 1 == numbers[2];
}

bool splits_evenly(SampleRows table, const std::string& delimiter) {
  const Dialect dialect = make_dialect(delimiter, {});
  const std::uint32_t column_count = ScalarFieldReader(dialect, make_span(table[0].text)).get_field_count();
  return column_count > 1 && std::ranges::all_of(table, [&](const SampleRow& row) {
           return ScalarFieldReader(dialect, make_span(row.text)).get_field_count() == column_count;
         });
}

}  // namespace

std::optional<Message> check_first_row(SampleRows table, const SniffResult& sniff_result) {
  if (table.size() < 2) return std::nullopt;
  const std::string quoted_row = quote_value(table[0].text);
  if (!sniff_result.has_header) {
    if (!ends_in_sequence(table[0]) || std::ranges::any_of(table.subspan(1), ends_in_sequence)) return std::nullopt;
    return Message("{} could be a header or data, and is read as data; choose with --header yes or --no-header",
                   quoted_row)
        .with_location(sniff_result.file.path, table[0].line)
        .with_suggested_option("--header");
  }
  // Several words above numeric columns indicate a header, whatever its other fields are.
  std::size_t name_count = 0;
  std::size_t value_count = 0;
  for (std::size_t column = 0; column < min_value(table[0].fields.size(), kMaxCheckedColumns) && name_count <= 1;
       ++column) {
    const bool is_value = resembles_values(table, column);
    value_count += is_value ? 1 : 0;
    name_count += !is_value && classify_column(table.subspan(1), column) != ValueClass::Word ? 1 : 0;
  }
  if (value_count == 0 || name_count > 1) return std::nullopt;
  return Message("{} could be a header or data, and is read as a header; choose with --header yes or --no-header",
                 quoted_row)
      .with_location(sniff_result.file.path, table[0].line)
      .with_suggested_option("--no-header");
}

std::optional<std::string> find_even_delimiter(SampleRows table) {
  const auto is_one_value = [](const SampleRow& row) {
    const std::string shape = get_shape(row.text);
    return row.text.starts_with('"') || row.text.contains("://") || shape.contains("9:9:9") ||
           (shape.contains("9:9") && classify_value(row.text) == ValueClass::Date) ||
           (shape == "9:9" && row.text.size() <= 5 && row.text.end()[-3] == ':');
  };
  if (table.size() < 2 || std::ranges::all_of(table, is_one_value)) return std::nullopt;
  for (const char* delimiter : {"gaps", "#", "::", ":", "^", "~"}) {
    const auto starts_row = [&](const SampleRow& row) { return row.text.starts_with(delimiter); };
    if (splits_evenly(table, delimiter) && !std::ranges::all_of(table, starts_row)) return delimiter;
  }
  // Single spaces split any list of names evenly, so there they need a header above a column of numbers.
  const auto has_number = [](const SampleRow& row) {
    return is_number(row.text.substr(0, row.text.find(' '))) || is_number(row.text.substr(row.text.rfind(' ') + 1));
  };
  if (splits_evenly(table, "spaces") && std::ranges::all_of(table.subspan(1), has_number)) return "spaces";
  return std::nullopt;
}

Message suggest_delimiter(const std::string& delimiter, const SampleRow& first_row, const SniffResult& sniff_result) {
  return Message("the file is read as one column; --delimiter '{}' would split each sampled row into {} cells",
                 delimiter, ScalarFieldReader(make_dialect(delimiter, {}), make_span(first_row.text)).get_field_count())
      .with_location(sniff_result.file.path, sniff_result.first_line)
      .with_suggested_option("--delimiter");
}

std::optional<Message> check_split_words(SampleRows table, const SniffResult& sniff_result) {
  const auto has_only_words = [](const SampleRow& row) { return std::ranges::none_of(row.text, is_digit); };
  if (sniff_result.file.dialect.delimiter_mode != DelimiterMode::Spaces || !std::ranges::all_of(table, has_only_words))
    return std::nullopt;
  if (std::ranges::any_of(table, [](const SampleRow& row) { return row.text.contains('\t'); })) return std::nullopt;
  return Message(
             "the lines hold only words, and are split at spaces into {} columns; --delimiter tab reads each line as "
             "one cell, and --delimiter spaces confirms the split",
             sniff_result.file.column_count)
      .with_location(sniff_result.file.path, sniff_result.first_line)
      .with_suggested_option("--delimiter");
}

}  // namespace tenon::io
