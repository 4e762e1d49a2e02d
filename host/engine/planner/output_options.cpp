#include "host/engine/planner/output_options.hpp"

#include "host/engine/planner/name_resolution.hpp"
#include "host/io/output.hpp"

namespace tenon {
namespace {

OutputFormat make_json_format(const std::vector<std::string>& names) {
  OutputFormat format{.style = EscapeStyle::Json, .row_end = "\"}\n"};
  UniqueNameGenerator keys;  // a JSON reader keeps only one value of a repeated name
  for (const std::string& name : names) {
    format.literals.push_back((format.literals.empty() ? "{\"" : "\",\"") +
                              *format.escape_value(keys.make_unique_name(name)) + "\":\"");
  }
  return format;
}

}  // namespace

OutputFormat make_output_format(const OutputOptions& options, const std::vector<std::string>& names) {
  if (options.row_template) {
    OutputFormat format{.style = EscapeStyle::Raw, .literals = parse_template(*options.row_template).literals};
    format.row_end = format.literals.back() + "\n";
    return format;
  }
  const Format file_format = get_output_format(options);
  if (file_format == Format::Jsonl) return make_json_format(names);
  OutputFormat format;
  if (file_format > Format::Jsonl) return format;
  format.delimiter =
      options.delimiter.value_or(file_format == Format::Tsv || file_format == Format::Hadoop ? "\t" : ",");
  if (format.delimiter.size() > Dialect::kMaxDelimiterBytes)
    throw Error(Status::Usage, Message("--out-delimiter may have at most {} bytes", Dialect::kMaxDelimiterBytes));
  if (file_format == Format::Hadoop) format.style = EscapeStyle::Hadoop;
  if (file_format == Format::Excel) {
    format.style = EscapeStyle::Excel;
    format.row_end = "\r\n";
  }
  return format;
}

bool writes_header(const OutputOptions& options, bool has_header) {
  if (options.row_template) return false;
  const Format format = get_output_format(options);
  return format != Format::Jsonl && options.header.value_or(has_header && format != Format::Hadoop);
}

OutputOptions get_side_file_options(const std::string& path, const OutputOptions& result_options) {
  OutputOptions options{.path = path, .types = result_options.types};
  if (get_output_format(options) == Format::Table) options.format = Format::Csv;
  const Format format = get_output_format(options);
  if (result_options.format != Format::Excel || (format != Format::Csv && format != Format::Tsv)) return options;
  options.format = Format::Excel;
  if (format == Format::Tsv) options.delimiter = "\t";
  return options;
}

}  // namespace tenon
