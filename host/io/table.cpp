// Opens an input's files and aligns their columns into one table.
#include "host/io/table.hpp"

#include <algorithm>
#include <map>
#include <numeric>

#include "host/io/column_names.hpp"
#include "host/io/filesystem/file_listing.hpp"
#include "host/io/parallel.hpp"
#include "host/io/sniffer/csv_sniffer.hpp"
#include "host/io/sniffer/dialect_options.hpp"
#include "host/io/sniffer/option_suggestions.hpp"

namespace tenon {
namespace {

using io::ListedFile;
using io::OpenContext;
using io::SniffResult;
using io::throw_error;

struct InputFile {
  ListedFile listed;
  io::TextSource text;
  std::optional<std::string> sheet;  // under --sheet '*'
  io::Region region;
  std::optional<SniffResult> sniff_result;  // a later file's has no columns if they equal the first file's
};

std::vector<InputFile> list_input_files(const std::string& path, CancellationToken cancellation,
                                        io::RemoteFileSystem* remote, std::vector<Message>& warnings) {
  if (!io::is_directory_or_glob(path, remote)) return {InputFile{{path}}};
  io::Listing listing = io::list_files(path, cancellation, remote);
  if (listing.files.empty() && io::is_glob(path, remote))
    throw_error(Message("no file matches this pattern").with_location(path));
  warnings = std::move(listing.warnings);
  std::vector<InputFile> input_files;
  for (ListedFile& file : listing.files) {
    if (file.status.st_size > 0 || !S_ISREG(file.status.st_mode)) input_files.push_back({std::move(file)});
  }
  if (input_files.empty()) throw_error(Message("the directory is empty, or has only empty files").with_location(path));
  return input_files;
}

/// Opens each file's text. Under --sheet '*', a workbook is replaced by one entry per sheet.
void open_input_files(std::vector<InputFile>& input_files, const OpenContext& context) {
  std::vector<InputFile> opened;
  std::vector<std::string> paths;
  for (InputFile& input_file : input_files) {
    const std::vector<std::string> sheets =
        context.options.sheet == "*" ? list_sheet_names(input_file.listed.path) : std::vector<std::string>{};
    for (const std::string& sheet : sheets) {
      OpenContext sheet_context = context;
      sheet_context.options.sheet = sheet;
      io::TextSource& text =
          opened
              .emplace_back(input_file.listed, io::open_text_sources({input_file.listed.path}, sheet_context)[0], sheet)
              .text;
      text.path += " (sheet " + quote_value(sheet) + ")";
    }
    if (!sheets.empty()) continue;
    paths.push_back(input_file.listed.path);
    opened.push_back(std::move(input_file));
  }
  std::vector<io::TextSource> texts =
      paths.empty() ? std::vector<io::TextSource>{} : io::open_text_sources(paths, context);
  for (auto text = texts.begin(); InputFile& input_file : opened) {
    if (!input_file.sheet) input_file.text = std::move(*text++);
  }
  input_files = std::move(opened);
  io::for_each_index(input_files.size(),
                     [&](std::size_t i) { input_files[i].region = io::find_region(input_files[i].text, context); });
}

/// Partition columns and the --file-column are not in the files' headers, so they are removed from the hints.
SniffHints remove_hinted_columns(SniffHints hints, const std::vector<std::string>& columns) {
  for (const std::string& column : columns) {
    const auto has_same_name = [normalized = io::normalize_column_name(column)](const std::string& name) {
      return io::normalize_column_name(name) == normalized;
    };
    for (auto* list : {&hints.keys, &hints.names, &hints.optional_names}) std::erase_if(*list, has_same_name);
  }
  return hints;
}

/// Returns the index in `actual` of each name in `expected`, or nullopt if the sets of names differ.
std::optional<std::vector<std::uint32_t>> match_columns_by_name(const std::vector<std::string>& expected,
                                                                const std::vector<std::string>& actual) {
  if (expected.size() != actual.size()) return std::nullopt;
  std::vector<std::uint32_t> column_indexes(actual.size());
  std::iota(column_indexes.begin(), column_indexes.end(), 0);
  if (expected == actual) return column_indexes;
  std::multimap<std::string, std::uint32_t> unused;
  for (std::uint32_t i = 0; i < actual.size(); ++i) unused.emplace(io::normalize_column_name(actual[i]), i);
  for (std::uint32_t i = 0; i < expected.size(); ++i) {
    const auto [first, last] = unused.equal_range(io::normalize_column_name(expected[i]));
    if (first == last) return std::nullopt;
    const auto exact =
        std::find_if(first, last, [&](const auto& entry) { return actual[entry.second] == expected[i]; });
    const auto chosen = exact == last ? first : exact;
    column_indexes[i] = chosen->second;
    unused.erase(chosen);
  }
  return column_indexes;
}

/// A first row that the next file repeats is a header. Otherwise a later file's content may tell.
void infer_header_from_other_files(std::span<InputFile> input_files, OpenContext context) {
  SniffResult& first = *input_files[0].sniff_result;
  for (const InputFile& input_file : input_files.subspan(1, min_value<std::size_t>(input_files.size() - 1, 4))) {
    const std::optional<SniffResult> other = io::sniff_csv(input_file.region, context);
    if (!other) continue;
    const bool repeated = other->has_header && match_columns_by_name(first.columns, other->columns);
    if (!repeated && other->has_header) continue;
    context.options.header = repeated;
    first = *io::sniff_csv(input_files[0].region, context);
    return;
  }
}

/// Sniffs later files with the first file's dialect, and without it if that yields other columns.
void sniff_remaining_files(std::span<InputFile> others, const SniffResult& first, const OpenContext& context) {
  OpenContext sniffing_context = context;
  sniffing_context.options.header = first.has_header;
  if (first.has_header) sniffing_context.hints.names = first.columns;
  OpenContext first_dialect_context = sniffing_context;
  first_dialect_context.options.delimiter = io::format_delimiter_option(first.file.dialect);
  if (first.file.dialect.wide_column != Dialect::kNone) {
    const int key = 1 - first.file.dialect.wide_column;
    first_dialect_context.hints.keys = {first.has_header ? first.columns[key] : std::to_string(key + 1)};
  }
  io::for_each_index(others.size(), [&](std::size_t i) {
    InputFile& input_file = others[i];
    input_file.sniff_result = io::sniff_csv(input_file.region, first_dialect_context);
    if (!input_file.sniff_result) return;
    if (input_file.sniff_result->columns == first.columns)
      return void(std::exchange(input_file.sniff_result->columns, {}));
    if (match_columns_by_name(first.columns, input_file.sniff_result->columns)) return;
    std::optional<SniffResult> retried = io::sniff_csv(input_file.region, sniffing_context);
    if (retried && match_columns_by_name(first.columns, retried->columns)) {
      input_file.sniff_result = std::move(retried);
    } else if (!first.has_header && context.options.ragged) {
      input_file.sniff_result->columns = first.columns;
      input_file.sniff_result->file.column_count = first.file.column_count;
    }
  });
}

[[noreturn]] void throw_empty_input(const std::string& path, const std::vector<InputFile>& input_files,
                                    const ReadOptions& options) {
  const std::string& name = input_files.size() == 1 ? input_files[0].text.path : path;
  if (options.skip.value_or(0) > 0 && input_files[0].text.source->size() > 0) {
    throw_error(Message("the file is empty after --skip removes {} lines", *options.skip)
                    .with_location(name)
                    .with_suggested_option("--skip"));
  }
  if (options.skip_footer.value_or(0) > 0 && input_files[0].text.source->size() > 0) {
    throw_error(Message("the file is empty after --skip-footer removes {} lines", *options.skip_footer)
                    .with_location(name)
                    .with_suggested_option("--skip-footer"));
  }
  throw_error(Message("the file is empty").with_location(name));
}

/// Removes the files without rows, and adds their line counts to those of the first file with rows.
void sniff_input_files(const std::string& path, std::vector<InputFile>& input_files, const OpenContext& context) {
  std::span<InputFile> rest = input_files;
  while (!rest.empty() && !(rest[0].sniff_result = io::sniff_csv(rest[0].region, context))) rest = rest.subspan(1);
  if (rest.empty()) throw_empty_input(path, input_files, context.options);
  if (rest[0].sniff_result->is_header_assumed) infer_header_from_other_files(rest, context);
  const SniffResult& first = *rest[0].sniff_result;
  if (first.is_header_assumed && context.hints.keys_by_position) {
    io::throw_usage_error(Message("cannot tell whether {} is a header or data; give --no-header, or --header yes",
                                  quote_value(first.file.header))
                              .with_location(first.file.path, first.first_line)
                              .with_suggested_option("--no-header"));
  }
  if (rest.size() > 1) sniff_remaining_files(rest.subspan(1), first, context);
  for (const InputFile& input_file : input_files) {
    if (!input_file.sniff_result)
      rest[0].sniff_result->file.lines_above += io::count_all_lines(input_file.region, context.cancellation);
  }
  std::erase_if(input_files, [](const InputFile& input_file) { return !input_file.sniff_result; });
}

/// Completes a file once its sniff result is final.
void finish_file(InputFile& input_file, const OpenContext& context) {
  SniffResult& sniff_result = *input_file.sniff_result;
  if (!sniff_result.ragged_lines.empty() && !input_file.text.converted_from) {
    sniff_result.file.suggestions.option = io::suggest_column_count_option(input_file.text, sniff_result, context);
    sniff_result.file.suggestions.last_line = sniff_result.last_sampled_line;
  }
  if (!input_file.text.field_index_by_name.empty()) sniff_result.file.read_columns = *context.hints.used_columns;
  sniff_result.file.has_escaped_strings = context.hints.escapes_strings;
  input_file.text.is_truncated = !io::attach_rows(sniff_result.file, input_file.region, context);
}

[[noreturn]] void throw_column_mismatch(const SniffResult& sniff_result, const SniffResult& first) {
  const std::string& path = sniff_result.file.path;
  if (!first.has_header) {
    throw_error(Message("this file has {} columns, but {} has {}", sniff_result.file.column_count, first.file.path,
                        first.file.column_count)
                    .with_location(path, sniff_result.first_line));
  }
  const std::string actual = io::format_name_list(sniff_result.columns);
  const std::string expected = io::format_name_list(first.columns);
  if (!first.is_header_assumed) {
    throw_error(Message("this file has the columns {}, but {} has {}", actual, first.file.path, expected)
                    .with_location(path, sniff_result.first_line));
  }
  throw_error(Message("this file has the columns {}, but {} has {}; if these rows are data, give --no-header", actual,
                      first.file.path, expected)
                  .with_location(path, sniff_result.first_line)
                  .with_suggested_option("--no-header"));
}

/// Returns the indexes of the partition columns that the files do not contain themselves.
std::vector<std::uint32_t> get_partition_columns(const InputFile& first) {
  std::vector<std::uint32_t> added;
  for (std::uint32_t i = 0; i < first.listed.columns.size(); ++i) {
    if (std::ranges::count(first.sniff_result->columns, first.listed.columns[i]) == 0) added.push_back(i);
  }
  return added;
}

TableFile align_file_columns(const InputFile& input_file, const InputFile& first,
                             const std::vector<std::uint32_t>& added) {
  TableFile file = input_file.sniff_result->file;
  const SniffResult& named = input_file.sniff_result->columns.empty() ? *first.sniff_result : *input_file.sniff_result;
  const auto field_indexes = match_columns_by_name(first.sniff_result->columns, named.columns);
  if (!field_indexes) throw_column_mismatch(*input_file.sniff_result, *first.sniff_result);
  const auto partition_values = match_columns_by_name(first.listed.columns, input_file.listed.columns);
  if (!partition_values)
    throw_error(Message("this file has other partition directories (column=value) than {}", first.text.path)
                    .with_location(file.path));
  file.field_index_by_column = *field_indexes;
  if (!input_file.text.field_index_by_name.empty()) {
    for (std::uint32_t& field_index : file.field_index_by_column)
      field_index = input_file.text.field_index_by_name.at(field_index);
  }
  for (const std::uint32_t column : added) {
    const std::string& value = input_file.listed.values[(*partition_values)[column]];
    if (get_valid_utf8_size(make_span(value)) != value.size())
      throw_error(Message("the name of a partition directory is not UTF-8").with_location(file.path));
    file.field_index_by_column.push_back(file.column_count + file.partition_values.size());
    file.partition_values.push_back(value);
  }
  return file;
}

/// Returns the types of a file's columns, in the file's own order, or none for delimited text.
std::vector<ColumnType> get_file_column_types(const InputFile& input_file) {
  if (input_file.text.converted_from != Format::Xlsx) return input_file.text.column_types;
  const TableFile& file = input_file.sniff_result->file;
  std::vector<ColumnType> types(file.column_count, {ColumnKind::Null});
  for (const io::SheetColumnNote& note : input_file.text.sheet_columns) {
    if (note.cell < types.size()) types[note.cell].kind = note.get_kind_from(file.data_begin);
  }
  return types;
}

/// Returns the common type of each of the table's `column_count` columns. Partition columns are untyped.
std::vector<ColumnType> merge_column_types(const std::vector<InputFile>& input_files, std::size_t column_count) {
  const std::vector<std::string>& names = input_files[0].sniff_result->columns;
  std::vector<ColumnType> merged(names.size(), {ColumnKind::Null});
  for (const InputFile& input_file : input_files) {
    const std::vector<ColumnType> types = get_file_column_types(input_file);
    if (types.empty()) {
      for (ColumnType& type : merged) type.merge({});
      continue;
    }
    const std::vector<std::string>& file_names = input_file.sniff_result->columns;
    const std::vector<std::uint32_t> indexes = *match_columns_by_name(names, file_names.empty() ? names : file_names);
    for (std::size_t i = 0; i < merged.size(); ++i) merged[i].merge(types.at(indexes[i]));
  }
  merged.resize(column_count);
  return merged;
}

/// Adds the column of --file-column: each file's path or sheet, or both if the sheets are of several files.
void add_file_column(Table& table, const std::vector<InputFile>& input_files, const std::string& name) {
  if (std::ranges::contains(table.columns, name)) {
    io::throw_usage_error(
        Message("--file-column needs a new name, and the table has a column {} already", quote_value(name))
            .with_location(table.path)
            .with_suggested_option("--file-column"));
  }
  table.columns.push_back(name);
  for (std::size_t i = 0; i < input_files.size(); ++i) {
    const InputFile& input_file = input_files[i];
    TableFile& file = table.files[i];
    const std::string value = !input_file.sheet                      ? file.path
                              : input_file.listed.path == table.path ? *input_file.sheet
                                                                     : input_file.listed.path + ':' + *input_file.sheet;
    if (get_valid_utf8_size(make_span(value)) != value.size())
      throw_error(Message("the file's name is not UTF-8, so --file-column cannot write it").with_location(file.path));
    file.field_index_by_column.push_back(file.column_count + file.partition_values.size());
    file.partition_values.push_back(value);
  }
}

std::string describe_table(const std::vector<InputFile>& input_files) {
  const SniffResult& first = *input_files[0].sniff_result;
  const io::TextSource& source = input_files[0].text;
  const io::Region& region = input_files[0].region;
  std::string text = input_files[0].sheet           ? "workbook"
                     : source.converted_from        ? source.storage_description
                     : region.is_csv()              ? region.frame->get_description()
                     : first.file.column_count == 1 ? "one column"
                                                    : io::get_delimiter_name(first.file.dialect);
  text += !first.has_header ? ", no header" : first.is_header_assumed ? ", header assumed" : ", header";
  if (first.skip_count > 0) text += ", from line " + std::to_string(first.skip_count + 1);
  if (!source.converted_from && !source.storage_description.empty()) text += ", " + source.storage_description;
  if (input_files.size() > 1)
    text += ", " + std::to_string(input_files.size()) + (input_files[0].sheet ? " sheets" : " files");
  return text;
}

/// Thousands of files may have the same warning, so each pattern is reported for only a few.
std::vector<Message> merge_file_warnings(const std::vector<InputFile>& input_files) {
  constexpr int kMaxWarningsPerPattern = 3;
  std::vector<Message> warnings;
  std::map<std::string, int> counts;
  for (const InputFile& input_file : input_files) {
    for (const Message& warning : input_file.sniff_result->warnings) {
      if (++counts[warning.pattern] <= kMaxWarningsPerPattern) warnings.push_back(warning);
    }
  }
  for (std::size_t i = warnings.size(); i-- > 0;) {
    const int more = std::exchange(counts[warnings[i].pattern], 0) - kMaxWarningsPerPattern;
    if (more <= 0) continue;
    warnings.insert(warnings.begin() + i + 1,
                    Message("the same warning applies to {} more files", more).with_location(warnings[i].file));
  }
  return warnings;
}

ReadOptions get_detected_options(const std::vector<InputFile>& input_files, ReadOptions options) {
  const SniffResult& first = *input_files[0].sniff_result;
  const auto get_common_value = [&](const auto& setting) {
    const auto value = setting(first);
    const bool is_common = std::ranges::all_of(
        input_files, [&](const InputFile& input_file) { return setting(*input_file.sniff_result) == value; });
    return is_common ? std::optional(value) : std::nullopt;
  };
  options.delimiter = get_common_value(
      [](const SniffResult& sniff_result) { return io::format_delimiter_option(sniff_result.file.dialect); });
  options.quote = get_common_value(
      [](const SniffResult& sniff_result) { return io::format_quote_option(sniff_result.file.dialect); });
  options.skip = get_common_value([](const SniffResult& sniff_result) { return sniff_result.skip_count; });
  options.header = first.has_header;
  // No option names the dialect of a rewritten frame.
  const auto is_rewritten = [](const InputFile& input_file) {
    return input_file.region.frame && input_file.region.is_csv();
  };
  if (std::ranges::any_of(input_files, is_rewritten)) options.delimiter.reset();
  return options;
}

}  // namespace

Table open_table(const std::string& path, const ReadOptions& options, const SniffHints& hints,
                 const std::shared_ptr<SpillContext>& spill_context, CancellationToken cancellation,
                 ReadScope read_scope) {
  std::vector<Message> listing_warnings;
  std::vector<InputFile> input_files =
      list_input_files(path, cancellation, spill_context->remote_file_system, listing_warnings);
  std::vector<std::string> added_names = input_files[0].listed.columns;
  if (options.file_column) added_names.push_back(*options.file_column);
  const OpenContext context{options, remove_hinted_columns(hints, added_names), spill_context, cancellation,
                            read_scope};
  open_input_files(input_files, context);
  sniff_input_files(path, input_files, context);
  io::for_each_index(input_files.size(), [&](std::size_t i) { finish_file(input_files[i], context); });

  const SniffResult& first = *input_files[0].sniff_result;
  Table table{path == "-" ? "stdin" : path, first.columns, {}, first.has_header, first.is_header_assumed};
  const std::vector<std::uint32_t> added = get_partition_columns(input_files[0]);
  for (const std::uint32_t column : added) table.columns.push_back(input_files[0].listed.columns[column]);
  for (const InputFile& input_file : input_files)
    table.files.push_back(align_file_columns(input_file, input_files[0], added));
  if (options.file_column) add_file_column(table, input_files, *options.file_column);
  table.column_types = merge_column_types(input_files, table.columns.size());
  io::evaluate_option_suggestions(table);
  table.is_truncated =
      std::ranges::any_of(input_files, [](const InputFile& input_file) { return input_file.text.is_truncated; });
  table.detected_options = get_detected_options(input_files, options);
  table.description = describe_table(input_files);
  table.warnings = merge_file_warnings(input_files);
  table.warnings.append_range(listing_warnings);
  return table;
}

TableFile reopen_file(TableFile file, const std::string& location, const ReadOptions& options,
                      const std::shared_ptr<SpillContext>& spill_context, CancellationToken cancellation) {
  const OpenContext context{options,
                            {.used_columns = file.read_columns, .escapes_strings = file.has_escaped_strings},
                            spill_context,
                            cancellation};
  io::attach_rows(file, io::find_region(io::open_text_sources({location}, context)[0], context), context);
  return file;
}

}  // namespace tenon
