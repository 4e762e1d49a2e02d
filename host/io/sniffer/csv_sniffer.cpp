#include "host/io/sniffer/csv_sniffer.hpp"

#include <algorithm>

#include "host/io/column_names.hpp"
#include "host/io/filesystem/posix.hpp"
#include "host/io/sniffer/ambiguity.hpp"
#include "host/io/sniffer/dialect_detection.hpp"
#include "host/io/sniffer/dialect_options.hpp"
#include "host/io/sniffer/footer_warnings.hpp"
#include "host/io/sniffer/option_suggestions.hpp"
#include "host/io/sniffer/sniff_warnings.hpp"
#include "kernels/core/scan/row_validation.hpp"

namespace tenon::io {
namespace {

std::vector<std::string> parse_column_names(const SampleRow& header, const Dialect& dialect, std::size_t column_count) {
  ScalarFieldReader fields(dialect, make_span(header.text));
  std::vector<std::string> names;
  for (std::uint32_t i = 0; i < column_count; ++i) {
    const std::string value = decode_field(dialect, fields.get_field(i));
    const std::string_view name = to_string_view(get_key_text({}, {make_span(value)}));
    names.push_back(name.empty() ? make_positional_name(i) : std::string(name));
  }
  return names;
}

/// The column that takes the remaining words, in a table of two that is split on spaces.
int find_remainder_column(SampleRows table, const Dialect& dialect, const SniffHints& hints, const std::string& path) {
  if (dialect.delimiter_mode != DelimiterMode::Spaces || table[0].fields.size() != 2) return Dialect::kNone;
  if (hints.keys.size() > 1 || lacks_row_name_column(table, dialect)) return Dialect::kNone;
  std::optional<int> key = find_numeric_side(table);
  if (!hints.keys.empty()) {
    const bool named = !parse_column_position(hints.keys[0]);
    const auto names = named ? parse_column_names(table[0], dialect, 2) : std::vector<std::string>(2);
    if (const auto column = find_column(names, named, hints.keys[0], path)) key = static_cast<int>(*column);
  }
  return key ? 1 - *key : Dialect::kNone;
}

void check_column_count(std::size_t column_count, const std::string& path, std::uint64_t line) {
  if (column_count > kMaxColumns)
    throw_error(Message("the row has more than 100,000 columns").with_location(path, line));
}

/// Parquet and JSON have a schema, so nothing is sniffed. Their names are never data, even with --no-header.
SniffResult read_schema_header(const Region& region, const OpenContext& context) {
  const TextSource& text = region.text;
  const SniffSample sample = read_sniff_sample(text, region.range, "", context);
  const RowExtent names = find_row_extent({}, make_span(sample.text), 0);
  const std::uint32_t column_count = ScalarFieldReader({}, names.row).get_field_count();
  check_column_count(column_count, text.path, 0);
  const auto unread = static_cast<std::uint32_t>(std::ranges::count(text.field_index_by_name, kUnreadField));
  SniffResult sniff_result{{text.path, text.source, {}, sample.offset + names.next_offset, 0, column_count - unread}};
  sniff_result.file.may_have_totals = text.converted_from != Format::Parquet;  // the label columns may be pruned
  sniff_result.has_header = context.options.header.value_or(true);
  sniff_result.columns =
      parse_column_names({sniff_result.has_header ? to_string_view(names.row) : ""}, {}, column_count);
  return sniff_result;
}

class CsvSniffer {
 public:
  CsvSniffer(const Region& region, const OpenContext& context)
      : region_(region),
        text_(region.text),
        context_(context),
        options_(context.options),
        sample_(read_sniff_sample(text_, region.range, region.get_comment(options_), context)) {
    sample_.declared_delimiter = region.declared_delimiter;
    if (options_.header != false) names_ = ReferencedColumnNames(context.hints);
    result_.file.path = text_.path;
    result_.file.source = text_.source;
    result_.warnings = text_.warnings;
  }

  std::optional<SniffResult> sniff() {
    const DialectMatch detected =
        region_.is_csv() ? DialectMatch{} : detect_dialect(sample_, text_.name, options_, names_);
    result_.file.dialect = detected.dialect;
    rows_ = split_rows(sample_, get_dialect());
    if (rows_.empty()) {
      require_blank();
      return std::nullopt;
    }
    require_utf8(sample_, rows_.back().next_offset, text_.path);
    if (!options_.skip && !region_.frame) find_preamble();
    refine_dialect();
    decide_header();
    restore_leading_spaces();
    detect_column_count();
    locate_data_rows();
    reject_key_below_header();
    reject_unsplit_header();
    if (detected.runner_up) add_warning(describe_delimiter_tie(get_dialect(), *detected.runner_up, result_));
    if (preamble_row_count_ > 0) add_warning(describe_skipped_preamble(rows_[0], result_));
    warn_of_ambiguity();
    for (Message& warning : collect_sniff_warnings(get_body_rows(), region_, result_, context_))
      add_warning(std::move(warning));
    for (Message& warning : collect_footer_warnings(get_body_rows(), sample_, region_, result_, context_))
      add_warning(std::move(warning));
    list_ragged_rows();
    return std::move(result_);
  }

 private:
  const Dialect& get_dialect() const { return result_.file.dialect; }
  SampleRows get_table_rows() const { return SampleRows(rows_).subspan(preamble_row_count_); }
  SampleRows get_body_rows() const { return get_table_rows().subspan(!result_.has_header ? 0 : has_rule_ ? 2 : 1); }

  void add_warning(std::optional<Message> message) {
    if (message) result_.warnings.push_back(std::move(*message));
  }

  /// Without a complete row, the text is blank or its first quote is never closed.
  void require_blank() const {
    std::uint64_t line = sample_.lines_before + 1;
    for (std::size_t position = 0; position < sample_.text.size();) {
      const RowExtent row = find_row_extent(get_dialect(), make_span(sample_.text), position);
      if (row.has_open_quote) throw_unclosed_quote(line, to_string_view(row.row));
      position = row.next_offset;
      line += row.line_count;
    }
    if (!sample_.is_complete)
      throw_error(
          Message("no complete row was found in the first {} of the file", format_byte_size(sample_.text.size()))
              .with_location(text_.path));
  }

  void find_preamble() {
    if (options_.header != false && lacks_row_name_column(rows_, get_dialect())) return;
    preamble_row_count_ = count_preamble_rows(rows_, get_dialect(), names_, options_.header);
    const SampleRows titles = SampleRows(rows_).first(preamble_row_count_);
    const SampleRow* first_row = find_table_in_preamble(titles);
    if (first_row == nullptr || names_.matches_row(get_table_rows()[0])) return;
    // A spreadsheet pads all rows to one width, so a table above a few wider notes can be read with them.
    const auto is_padded = [&](const SampleRow& row) { return row.fields.size() == rows_.back().fields.size(); };
    if (std::ranges::all_of(rows_, is_padded) && get_table_rows().size() < preamble_row_count_ &&
        infer_has_header(get_table_rows()) != true) {
      preamble_row_count_ = min_value<std::size_t>(count_preamble_rows(titles, get_dialect(), names_, options_.header),
                                                   first_row - rows_.data());
      if (find_table_in_preamble(titles.first(preamble_row_count_)) == nullptr) return;
    }
    throw_error(
        Message("lines {} to {} could be titles or a table, as the rows from line {} on are wider; --skip {} reads the "
                "table below them",
                first_row->line, titles.back().last_line, rows_[titles.size()].line, rows_[titles.size()].line - 1)
            .with_location(text_.path, first_row->line)
            .with_suggested_option("--skip"));
  }

  /// Sets the dialect properties that depend on the table's first row, once that row is known.
  void refine_dialect() {
    if (region_.is_csv()) return;
    Dialect refined = get_dialect();
    refined.space_follows = has_space_after_delimiters(refined, sample_.get_text_from(get_table_rows()[0].text));
    refined.wide_column = find_remainder_column(get_table_rows(), get_dialect(), context_.hints, text_.path);
    if (refined.space_follows != get_dialect().space_follows || refined.wide_column != Dialect::kNone)
      split_table(refined);
  }

  void split_table(const Dialect& refined) {
    const std::uint64_t first_line = get_table_rows()[0].line;
    const std::string_view text = sample_.get_text_from(get_table_rows()[0].text);
    result_.file.dialect = refined;
    resplit_rows(sample_, refined, preamble_row_count_, rows_);
    if (get_table_rows().empty()) throw_unclosed_quote(first_line, text);
  }

  [[noreturn]] void throw_unclosed_quote(std::uint64_t line, std::string_view rows) const {
    throw_error(describe_quote_error(QuoteError::NeverCloses, result_.file, rows).with_location(text_.path, line));
  }

  /// A rule under the first row that no frame accounts for, such as one unbroken line of dashes.
  bool has_rule_under_header() const {
    if (region_.frame || text_.converted_from || get_table_rows().size() < 2 || get_table_rows()[1].is_after_blank)
      return false;
    const std::optional<RuleLine> rule = parse_rule_line(get_table_rows()[1].text);
    if (!rule) return false;
    return underlines_names(get_table_rows()[1].fields, get_table_rows()[0].fields) ||
           (rule->separator == 0 && rule->longest_segment >= 4 && get_table_rows()[0].fields.size() > 1);
  }

  void decide_header() {
    std::optional<bool> header = options_.header;
    has_rule_ = header != false && has_rule_under_header();
    has_row_names_ = header != false && !region_.is_csv() && lacks_row_name_column(get_table_rows(), get_dialect());
    if (!header && (names_.has_required_names() || has_rule_ || has_row_names_)) header = true;
    if (!header && region_.frame) header = region_.frame->has_header;
    if (!header) {
      header = infer_has_header(get_table_rows());
      const bool is_named =
          (header != false || context_.hints.is_authoritative) && names_.matches_row(get_table_rows()[0]);
      if (is_named) header = true;
      is_header_guessed_ = !is_named;
    }
    result_.has_header = header.value_or(true);
    result_.is_header_assumed = !header;
  }

  /// With no header, one row is too little evidence that a space after the delimiter is no part of the field.
  void restore_leading_spaces() {
    if (result_.has_header || !get_dialect().space_follows) return;
    const std::string_view delimiter = to_string_view(get_dialect().get_delimiter());
    const auto is_spaced = [&](const SampleRow& row) {
      return row.fields.size() == 1 || has_space_after_delimiters(get_dialect(), row.text);
    };
    if ((delimiter == "," || delimiter == ";") && std::ranges::all_of(get_table_rows(), is_spaced)) return;
    Dialect refined = get_dialect();
    refined.space_follows = false;
    split_table(refined);
  }

  void warn_of_ambiguity() {
    if (has_row_names_) add_warning(describe_row_names(result_));
    if (is_header_guessed_) add_warning(check_first_row(get_table_rows(), result_));
    if (!is_delimiter_guessed() || names_.matches_row(get_table_rows()[0])) return;
    if (result_.file.column_count > 1) return add_warning(check_split_words(get_table_rows(), result_));
    if (const auto delimiter = find_even_delimiter(get_table_rows()))
      add_warning(suggest_delimiter(*delimiter, get_table_rows()[0], result_));
  }

  bool is_delimiter_guessed() const {
    return !options_.delimiter && sample_.declared_delimiter.empty() && !region_.is_csv();
  }

  void list_ragged_rows() {
    const TableFile& file = result_.file;
    result_.last_sampled_line = rows_.back().last_line;
    for (const SampleRow& row : get_body_rows()) {
      if (row.fields.size() < file.column_count || row.fields.size() > file.column_count + file.trailing_field_count ||
          row.used_field_count > file.column_count)
        result_.ragged_lines.push_back(row.line);
    }
  }

  void detect_column_count() {
    const SampleRow& first = get_table_rows()[0];
    std::size_t column_count = first.fields.size();
    const SampleRows rows = get_body_rows().first(min_value(get_body_rows().size(), kSampleRowCount));
    if (!result_.has_header) {
      column_count = get_headerless_column_count(rows);
    } else if (has_row_names_) {
      ++column_count;
    } else if (first.used_field_count < column_count && !has_values_in(column_count)) {
      std::size_t used = max_value<std::size_t>(first.used_field_count, 1);
      for (const SampleRow& row : rows) used = max_value(used, min_value(row.used_field_count, column_count));
      result_.file.trailing_field_count = column_count - used;
      column_count = used;
    } else if (const std::size_t spare_count = count_trailing_empty_fields(rows, column_count); spare_count > 0) {
      result_.file.trailing_field_count = static_cast<std::uint32_t>(spare_count);
      if (!options_.ragged) add_warning(describe_trailing_delimiter(rows[0], result_));
    }
    check_column_count(column_count, text_.path, first.line);
    result_.file.column_count = static_cast<std::uint32_t>(column_count);
  }

  /// A sheet is only as wide as its values, so its last column has one further down, unless that is in a title.
  bool has_values_in(std::size_t column_count) const {
    const auto reaches = [&](const SampleRow& row) { return row.used_field_count == column_count; };
    return text_.converted_from && options_.skip.value_or(0) == 0 &&
           std::ranges::none_of(SampleRows(rows_).first(preamble_row_count_), reaches);
  }

  /// Returns the modal field count if most rows have it, else that of the first row.
  static std::size_t get_headerless_column_count(SampleRows rows) {
    const std::size_t usual = get_modal_column_count(rows);
    const auto count = std::ranges::count_if(rows, [&](const SampleRow& row) { return row.fields.size() == usual; });
    return static_cast<std::size_t>(count) * 2 > rows.size() ? usual : rows[0].fields.size();
  }

  /// The kernels apply this check to every row except the header.
  void reject_multiline_header_quote(const SampleRow& header) const {
    ScalarFieldReader fields(get_dialect(), make_span(header.text));
    bool open = false;
    for (std::uint32_t i = 0; i < fields.get_field_count(); ++i) {
      if (validate_field_quotes(get_dialect(), fields.get_raw_field(i), open) !=
          to_issue_mask(kTextAfterMultilineQuote))
        continue;
      throw_error(describe_quote_error(QuoteError::TextAfterLongQuote, {.dialect = get_dialect()}, header.text)
                      .with_location(text_.path, header.line));
    }
  }

  void locate_data_rows() {
    const SampleRow& first = get_table_rows()[0];
    TableFile& file = result_.file;
    result_.first_line = first.line;
    result_.skip_count = preamble_row_count_ > 0 ? first.line - 1 : region_.skip_count;
    const SampleRow& last_header_row = get_table_rows()[has_rule_ ? 1 : 0];
    if (result_.has_header) {
      reject_multiline_header_quote(first);
      file.header = first.text;
      file.data_begin = sample_.offset + last_header_row.next_offset;
      file.lines_before = last_header_row.last_line;
    } else {
      file.data_begin = sample_.offset + (first.text.data() - sample_.text.data());
      file.lines_before = first.line - 1;
    }
    file.lines_above = region_.lines_above;
    file.lines_above +=
        {.title = first.line - 1 - sample_.lines_before - first.blank_lines_before - first.comment_lines_before,
         .comment = last_header_row.comment_lines_before,
         .rule = has_rule_ ? 1U : 0U,
         .blank = first.blank_lines_before};
    result_.columns = parse_column_names({file.header}, get_dialect(), file.column_count - (has_row_names_ ? 1 : 0));
    if (has_row_names_) result_.columns.insert(result_.columns.begin(), make_positional_name(0));
  }

  /// The binder's error would only list the columns, which does not help if the real header is a few lines down.
  void reject_key_below_header() const {
    const std::vector<std::string>& keys = context_.hints.keys;
    if (!names_.has_required_names() || keys.empty() || parse_column_position(keys[0]) ||
        find_column(result_.columns, true, keys[0], text_.path))
      return;
    const ReferencedColumnNames key({.keys = {keys[0]}});
    for (const SampleRow& row : get_body_rows().first(min_value(get_body_rows().size(), kMaxPreambleRows))) {
      if (!key.matches_row(row)) continue;
      throw_usage_error(Message("there is no column {}; its columns are {}. If line {} is the header, give --skip {}",
                                quote_value(keys[0]), format_name_list(result_.columns), row.line, row.line - 1)
                            .with_location(text_.path)
                            .with_suggested_option("--skip"));
    }
  }

  /// Likewise if the name is inside the single column that an undetected delimiter would split.
  void reject_unsplit_header() const {
    if (!names_.has_required_names() || result_.file.column_count > 1 || !is_delimiter_guessed() ||
        names_.matches_row(get_table_rows()[0]))
      return;
    const std::optional<std::string> delimiter = find_even_delimiter(get_table_rows());
    if (delimiter && names_.matches_row(split_row(make_dialect(*delimiter, {}), make_span(get_table_rows()[0].text))))
      throw_usage_error(suggest_delimiter(*delimiter, get_table_rows()[0], result_));
  }

  const Region& region_;
  const TextSource& text_;
  const OpenContext& context_;
  const ReadOptions& options_;
  SniffSample sample_;
  ReferencedColumnNames names_;
  std::vector<SampleRow> rows_;
  std::size_t preamble_row_count_ = 0;
  bool has_rule_ = false;           // the row under the header is a rule line
  bool has_row_names_ = false;      // the header has no name for the first column
  bool is_header_guessed_ = false;  // only the content decided whether there is a header
  SniffResult result_;
};

}  // namespace

std::optional<SniffResult> sniff_csv(const Region& region, const OpenContext& context) {
  if (region.has_schema()) return read_schema_header(region, context);
  return CsvSniffer(region, context).sniff();
}

}  // namespace tenon::io
