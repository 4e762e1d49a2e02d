// The JSON reader against nlohmann's parser.
#include <nlohmann/json.hpp>
#include <ranges>

#include "host/io/table.hpp"
#include "tests/fuzz/targets.hpp"
#include "tests/support/temp_directory.hpp"

namespace tenon::fuzz {
namespace {

using Json = nlohmann::json;

/// The objects of an array or of JSON lines. Nothing for any other text.
std::optional<Json> parse_records(std::string_view text) {
  // nlohmann's parser stops at a NUL byte, and skips a byte-order mark on any line.
  if (text.contains('\0') || text.contains("\uFEFF")) return std::nullopt;
  Json records = Json::parse(text, nullptr, false);
  if (!records.is_array()) {
    records = Json::array();
    for (const auto line : std::views::split(text, '\n')) {
      if (!line.empty()) records.push_back(Json::parse(std::string_view(line), nullptr, false));
    }
  }
  return std::ranges::all_of(records, &Json::is_object) ? std::optional<Json>(std::in_place, records) : std::nullopt;
}

}  // namespace

void fuzz_json_records(std::string_view bytes) {
  const test::TempDirectory temp_directory;
  test::write_file("a.jsonl", bytes);
  const std::optional<Json> records = parse_records(bytes);
  const auto workspace = std::make_shared<SpillContext>();
  workspace->memory_limit = 16 << 20;
  Table table;
  try {
    table = open_table("a.jsonl", {}, {}, workspace, {});
  } catch (const Error& error) {
    const std::string_view text = error.what();
    require(!records || text.contains("the file is empty") || text.contains("two different values") ||
                text.contains("levels deep"),
            "valid JSON is refused: " + std::string(text));
    return;
  }
  if (!records) return;
  const std::vector<std::vector<std::string>> rows =
      parse_sample_rows(table, sample_text(table, table.get_data_size(), 1).at(0));
  require(rows.size() == records->size(), "there is not one row per object");
  for (std::size_t i = 0; i < rows.size(); ++i) {
    for (const Json& value : records->at(i)) {
      require(!value.is_string() || std::ranges::contains(rows[i], value.get<std::string>()),
              "a string is not in its row");
    }
  }
}

}  // namespace tenon::fuzz
