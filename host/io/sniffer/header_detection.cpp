#include "host/io/sniffer/header_detection.hpp"

#include <algorithm>
#include <set>

#include "host/io/column_names.hpp"

namespace tenon::io {
namespace {

/// `c3` may be the generated name of an unnamed column.
bool is_positional_name(const std::string& normalized) {
  return normalized.starts_with('c') && parse_column_position(normalized.substr(1));
}

bool has_only_numbers(const SampleRow& row) {
  return row.non_empty_count > 0 &&
         std::ranges::all_of(row.fields, [](auto field) { return field.empty() || is_number(field); });
}

/// Returns the number of columns in which rows of the modal field count have values.
std::size_t get_used_column_count(SampleRows rows) {
  const std::size_t column_count = get_modal_column_count(rows);
  std::size_t used = 1;
  for (const SampleRow& row : rows) {
    if (row.fields.size() == column_count) used = max_value(used, row.used_field_count);
  }
  return used;
}

/// With `by_words`, the field count does not distinguish preamble rows, so only a blank line ends the preamble.
std::optional<std::size_t> find_named_row(SampleRows rows, const ReferencedColumnNames& names, std::size_t column_count,
                                          bool by_words) {
  bool past_full_row = false;
  std::optional<std::size_t> best;
  std::size_t best_fit = 0;
  for (std::size_t i = 0; i < min_value(rows.size(), kMaxPreambleRows + 1); ++i) {
    // A title may equal a column name in another case, so the row with the best score is chosen.
    if (const std::size_t fit = names.score_row(rows[i]);
        fit > best_fit && (!past_full_row || follows_blank_line(rows, i))) {
      best = i;
      best_fit = fit;
    }
    past_full_row |= rows[i].non_empty_count >= column_count;
    if (has_only_numbers(rows[i]) || (past_full_row && (!by_words || best))) break;
  }
  return best;
}

bool may_be_title(const SampleRow& row, std::size_t column_count) {
  return (row.used_field_count < column_count || (row.non_empty_count == 1 && column_count > 2)) &&
         !has_only_numbers(row);
}

/// A line of prose or a comment, with no delimiter in it.
bool is_caption(const SampleRow& row) {
  return row.fields.size() == 1 &&
         (row.fields[0].starts_with('#') || row.fields[0].find(' ') != std::string_view::npos);
}

/// Short rows at the top may also be a short header or data. The less the next row resembles a header, the more
/// evidence is required.
bool is_preamble(SampleRows titles, SampleRows table, std::optional<bool> header_below, bool by_words) {
  if (follows_blank_line(table, 0) || std::ranges::all_of(titles, is_caption)) return true;
  if (header_below == false) return false;
  const auto is_lone = [](const SampleRow& row) { return row.non_empty_count == 1; };
  const auto is_unsplit = [](const SampleRow& row) { return row.fields.size() == 1; };
  if (header_below == true && !by_words) return true;
  return std::ranges::all_of(titles, is_unsplit) ||
         (std::ranges::all_of(titles, is_lone) && std::ranges::none_of(table, is_lone));
}

}  // namespace

ReferencedColumnNames::ReferencedColumnNames(const SniffHints& hints) {
  for (const auto* list : {&hints.keys, &hints.names, &hints.optional_names}) {
    for (const std::string& column : *list) {
      if (parse_column_position(column)) continue;
      exact_.push_back(column);
      std::string name = normalize_column_name(column);
      (list == &hints.optional_names || is_positional_name(name) ? optional_ : required_).push_back(std::move(name));
    }
  }
  std::ranges::sort(required_);
  std::ranges::sort(optional_);
  std::ranges::sort(exact_);
}

std::size_t ReferencedColumnNames::score_row(const SampleRow& row) const {
  const std::vector<std::string>& names = has_required_names() ? required_ : optional_;
  std::size_t fit = 0;
  for (std::size_t i = 0; !names.empty() && i < row.fields.size(); ++i) {
    if (!std::ranges::binary_search(names, normalize_column_name(row.fields[i]))) continue;
    fit += std::ranges::binary_search(exact_, row.fields[i], std::less<>{}) ? 2 : 1;
  }
  return fit;
}

bool follows_blank_line(SampleRows rows, std::size_t index) {
  return rows[index].is_after_blank && (index + 1 == rows.size() || !rows[index + 1].is_after_blank);
}

ValueClass classify_column(SampleRows rows, std::size_t column) {
  std::size_t numbers = 0;
  std::size_t dates = 0;
  std::size_t words = 0;
  for (const SampleRow& row : rows) {
    const ValueClass kind = classify_value(row.get_field(column));
    if (kind != ValueClass::Null) ++(kind == ValueClass::Word ? words : kind == ValueClass::Date ? dates : numbers);
    if (words * 3 > rows.size()) return ValueClass::Word;
  }
  // A total, a unit or a remark here and there does not make it a column of text.
  const std::size_t values = numbers + dates + words;
  if (numbers > 0 && numbers * 3 >= values * 2) return ValueClass::Number;
  return dates > 0 && dates * 3 >= values * 2 ? ValueClass::Date : ValueClass::Word;
}

std::optional<bool> infer_has_header(SampleRows rows) {
  const SampleRow& first = rows.front();
  bool header = false;
  bool data = false;
  for (std::size_t column = 0; column < first.fields.size(); ++column) {
    const ValueClass top = classify_value(first.fields[column]);
    if (top == ValueClass::Null || top == ValueClass::Year) continue;
    const ValueClass below = rows.size() == 1 ? top : classify_column(rows.subspan(1), column);
    if (below != ValueClass::Word) (top == below ? data : header) = true;
  }
  return header == data ? std::nullopt : std::optional(header);
}

bool lacks_row_name_column(SampleRows table, const Dialect& dialect) {
  if (table.size() < 3) return false;
  const SampleRow& header = table[0];
  const SampleRows body = table.subspan(1);
  const std::size_t column_count = header.fields.size() + 1;
  if (body[0].fields.size() != column_count || header.non_empty_count != header.fields.size()) return false;
  const auto is_quoted = [&](const SampleRow& row, std::uint32_t column) {
    return ScalarFieldReader(dialect, make_span(row.text)).get_field(column).is_quoted;
  };
  const bool has_quoted_names = is_quoted(header, 0) && is_quoted(header, static_cast<std::uint32_t>(column_count - 2));
  // A single name is more often a title.
  if (column_count == 2 ? !has_quoted_names || !is_quoted(body[0], 0)
                        : !has_quoted_names && to_string_view(dialect.get_delimiter()) != "\t") {
    return false;
  }
  std::set<std::string_view> row_names;
  const auto has_new_name = [&](const SampleRow& row) {
    return row.fields.size() == column_count && !row.fields[0].empty() && row_names.insert(row.fields[0]).second;
  };
  return std::ranges::all_of(body, has_new_name) && count_trailing_empty_fields(body, column_count - 1) == 0 &&
         infer_has_header(body) != true;
}

std::size_t count_trailing_empty_fields(SampleRows body, std::size_t column_count) {
  if (body.empty() || body[0].fields.size() <= column_count) return 0;
  const auto has_spare_cells = [&](const SampleRow& row) {
    return row.fields.size() == body[0].fields.size() && row.used_field_count <= column_count;
  };
  const SampleRows footer(std::ranges::find_if_not(body, has_spare_cells), body.end());
  const std::size_t row_count = body.size() - footer.size();
  // A footer has one full row at most, its totals. More would be rows that lack the spare fields.
  const auto is_full = [&](const SampleRow& row) { return row.non_empty_count >= body[0].non_empty_count; };
  const auto is_too_long = [&](const SampleRow& row) { return row.used_field_count > column_count; };
  const bool is_footer =
      row_count >= 2 && std::ranges::count_if(footer, is_full) <= 1 && std::ranges::none_of(footer, is_too_long);
  return footer.empty() || is_footer ? body[0].fields.size() - column_count : 0;
}

const SampleRow* find_table_in_preamble(SampleRows titles) {
  const auto is_comment = [](const SampleRow& row) {
    return row.text.starts_with("# ") || row.text.starts_with("##") ||
           (row.text.starts_with('#') && row.non_empty_count == 1);
  };
  for (const SampleRow& row : titles) {
    const auto is_as_wide = [&](const SampleRow& other) {
      return other.used_field_count == row.used_field_count && !is_comment(other);
    };
    if (!is_comment(row) && std::ranges::count_if(titles, is_as_wide) >= 3) return &row;
  }
  return nullptr;
}

std::size_t count_preamble_rows(SampleRows rows, const Dialect& dialect, const ReferencedColumnNames& names,
                                std::optional<bool> header) {
  const std::size_t column_count = get_used_column_count(rows);
  const bool by_words = dialect.delimiter_mode == DelimiterMode::Spaces;
  if (const auto named = find_named_row(rows, names, column_count, by_words)) return *named;
  std::size_t titles = 0;
  while (titles < rows.size() && may_be_title(rows[titles], column_count)) ++titles;
  if (titles == 0 || titles == rows.size() || titles > kMaxPreambleRows) return 0;
  // The row below an empty line is the table's first, even if it is short.
  for (std::size_t i = titles - 1; i > 0 && !follows_blank_line(rows, titles); --i) {
    if (follows_blank_line(rows, i) && infer_has_header(rows.subspan(titles)) == false) return i;
  }
  const SampleRows table = rows.subspan(titles);
  return is_preamble(rows.first(titles), table, header == false ? header : infer_has_header(table), by_words) ? titles
                                                                                                              : 0;
}

}  // namespace tenon::io
