#include "host/io/sniffer/option_suggestions.hpp"

#include <algorithm>

#include "host/io/sniffer/csv_sniffer.hpp"
#include "host/io/sniffer/sniff_sample.hpp"
#include "host/io/sniffer/total_label.hpp"
#include "kernels/core/scan/row_validation.hpp"

namespace tenon::io {
namespace {

constexpr std::uint64_t kTrialBytes = 8 << 10;

/// Error counts of sampled rows under one dialect.
struct RowFit {
  std::uint64_t row_count = 0;
  std::uint64_t ragged_count = 0;
  std::uint64_t bad_quote_count = 0;  // rows with text after a closing quote, or a quote that never closes

  std::uint64_t get_error_count() const { return ragged_count + bad_quote_count; }
};

/// Reads whole rows of `file` in `dialect`.
RowFit measure_fit(const TableFile& file, const Dialect& dialect, std::string_view rows) {
  const ScanSpec plan{.dialect = dialect,
                      .column_count = file.column_count,
                      .max_row_bytes = ~std::uint32_t{0},
                      .trailing_field_count = file.trailing_field_count};
  RowFit fit;
  for (std::size_t offset = 0; offset < rows.size();) {
    const RowExtent row = find_row_extent(dialect, make_span(rows), offset);
    offset = row.next_offset;
    ScalarFieldReader fields(dialect, row.row);
    const RowIssueMask verdict = validate_row_structure(plan, row.row, fields, true, true);
    fit.row_count += verdict == to_issue_mask(kBlank) ? 0 : 1;
    fit.ragged_count += (verdict & (to_issue_mask(kPadded) | to_issue_mask(kWrongFieldCount))) != 0 ? 1 : 0;
    fit.bad_quote_count +=
        (verdict & (to_issue_mask(kTextAfterQuote) | to_issue_mask(kTextAfterMultilineQuote))) != 0 ? 1 : 0;
  }
  return fit;
}

Dialect with_backslash_escape(Dialect dialect) {
  dialect.escape = '\\';
  return dialect;
}

Dialect without_quote(Dialect dialect) {
  dialect.quote = Dialect::kNone;
  return dialect;
}

/// An invalid row may extend to the end of the file, or end inside what another dialect parses as a row. So only rows
/// that start in the first kTrialBytes are tried, and an unterminated one only if it is the first.
bool can_parse_invalid_rows(const TableFile& file, const Dialect& dialect, std::string_view rows) {
  std::size_t size = 0;
  while (size < min_value<std::size_t>(rows.size(), kTrialBytes)) {
    const RowExtent row = find_row_extent(dialect, make_span(rows), size);
    if (row.has_open_quote && size > 0) break;
    size = row.next_offset;
  }
  const RowFit fit = measure_fit(file, dialect, rows.substr(0, size));
  // The sniffer has not determined the column count yet.
  return file.column_count == 0 ? fit.bad_quote_count == 0 : fit.get_error_count() == 0;
}

struct Candidate {
  std::string option_text;
  ReadOptions options;
};

std::vector<Candidate> list_candidates(const TextSource& text, const SniffResult& sniff_result,
                                       const OpenContext& context) {
  std::vector<Candidate> candidates;
  const auto add = [&](std::string option_text) -> ReadOptions& {
    return candidates.emplace_back(std::move(option_text), context.options).options;
  };
  const ReadOptions& given = context.options;
  const std::string start = read_text(*text.source, 0, 2 * kTrialBytes);
  if (!given.escape && start.contains('\\')) add("--escape '\\'").escape = "\\";
  if (!given.quote && start.contains('\'')) add("--quote \"'\"").quote = "'";
  if (!given.quote && start.contains('"')) add("--quote none").quote = "none";
  for (const std::string prefix : {"#", "//"}) {
    if (!given.comment && start.contains('\n' + prefix)) add("--comment '" + prefix + "'").comment = prefix;
  }
  // Of the rows above the first ragged one and those from there on, only the smaller part may be skipped.
  const std::uint64_t first_line = sniff_result.ragged_lines.front();
  const std::uint64_t line_count = split_lines(start).size();
  const std::uint64_t footer_count = line_count + 1 - min_value(first_line, line_count + 1);
  const bool is_at_end =
      start.size() == text.source->size() && sniff_result.ragged_lines.back() == sniff_result.last_sampled_line;
  if (first_line - sniff_result.first_line < sniff_result.ragged_lines.size()) {
    add("--skip " + std::to_string(first_line - 1)).skip = first_line - 1;
  } else if (is_at_end) {
    add("--skip-footer " + std::to_string(footer_count)).skip_footer = footer_count;
  }
  return candidates;
}

}  // namespace

std::string suggest_column_count_option(const TextSource& text, const SniffResult& sniff_result,
                                        const OpenContext& context) {
  for (Candidate& candidate : list_candidates(text, sniff_result, context)) {
    OpenContext trial = context;
    trial.options = std::move(candidate.options);
    trial.read_scope = ReadScope::Preview;
    try {
      const std::optional<SniffResult> found = sniff_csv(find_region(text, trial), trial);
      if (!found || !found->ragged_lines.empty() || (sniff_result.has_header && !found->has_header)) continue;
      // A quote that never closes ends the sample early.
      const bool skips_lines =
          trial.options.comment != context.options.comment || trial.options.skip_footer != context.options.skip_footer;
      const bool reaches_error = skips_lines || found->last_sampled_line >= sniff_result.ragged_lines.back();
      if (reaches_error && found->file.column_count >= min_value<std::uint32_t>(sniff_result.file.column_count, 2))
        return candidate.option_text;
    } catch (const Error& error) {
      // An error in the text has a line number; a system error does not.
      if (error.status() != Status::Usage && error.message().line == 0) throw;
    }
  }
  return "";
}

void evaluate_option_suggestions(Table& table) {
  RowFit total;
  bool escape_works = true;
  bool no_quote_works = true;
  for (const TextSample& sample : sample_text(table, kTrialBytes, 8)) {
    const TableFile& file = table.files[sample.file];
    const RowFit fit = measure_fit(file, file.dialect, sample.text);
    total.row_count += fit.row_count;
    total.ragged_count += fit.ragged_count;
    if (sample.text.contains('\\')) {
      // A later sample range may start inside a quoted field, so there the escape only has to add no errors.
      const std::uint64_t allowed_count = sample.offset == file.data_begin ? 0 : fit.get_error_count();
      escape_works &=
          measure_fit(file, with_backslash_escape(file.dialect), sample.text).get_error_count() <= allowed_count;
    }
    if (sample.text.contains(static_cast<char>(file.dialect.quote)))
      no_quote_works &= measure_fit(file, without_quote(file.dialect), sample.text).get_error_count() == 0;
  }
  for (TableFile& file : table.files) {
    file.suggestions.skip_ragged_works = total.ragged_count * 2 <= total.row_count;
    file.suggestions.escape_works = escape_works;
    file.suggestions.no_quote_works = no_quote_works;
  }
}

bool can_parse_with_escape(const TableFile& file, std::string_view rows) {
  const Dialect& dialect = file.dialect;
  return file.suggestions.escape_works && dialect.escape == Dialect::kNone && dialect.quote != Dialect::kNone &&
         rows.contains(std::string{'\\', static_cast<char>(dialect.quote)}) &&
         can_parse_invalid_rows(file, with_backslash_escape(dialect), rows);
}

bool can_parse_without_quotes(const TableFile& file, std::string_view rows) {
  return file.suggestions.no_quote_works && can_parse_invalid_rows(file, without_quote(file.dialect), rows);
}

std::string make_exclusion_filter(const std::vector<std::string>& columns, bool has_header, std::size_t column,
                                  std::string_view field) {
  // A name that holds an operator would need quotes of its own, and one that two columns have is ambiguous.
  const std::string& name = columns[column];
  const bool is_usable =
      has_header && name.find_first_of(",=:!<>\"") == std::string::npos && std::ranges::count(columns, name) == 1;
  return '"' + (is_usable ? name : std::to_string(column + 1)) + "!=" + truncate_utf8(field, kMaxTotalLabelBytes) + '"';
}

Message suggest_escape() {
  return Message(
             "a backslash before a quote is read as text, which breaks the row's quoting; --escape '\\' reads it as an "
             "escape, as Spark writes it")
      .with_suggested_option("--escape");
}

Message describe_quote_error(QuoteError quote_error, const TableFile& file, std::string_view rows) {
  if (can_parse_with_escape(file, rows)) return suggest_escape();
  Message message(
      quote_error == QuoteError::NeverCloses ? "a quote opens here and never closes"
      : quote_error == QuoteError::ExceedsRowLimit
          ? "a quote opens here and does not close within the row limit (64 MiB, or a sixteenth of --memory-limit)"
          : "a quote opens here and closes on a later line, with text after it");
  if (!can_parse_without_quotes(file, rows)) return message;
  message.pattern += "; if quotes are ordinary text in this file, use --quote none";
  return std::move(message).with_suggested_option("--quote");
}

}  // namespace tenon::io
