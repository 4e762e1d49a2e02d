#include "host/engine/report.hpp"

#include <nlohmann/json.hpp>

namespace tenon {
namespace {

using Json = nlohmann::ordered_json;

Json json_of(const InputReport& input) {
  Json formats = Json::array();
  for (const auto& [column, format] : input.formats) formats.push_back({{"column", column}, {"format", format}});
  return {{"name", input.name},
          {"description", input.description},
          {"bytes", input.bytes},
          {"rows", input.rows},
          {"matched", input.matched},
          {"unmatched", input.unmatched},
          {"filtered", input.filtered},
          {"rejected", input.rejected},
          {"blank_lines", input.blank_lines},
          {"title_lines", input.title_lines},
          {"comment_lines", input.comment_lines},
          {"rule_lines", input.rule_lines},
          {"footer_lines", input.footer_lines},
          {"null_word_rows", input.null_word_rows},
          {"formats", formats},
          {"distinct_keys", input.distinct_keys ? Json(*input.distinct_keys) : Json()}};
}

Json json_of(const JoinStepReport& step) {
  return {{"input", step.input}, {"kind", step.kind}, {"rows", step.rows}, {"unmatched", step.unmatched}};
}

Json json_of(const HotKey& key) { return {{"key", key.key}, {"rows_out", key.rows_out}, {"rows_in", key.rows_in}}; }

Json json_of(const MatchSuggestion& suggestion) {
  Json json = {{"option", suggestion.option}, {"rows", suggestion.rows}, {"exact", suggestion.exact}};
  if (!suggestion.dates.empty()) json["dates"] = suggestion.dates;
  return json;
}

Json json_of(const Message& warning) { return warning.text(); }

Json json_of(const PhaseTiming& stage) {
  return {{"name", stage.name}, {"seconds", stage.seconds}, {"rows", stage.rows}, {"bytes", stage.bytes}};
}

template <class Item>
Json json_of(const std::vector<Item>& items) {
  Json list = Json::array();
  for (const Item& item : items) list.push_back(json_of(item));
  return list;
}

}  // namespace

std::string serialize_report(const Report& report) {
  Json json = {{"device", report.device},
               {"device_reason", report.device_reason},
               {"rows_out", report.rows_out},
               {"bytes_out", report.bytes_out},
               {"spilled_bytes", report.spilled_bytes},
               {"reader_closed", report.reader_closed},
               {"seconds", report.seconds},
               {"warnings", json_of(report.warnings)},
               {"inputs", json_of(report.inputs)},
               {"steps", json_of(report.steps)},
               {"hot_keys", json_of(report.hot_keys)},
               {"near_misses", json_of(report.near_misses)},
               {"stages", json_of(report.stages)}};
  if (report.serial_seconds) json["serial_seconds"] = *report.serial_seconds;
  if (report.kernel_seconds) json["kernel_seconds"] = *report.kernel_seconds;
  // File names may be invalid UTF-8, which must not fail a completed job.
  return json.dump(2, ' ', false, Json::error_handler_t::replace) + '\n';
}

}  // namespace tenon
