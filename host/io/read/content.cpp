#include "host/io/read/content.hpp"

#include <algorithm>
#include <array>

#include "host/io/filesystem/posix.hpp"
#include "host/io/read/json/records.hpp"
#include "kernels/core/types/string_utils.hpp"

namespace tenon::io {
namespace {

std::string_view skip_preamble(std::string_view text) {
  return skip_json_space(to_string_view(strip_byte_order_mark(make_span(text))));
}

/// Whether `text` starts with `{"name":`.
bool starts_with_json_object(std::string_view text) {
  if (!text.starts_with('{')) return false;
  text = skip_json_space(text.substr(1));
  if (!text.starts_with('"')) return false;
  std::size_t end = 1;
  while (end < text.size() && text[end] != '"') end += text[end] == '\\' ? 2 : 1;
  return end < text.size() && skip_json_space(text.substr(end + 1)).starts_with(':');
}

}  // namespace

/// A header may start with "PAR1" too. In Parquet, a Thrift structure follows, whose first field is an integer.
bool has_parquet_signature(std::string_view head) { return head.starts_with("PAR1\x15"); }

Format get_format_by_extension(std::string_view name) {
  const std::string extension = get_format_extension(name);
  if (extension == ".parquet") return Format::Parquet;
  return extension == ".xlsx" || extension == ".xlsm" ? Format::Xlsx : Format::Csv;
}

bool is_json(std::string_view head, std::string_view name, const ReadOptions& options) {
  const std::string extension = get_format_extension(name);
  if (extension == ".jsonl" || extension == ".ndjson") return true;
  head = skip_preamble(head);
  if (extension == ".json") {
    // Tenon itself writes CSV under this name. A comment or a code fence is left for the JSON reader to report.
    const auto starts_text = [&](std::string_view prefix) { return head.starts_with(prefix); };
    return std::ranges::any_of(std::array{"[", "{", "//", "/*", "```"}, starts_text);
  }
  if (options.delimiter || extension == ".csv" || extension == ".tsv") return false;
  if (head.starts_with('[')) return starts_with_json_object(skip_json_space(head.substr(1)));
  if (!starts_with_json_object(head)) return false;
  // An object that is followed by anything but another one is the first field of a delimited row.
  const std::size_t size = find_json_object_end(head);
  const std::string_view rest = skip_json_space(head.substr(std::min(size, head.size())));
  return rest.empty() || rest.starts_with('{') || is_newline_byte(head[size]);
}

void reject_non_table_content(std::string_view head, std::string_view name, const std::string& path) {
  constexpr std::size_t kTarMagicOffset = 257;
  if (head.size() > kTarMagicOffset && head.substr(kTarMagicOffset).starts_with("ustar") &&
      head[kTarMagicOffset - 1] == '\0') {
    throw_error(Message("this is a tar archive, not a text table; extract it first").with_location(path));
  }
  head = skip_preamble(head);
  if (!head.starts_with('<') && !head.starts_with("MIME-Version:")) return;
  std::string lower(head);
  std::ranges::transform(lower, lower.begin(), to_ascii_lower);
  if (lower.contains("urn:schemas-microsoft-com:office:spreadsheet") && !lower.contains("<html")) {
    throw_error(Message("this is an XML Spreadsheet 2003 file; open it in a spreadsheet and save it as .xlsx or CSV")
                    .with_location(path));
  }
  const auto starts_text = [&](std::string_view tag) { return lower.starts_with(tag); };
  const auto is_in_text = [&](std::string_view tag) { return lower.contains(tag); };
  // A fragment may start with any tag, and so may a field of a table, so the name must support it.
  const bool has_page_name =
      std::ranges::contains(std::array{".xls", ".xlsx", ".htm", ".html", ".mht"}, get_format_extension(name));
  const bool has_prologue = std::ranges::any_of(std::array{"<!--", "<?xml", "<meta ", "<head>", "<style"}, starts_text);
  if (std::ranges::any_of(std::array{"<!doctype html", "<html", "<table>", "<table "}, starts_text) ||
      ((has_page_name || has_prologue) &&
       std::ranges::any_of(std::array{"<html", "<table", "<meta ", "<style", "<div", "<tr", "multipart/related"},
                           is_in_text))) {
    throw_error(
        Message("this is HTML, not a text table or a workbook; open it in a spreadsheet and save it as .xlsx or CSV")
            .with_location(path));
  }
}

}  // namespace tenon::io
