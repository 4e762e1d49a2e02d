#include "host/io/output.hpp"

#include <sys/ioctl.h>
#include <unistd.h>

#include "host/io/write/output_decorators.hpp"

namespace tenon {
namespace {

bool is_terminal_output(const OutputOptions& options) {
  const std::optional<int> descriptor = options.path.empty() ? STDOUT_FILENO : io::parse_descriptor_path(options.path);
  return descriptor ? isatty(*descriptor) != 0 : options.path == "/dev/tty";
}

std::size_t get_terminal_width() {
  winsize size{};
  return ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col : 80;
}

}  // namespace

void commit_all(std::span<Output* const> outputs) {
  if (outputs.size() == 1) outputs[0]->commit();
  if (outputs.size() > 1) outputs[0]->commit_before([&] { commit_all(outputs.subspan(1)); });
}

Format get_output_format(const OutputOptions& options) {
  if (options.format) return *options.format;
  if (options.row_template) return Format::Csv;
  const std::string extension = io::get_format_extension(options.path);
  if (extension == ".tsv" || extension == ".tab") return Format::Tsv;
  if (extension == ".jsonl" || extension == ".ndjson") return Format::Jsonl;
  if (extension == ".xlsx") return Format::Xlsx;
  if (extension == ".parquet") return Format::Parquet;
  return options.path.empty() && is_terminal_output(options) && !options.delimiter ? Format::Table : Format::Csv;
}

std::string get_part_extension(const OutputOptions& options) {
  const Format format = get_output_format(options);
  if (format == Format::Xlsx) return ".xlsx";
  if (format == Format::Parquet) return ".parquet";
  // Tab-separated parts without an extension are read as Hadoop's, in which quotes are ordinary text.
  const bool has_quoted_tabs = (format == Format::Csv || format == Format::Excel) && options.delimiter == "\t";
  return format == Format::Tsv || has_quoted_tabs ? ".tsv" : "";
}

std::unique_ptr<Output> open_output(const OutputOptions& options, const OutputSchema& schema, bool has_header,
                                    const std::shared_ptr<SpillContext>& spill_context,
                                    CancellationToken cancellation) {
  const Format format = get_output_format(options);
  const bool is_typed = format == Format::Xlsx || format == Format::Parquet;
  const std::size_t terminal_width = is_terminal_output(options) ? get_terminal_width() : 0;
  if (terminal_width != 0 && is_typed)
    io::throw_usage_error(
        Message("this format cannot be shown on a terminal; give -o FILE").with_suggested_option("--output"));
  if (!is_typed && !options.type_requests.empty())
    io::throw_usage_error(
        Message("--type applies only to a workbook or Parquet output").with_suggested_option("--type"));
  const auto open = [&](const io::OutputWrapper& wrap) {
    if (!options.path.empty() && (options.path.ends_with('/') || options.parts))
      return io::open_directory_output(options.path, get_part_extension(options), wrap, cancellation);
    return wrap(io::wrap_with_compression(io::open_file_output(options.path, cancellation), options.path,
                                          spill_context->memory_limit));
  };
  const auto wrap_text = [=](std::unique_ptr<Output> inner) {
    if (format == Format::Table) return io::wrap_with_table_printer(std::move(inner), has_header, terminal_width);
    return terminal_width != 0 ? io::wrap_with_terminal_escaping(std::move(inner)) : std::move(inner);
  };
  std::unique_ptr<Output> output =
      is_typed ? io::open_typed_output(options, schema, has_header, spill_context, cancellation, open)
               : open(wrap_text);
  const bool decodes_escapes = format == Format::Parquet && options.types != OutputTypes::Text;
  if (decodes_escapes || !schema.has_escaped_strings()) return output;
  return io::wrap_with_escape_removal(std::move(output));
}

}  // namespace tenon
