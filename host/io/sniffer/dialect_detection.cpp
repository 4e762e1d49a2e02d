#include "host/io/sniffer/dialect_detection.hpp"

#include <algorithm>
#include <tuple>

#include "host/io/filesystem/posix.hpp"
#include "host/io/sniffer/dialect_options.hpp"

namespace tenon::io {
namespace {

/// Statistics of how one candidate delimiter splits the sample.
struct DialectScore {
  Dialect dialect;
  std::size_t row_count = 0;
  std::size_t column_count = 1;
  std::size_t split_row_count = 0;        // with several fields
  std::size_t preamble_row_count = 0;     // the rows before the first of those
  std::size_t consistent_row_count = 0;   // with the modal field count
  std::size_t well_quoted_row_count = 0;  // consistent, and without stray quotes
  bool has_remainder_column =
      false;  // split on spaces with a two-field first row, so one column may take the remaining words
  bool has_numeric_side = false;     // a number starts every row, or ends it
  bool has_referenced_name = false;  // a field equals a name that the job references

  bool has_delimiter(std::string_view delimiter) const { return to_string_view(dialect.get_delimiter()) == delimiter; }
  bool splits_on_whitespace() const { return dialect.delimiter_mode != DelimiterMode::Delimiter; }
  bool is_consistent() const { return consistent_row_count == row_count; }
  bool covers_all_rows() const { return is_consistent() || (has_remainder_column && split_row_count == row_count); }
  double get_score() const {
    return static_cast<double>(consistent_row_count + well_quoted_row_count) / static_cast<double>(row_count);
  }

  bool is_plausible() const {
    const std::size_t table_rows = row_count - preamble_row_count;
    if (split_row_count == 0 || preamble_row_count > kMaxPreambleRows ||
        (preamble_row_count > 0 && split_row_count < 2 && !has_referenced_name))
      return false;
    if (!splits_on_whitespace()) return preamble_row_count == 0 || split_row_count * 2 > table_rows;
    if (preamble_row_count > 0 && !has_numeric_side && !has_referenced_name) return false;
    return split_row_count * 3 >= table_rows * 2 &&
           (consistent_row_count * 2 > table_rows || has_remainder_column || has_numeric_side || has_referenced_name);
  }
};

DialectScore score_dialect(Dialect dialect, const SniffSample& sample, const ReferencedColumnNames& names) {
  const auto is_split = [](const SampleRow& row) { return row.fields.size() > 1; };
  std::vector<SampleRow> rows = split_rows(sample, dialect);
  auto first = std::ranges::find_if(rows, is_split);
  dialect.space_follows =
      has_space_after_delimiters(dialect, first == rows.end() ? sample.text : sample.get_text_from(first->text));
  if (dialect.space_follows) {
    rows = split_rows(sample, dialect);
    first = std::ranges::find_if(rows, is_split);
  }
  if (first == rows.end()) return {dialect, rows.size()};
  DialectScore fit{dialect, rows.size(), get_modal_column_count(rows)};
  fit.preamble_row_count = first - rows.begin();
  const bool has_row_names = lacks_row_name_column(SampleRows(rows).subspan(fit.preamble_row_count), dialect);
  fit.has_remainder_column =
      dialect.delimiter_mode == DelimiterMode::Spaces && first->fields.size() == 2 && !has_row_names;
  fit.has_numeric_side = find_numeric_side(SampleRows(rows).subspan(fit.preamble_row_count)).has_value();
  for (const SampleRow& row : rows) {
    if (!is_split(row)) continue;
    const bool is_short_header = &row == &*first && row.fields.size() < fit.column_count &&
                                 (rows.back().used_field_count <= row.fields.size() || has_row_names);
    const bool fits = row.fields.size() == fit.column_count || is_short_header;
    fit.has_referenced_name =
        fit.has_referenced_name || (fit.split_row_count <= kMaxPreambleRows && names.matches_row(row));
    ++fit.split_row_count;
    fit.consistent_row_count += fits ? 1 : 0;
    fit.well_quoted_row_count += fits && !row.has_stray_quote ? 1 : 0;
  }
  return fit;
}

bool has_higher_rank(const DialectScore& a, const DialectScore& b) {
  const auto rank = [](const DialectScore& fit) {
    return std::tuple(fit.has_referenced_name, fit.get_score(), fit.column_count, !fit.has_delimiter(","));
  };
  return rank(a) > rank(b);
}

/// Spaces occur in any text, so they need more evidence than a better score to win over punctuation.
bool prefers_whitespace(const DialectScore& white, const DialectScore& punctuation) {
  if (punctuation.is_consistent())
    return white.has_referenced_name && !punctuation.has_referenced_name && white.is_consistent();
  if (white.has_referenced_name != punctuation.has_referenced_name) return white.has_referenced_name;
  if (!white.covers_all_rows()) return false;
  if (punctuation.split_row_count * 2 <= punctuation.row_count &&
      punctuation.split_row_count + punctuation.preamble_row_count < punctuation.row_count) {
    return true;
  }
  if (punctuation.has_delimiter("\t"))
    return white.dialect.delimiter_mode == DelimiterMode::SpaceRuns && white.well_quoted_row_count == white.row_count;
  return punctuation.preamble_row_count > 0 && white.has_numeric_side && !punctuation.has_numeric_side;
}

bool is_tie(const DialectScore& chosen, const DialectScore& other) {
  if (&chosen == &other || chosen.has_referenced_name != other.has_referenced_name) return false;
  if (!other.splits_on_whitespace()) return !chosen.splits_on_whitespace() && chosen.get_score() == other.get_score();
  if (!chosen.is_consistent() || other.well_quoted_row_count != other.row_count) return false;
  // A tab, or the space after a comma, is white space too, but is no second delimiter.
  return chosen.splits_on_whitespace() ? chosen.column_count != other.column_count
                                       : !chosen.has_delimiter("\t") && !chosen.dialect.space_follows;
}

const DialectScore* find_best_candidate(const std::vector<DialectScore>& fits, bool white_space) {
  const DialectScore* best = nullptr;
  for (const DialectScore& fit : fits) {
    if (fit.splits_on_whitespace() == white_space && (best == nullptr || has_higher_rank(fit, *best))) best = &fit;
  }
  return best;
}

bool is_hadoop_part(const std::string& path) {
  const std::string_view name = get_file_name(path);
  return name.starts_with("part-") && name.find(".csv") == name.npos && name.find(".tsv") == name.npos;
}

Dialect make_file_dialect(const std::string& path, const std::string& delimiter, const ReadOptions& options) {
  Dialect dialect = make_dialect(delimiter, options);
  if (!options.quote && to_string_view(dialect.get_delimiter()) == "\t" && is_hadoop_part(path))
    dialect.quote = Dialect::kNone;
  return dialect;
}

/// `gaps` precedes `spaces` and so wins a tie, unless the text has quotes, which `gaps` does not interpret.
std::vector<std::string> list_candidate_delimiters(const SniffSample& sample, const std::string& extension,
                                                   const ReadOptions& options) {
  std::vector<std::string> delimiters;
  for (const std::string delimiter : {",", "\t", ";", "|", "\x01"}) {
    const bool is_reserved = options.quote == delimiter || options.escape == delimiter;
    if (!is_reserved && sample.text.find(delimiter[0]) != std::string::npos) delimiters.push_back(delimiter);
  }
  if (extension == ".csv" || extension == ".tsv") return delimiters;
  const bool quotes = sample.text.find('"') != std::string::npos;
  delimiters.insert(delimiters.end(), {quotes ? "spaces" : "gaps", quotes ? "gaps" : "spaces"});
  return delimiters;
}

/// Outside a .csv file, a comma in a list of names is part of the name.
Dialect make_single_column_dialect(const SniffSample& sample, const std::string& extension,
                                   const ReadOptions& options) {
  const bool commas = extension != ".csv" && sample.text.find(',') != std::string::npos;
  const bool tabs = sample.text.find('\t') != std::string::npos;
  const bool is_comma_reserved = options.quote == "," || options.escape == ",";
  return make_dialect(extension == ".tsv" || (commas && !tabs) || is_comma_reserved ? "tab" : ",", options);
}

}  // namespace

std::optional<int> find_numeric_side(SampleRows rows) {
  if (rows.size() < 2) return std::nullopt;
  const SampleRows body = rows.subspan(1);
  if (std::ranges::all_of(body, [](const SampleRow& row) { return is_number(row.fields.front()); })) return 0;
  if (std::ranges::all_of(body, [](const SampleRow& row) { return is_number(row.fields.back()); })) return 1;
  return std::nullopt;
}

DialectMatch detect_dialect(const SniffSample& sample, const std::string& path, const ReadOptions& options,
                            const ReferencedColumnNames& names) {
  const std::string given = options.delimiter.value_or(sample.declared_delimiter);
  if (options.delimiter || !given.empty()) {
    Dialect dialect = make_file_dialect(path, given, options);
    dialect.space_follows = has_space_after_delimiters(dialect, sample.text);
    return {dialect};
  }

  const std::string extension = get_format_extension(path);
  std::vector<DialectScore> fits;
  for (const std::string& delimiter : list_candidate_delimiters(sample, extension, options)) {
    const DialectScore fit = score_dialect(make_file_dialect(path, delimiter, options), sample, names);
    if (fit.has_delimiter("\t") && fit.is_consistent() && fit.is_plausible() && extension == ".tsv")
      return {fit.dialect};
    if (fit.is_plausible()) fits.push_back(fit);
  }
  const DialectScore* chosen = find_best_candidate(fits, false);
  const DialectScore* white = find_best_candidate(fits, true);
  if (white != nullptr && (chosen == nullptr || prefers_whitespace(*white, *chosen))) chosen = white;

  if (chosen == nullptr || !chosen->has_referenced_name) {
    const Dialect single_column = make_single_column_dialect(sample, extension, options);
    const std::vector<SampleRow> top = split_rows(sample, single_column, 1);
    if (chosen == nullptr || (!top.empty() && top[0].fields.size() == 1 && names.matches_row(top[0])))
      return {single_column};
  }
  const auto runner_up = std::ranges::find_if(fits, [&](const DialectScore& other) { return is_tie(*chosen, other); });
  return {chosen->dialect, runner_up == fits.end() ? std::nullopt : std::optional(runner_up->dialect)};
}

}  // namespace tenon::io
