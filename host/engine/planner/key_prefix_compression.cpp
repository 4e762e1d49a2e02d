// Keys that share a long prefix, as URLs and paths do, are shuffled with one type code in its place. Other codes for
// keys below and above the prefix preserve the order.
#include <algorithm>

#include "host/engine/common/row_sample.hpp"
#include "host/engine/planner/planner_context.hpp"

namespace tenon {
namespace {

constexpr std::size_t kMinPrefixBytes = 8;
constexpr std::size_t kMaxPrefixBytes = 256;
constexpr std::uint64_t kRowsPerRange = 8;
constexpr std::uint64_t kPrefixRangeCount = 16;

/// A field that is stored only as its key lacks the prefix too, and only an unescaped copy puts that back.
bool can_restore_fields(const StagePlan& stage, std::span<const OutputColumn> outputs, const OutputFormat& format) {
  const bool needs_reescaping = compile_output_program(stage, {}, format)->needs_reescaping;
  return std::ranges::all_of(outputs, [&](const OutputColumn& output) {
    return (output.kind <= OutputOpcode::UnionColumn && !needs_reescaping) ||
           std::ranges::none_of(output.refs, [&](ColumnRef ref) { return stage.layout.is_key_field(ref); });
  });
}

/// The common prefix of a sample's keys, without the lowest and highest few. It is ASCII that needs no quotes.
std::string find_common_prefix(const RowSample& sample, const StagePlan& stage, std::uint32_t index) {
  std::vector<std::string> keys;
  sample.for_each_row(stage, index, [&](EncodedRow row) {
    if (!row.has_null_key()) keys.emplace_back(to_string_view(row.get_key()).substr(0, kMaxPrefixBytes));
  });
  if (keys.empty()) return "";
  std::ranges::sort(keys);
  const std::string& low = keys[keys.size() / 32];
  const std::string& high = keys[keys.size() - 1 - keys.size() / 32];
  if (to_byte(low[0]) != kTextTypeCode || high[0] != low[0]) return "";
  const auto is_plain = [&](char c) { return c >= ' ' && c <= '~' && c != '"' && c != stage.layout.get_delimiter(); };
  return {low.begin() + 1, std::find_if_not(low.begin() + 1, std::ranges::mismatch(low, high).in1, is_plain)};
}

}  // namespace

void plan_prefix_compression(const PlannerContext& context, StagePlan& stage, std::span<const OutputColumn> outputs,
                             const OutputFormat& format) {
  const auto has_text_key = [](const StageInput& input) {
    return !input.key.empty() && input.key[0].value_format->options.kind == ValueKind::Number &&
           has_fast_encoding(input.key[0].part) && !input.key[0].part.exact;
  };
  // A retained stage may later be written in any format.
  if (stage.strategy != StageStrategy::SortMerge || stage.is_retained || context.options.is_distributed ||
      context.options.tuning.general_path || !std::ranges::all_of(stage.inputs, has_text_key) ||
      std::ranges::contains(stage.inputs, SourceKind::Upstream, &StageInput::source)) {
    return;
  }
  const std::uint32_t index = find_largest_input(context, stage.inputs);
  const Table& table = context.get_table(stage.inputs[index]);
  if (table.get_data_size() < 4 * context.options.chunk_bytes || !can_restore_fields(stage, outputs, format)) return;
  const std::uint64_t row_bytes = estimate_row_bytes(table);
  std::string prefix;
  for (const std::uint64_t range_count :
       {std::uint64_t{1}, kPrefixRangeCount}) {  // a single range rules out most tables
    const RowSample sample(table, row_bytes,
                           std::min<std::uint64_t>(range_count * kRowsPerRange * row_bytes, 256 << 10), kRowsPerRange);
    prefix = find_common_prefix(sample, stage, index);
    if (prefix.size() < kMinPrefixBytes) return;
  }
  for (StageInput& input : stage.inputs) input.key[0].prefix = prefix;
}

}  // namespace tenon
