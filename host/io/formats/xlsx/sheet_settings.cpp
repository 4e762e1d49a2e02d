#include "host/io/formats/xlsx/sheet_settings.hpp"

#include "host/io/formats/xlsx/workbook.hpp"

namespace tenon::io {
namespace {

std::size_t parse_row_number(std::string_view reference) {
  return parse_unsigned(reference.substr(min_value(reference.find_first_of("0123456789"), reference.size())), 0);
}

}  // namespace

void SheetSettings::start(std::string_view name, const char** attributes) {
  if (name == "sheetCalcPr") needs_calculation = is_true(get_attribute(attributes, "fullCalcOnLoad"));
  if (name == "col") {
    const std::size_t end = min_value(parse_unsigned(get_attribute(attributes, "max"), 0), kMaxSheetColumns);
    described_columns = max_value(described_columns, end);
    if (is_true(get_attribute(attributes, "hidden")))
      hidden_columns.emplace_back(parse_unsigned(get_attribute(attributes, "min"), 0) - 1, end);
  }
  if (name != "mergeCell") return;
  std::string range(get_attribute(attributes, "ref"));
  std::erase(range, '$');
  const std::size_t colon = min_value(range.find(':'), range.size());
  const MergedRange merge{parse_column_reference(range.c_str()), parse_row_number(range.substr(0, colon)),
                          parse_row_number(range.substr(colon))};
  if (merge.column < kMaxSheetColumns && merge.first_row != 0 && merge.last_row > merge.first_row)
    merges.push_back(merge);
}

}  // namespace tenon::io
