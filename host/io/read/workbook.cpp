// The rules for reading a sheet that depend on the job: merged and uncalculated cells in an aggregated column, and a
// column that is on another sheet. The converter does not know where the header is, so they are applied to its first
// output.
#include <algorithm>

#include "host/io/column_names.hpp"

#include "host/io/read/format_conversion.hpp"
#include "host/io/sniffer/csv_sniffer.hpp"

namespace tenon::io {
namespace {

constexpr std::size_t kMaxSearchedSheets = 64;
constexpr std::uint64_t kSearchedHeadBytes = 64 << 10;

std::optional<SniffResult> sniff_sheet(const TextSource& text, const OpenContext& context) {
  return sniff_csv(find_region(text, context), context);
}

std::optional<std::uint32_t> find_sheet_column(const SniffResult& sniff_result, const std::string& column) {
  return find_column(sniff_result.columns, sniff_result.has_header, column, sniff_result.file.path);
}

/// A column that the job needs from this input, and the sheet lacks.
std::optional<std::string> find_missing_column(const SniffResult& sniff_result, const SniffHints& hints) {
  const auto is_missing = [&](const std::string& column) {
    return !is_position(column) && !column.ends_with(".*") && !find_sheet_column(sniff_result, column);
  };
  for (const std::vector<std::string>* columns : {&hints.keys, &hints.names}) {
    if (const auto missing = std::ranges::find_if(*columns, is_missing); missing != columns->end()) return *missing;
  }
  // Some of these may be names that the job itself gives, but not all.
  if (hints.is_authoritative && !hints.optional_names.empty() && std::ranges::all_of(hints.optional_names, is_missing))
    return hints.optional_names[0];
  return std::nullopt;
}

bool has_column(TextSource workbook, const std::string& sheet, const std::string& column, OpenContext context) {
  context.options.sheet = sheet;
  context.hints = {.names = {column}};
  try {
    convert_to_csv(Format::Xlsx, {&workbook}, context, kSearchedHeadBytes);
    const std::optional<SniffResult> sniff_result = sniff_sheet(workbook, context);
    return sniff_result && find_sheet_column(*sniff_result, column);
  } catch (const Error& error) {
    if (error.status() == Status::Interrupted) throw;
    return false;  // an unreadable sheet is not suggested
  }
}

void reject_column_on_other_sheet(const TextSource& workbook, const TextSource& text, const SheetNotes& notes,
                                  const OpenContext& context) {
  const std::optional<SniffResult> sniff_result = sniff_sheet(text, context);
  const std::optional<std::string> column =
      sniff_result ? find_missing_column(*sniff_result, context.hints) : std::nullopt;
  for (std::size_t i = 0; column && i < min_value(notes.other_sheets.size(), kMaxSearchedSheets); ++i) {
    if (!has_column(workbook, notes.other_sheets[i], *column, context)) continue;
    throw_usage_error(
        Message("there is no column {} on the sheet that was read, but there is on another; give --sheet {}",
                quote_value(*column), quote_value(notes.other_sheets[i]))
            .with_location(text.path)
            .with_suggested_option("--sheet"));
  }
}

/// The aggregated cells that have merged ranges. Throws if an aggregated cell is an uncalculated formula.
UnfilledCells check_aggregated_columns(const TextSource& text, const OpenContext& context,
                                       std::vector<Message>& key_warnings) {
  const std::optional<SniffResult> sniff_result = sniff_sheet(text, context);
  if (!sniff_result) return {};
  UnfilledCells unfilled{{}, sniff_result->file.data_begin};
  for (const std::string& column : context.hints.aggregated_columns) {
    const std::optional<std::uint32_t> cell = find_sheet_column(*sniff_result, column);
    const auto note =
        cell ? std::ranges::find(text.sheet_columns, *cell, &SheetColumnNote::cell) : text.sheet_columns.end();
    if (note == text.sheet_columns.end()) continue;
    for (const SheetColumnNote::Position& formula : {note->first_uncalculated, note->last_uncalculated}) {
      if (formula.row == 0 || formula.offset < unfilled.from_offset) continue;
      throw_error(
          Message("column {} has a formula that was saved without its value, so it cannot be aggregated; open the "
                  "workbook in a "
                  "spreadsheet and save it",
                  quote_value(column))
              .with_location(text.path, formula.row));
    }
    // A key needs its value in every row.
    const auto is_this_cell = [&](const std::string& key) { return find_sheet_column(*sniff_result, key) == cell; };
    if (note->merge_count == 0) continue;
    if (std::ranges::any_of(context.hints.keys, is_this_cell)) {
      key_warnings.push_back(
          Message("column {} is a key, so its merged cells are aggregated once for each of their rows",
                  quote_value(column))
              .with_location(text.path));
      continue;
    }
    if (context.get_remote() != nullptr) {
      throw_usage_error(
          Message("column {} has merged cells, and cannot be aggregated on a cluster; run the job on one machine",
                  quote_value(column))
              .with_location(text.path));
    }
    unfilled.cells.push_back(note->cell);
  }
  return unfilled;
}

std::string describe_hidden(std::uint64_t count, std::string_view noun) {
  return count == 0 ? "" : ", " + std::to_string(count).append(" hidden ").append(noun).append(count == 1 ? "" : "s");
}

}  // namespace

void convert_workbooks(const std::vector<TextSource*>& texts, const OpenContext& context, std::uint64_t head_bytes) {
  // A cluster's tasks do not know which columns are aggregated, so its driver checks the whole sheet.
  if (context.get_remote() != nullptr && !context.hints.aggregated_columns.empty()) head_bytes = kCountSaturated;
  std::vector<TextSource> workbooks(texts.size());
  std::ranges::transform(texts, workbooks.begin(), [](const TextSource* text) { return *text; });
  const std::vector<SheetNotes> notes = convert_to_csv(Format::Xlsx, texts, context, head_bytes);
  // A preview shows the sheet whatever the job's columns are.
  const bool is_preview = context.read_scope == ReadScope::Preview && context.get_remote() == nullptr;
  if (!is_preview && !notes[0].other_sheets.empty())
    reject_column_on_other_sheet(workbooks[0], *texts[0], notes[0], context);
  std::uint64_t hidden_rows = 0;
  std::uint64_t hidden_columns = 0;
  for (std::size_t i = 0; i < texts.size(); ++i) {
    hidden_rows += notes[i].hidden_rows;
    hidden_columns += notes[i].hidden_columns;
    if (is_preview || context.hints.aggregated_columns.empty()) continue;
    std::vector<Message> key_warnings;
    const UnfilledCells unfilled = check_aggregated_columns(*texts[i], context, key_warnings);
    if (!unfilled.cells.empty()) {
      *texts[i] = workbooks[i];
      convert_to_csv(Format::Xlsx, {texts[i]}, context, head_bytes, unfilled);
    }
    texts[i]->warnings.append_range(key_warnings);
  }
  // A table is described by its first file, so each has the counts of all.
  for (TextSource* text : texts)
    text->storage_description += describe_hidden(hidden_rows, "row") + describe_hidden(hidden_columns, "column");
}

}  // namespace tenon::io
