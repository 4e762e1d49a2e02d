// tenon-xlsx: a sheet of a workbook as CSV.
#include <algorithm>

#include "host/io/column_names.hpp"
#include "host/io/filesystem/posix.hpp"
#include "host/io/formats/xlsx/sheet.hpp"
#include "host/io/table.hpp"

namespace tenon::io {
namespace {

std::vector<std::string> get_sheet_names(const std::vector<Sheet>& sheets) {
  std::vector<std::string> names;
  names.reserve(sheets.size());
  for (const Sheet& sheet : sheets) names.push_back(sheet.name);
  return names;
}

/// Returns the sheet requested by name or position, or else all sheets, with hidden ones last.
std::vector<Sheet> get_candidate_sheets(std::vector<Sheet> sheets, const std::optional<std::string>& requested_sheet) {
  if (!requested_sheet) {
    std::ranges::stable_partition(sheets, [](const Sheet& sheet) { return !sheet.is_hidden; });
    return sheets;
  }
  if (const auto index = find_column(get_sheet_names(sheets), true, *requested_sheet, "")) return {sheets[*index]};
  throw_usage_error(Message("there is no sheet {}; the sheets are {}", quote_value(*requested_sheet),
                            format_name_list(get_sheet_names(sheets)))
                        .with_suggested_option("--sheet"));
}

void read_workbook(const ConverterRequest& request, std::uint32_t file) {
  const std::size_t concurrent_file_count = min_value(request.thread_count, request.names.size());
  const Package package(ConverterInput(request, file), request.memory_limit / concurrent_file_count,
                        request.thread_count);
  Workbook workbook(package);
  if (request.command == "list") {
    for (const Sheet& sheet : workbook.get_sheets()) send_frame(Frame::Kind::Name, file, 0, sheet.name);
    return;
  }
  const std::vector<Sheet> sheets = get_candidate_sheets(workbook.get_sheets(), request.sheet);
  workbook.load_formats_and_strings();
  for (const Sheet& sheet : sheets) {
    if (!send_sheet(package, workbook, sheet, request, file)) continue;
    send_frame(Frame::Kind::Description, file, 0, "sheet " + quote_value(sheet.name));
    for (const Sheet& other : workbook.get_sheets()) {
      if (other.name != sheet.name) send_frame(Frame::Kind::Name, file, 0, other.name);
    }
    std::vector<std::string> others = get_sheet_names(sheets);
    std::erase(others, sheet.name);
    if (others.empty()) return;
    return send_warning(file, Message("only sheet {} is read, not {}; choose another with --sheet",
                                      quote_value(sheet.name), format_name_list(others))
                                  .with_suggested_option("--sheet"));
  }
}

}  // namespace
}  // namespace tenon::io

int main(int argument_count, char** arguments) {
  using namespace tenon::io;
  return run_converter(argument_count, arguments, [](const ConverterRequest& request) {
    for_each_file(request, [&](std::uint32_t file) { read_workbook(request, file); });
  });
}
