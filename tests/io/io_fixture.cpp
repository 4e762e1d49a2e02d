#include "tests/io/io_fixture.hpp"

#include <cstdio>

namespace tenon::test {
namespace {

std::string join_fields(const std::vector<std::string>& fields) {
  std::string text;
  for (const std::string& cell : fields) text += (&cell == fields.data() ? "" : "|") + cell;
  return text;
}

}  // namespace

std::shared_ptr<SpillContext> make_spill_context(std::uint64_t memory_limit) {
  auto spill_context = std::make_shared<SpillContext>();
  spill_context->memory_limit = memory_limit;
  spill_context->temp_dir = ".";
  return spill_context;
}

Table open_test_table(const std::string& path, const ReadOptions& options, const SniffHints& hints) {
  return open_table(path, options, hints, make_spill_context(), {});
}

std::string format_table(const Table& table) {
  std::string text = table.has_header ? '[' + join_fields(table.columns) + (table.is_header_assumed ? "]?" : "]") : "";
  const char* separator = text.empty() ? "" : " ";
  for (const TextSample& sample : sample_text(table, table.get_data_size(), 1)) {
    for (const auto& row : parse_sample_rows(table, sample)) text += std::exchange(separator, " / ") + join_fields(row);
  }
  for (const Message& warning : table.warnings) text += " !" + warning.option + ':' + std::to_string(warning.line);
  return text;
}

std::string write_and_read(const std::string& name, std::string_view text, const ReadOptions& options,
                           const SniffHints& hints) {
  write_file(name, text);
  return format_table(open_test_table(name, options, hints));
}

std::string capture_error(const std::function<void()>& action) {
  try {
    action();
  } catch (const Error& error) {
    return std::to_string(static_cast<int>(error.status())) + ' ' + error.what();
  }
  return "no error";
}

void write_output(const OutputOptions& options, const std::vector<std::string>& blocks, bool has_header) {
  const auto output = open_output(options, {{{"id"}, {"x"}}}, has_header, make_spill_context(), {});
  for (const std::string& block : blocks) {
    if (options.parts && &block != blocks.data()) output->start_next_part();
    output->write(block);
  }
  output->finish();
  output->commit();
}

std::string compress_blocks(const std::string& extension, const std::vector<std::string>& blocks) {
  const std::string path = "packed" + extension;
  write_output({.path = path}, blocks);
  std::string bytes = read_file(path);
  std::remove(path.c_str());
  return bytes;
}

std::string make_numbered_rows(int count) {
  std::string rows;
  for (int i = 1; i <= count; ++i) rows += std::to_string(i) + ",a\n";
  return rows;
}

}  // namespace tenon::test
