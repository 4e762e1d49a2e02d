// Plans the stage inputs that scan a job's tables, and the statistics that account for their rows.
#include <algorithm>
#include <ranges>

#include "host/engine/planner/planner_context.hpp"

namespace tenon {
namespace {

/// Whether storing a large table's key field only as the key saves more than the extra copy instruction costs.
bool has_long_fields(const Table& table, std::uint32_t column, std::uint64_t chunk_bytes) {
  constexpr std::uint64_t kMinMeanBytes = 16;
  if (table.get_data_size() < 4 * chunk_bytes) return false;
  std::uint64_t row_count = 0;
  std::uint64_t bytes = 0;
  for (const TextSample& sample : sample_text(table, 4096, 1)) {
    for (const std::vector<std::string>& row : parse_sample_rows(table, sample)) {
      ++row_count;
      bytes += column < row.size() ? row[column].size() : 0;
    }
  }
  return bytes > row_count * kMinMeanBytes;
}

}  // namespace

StageInput make_stage_input(const LogicalNode& node) {
  if (const auto* filter = node.get_if<LogicalFilter>()) {
    StageInput input = make_stage_input(node.children[0]);
    input.filters = filter->conditions;
    return input;
  }
  const auto& scan = std::get<LogicalScan>(node.operation);
  if (scan.source != SourceKind::Table) return {scan.source};
  return {.input = scan.input,
          .is_counted = true,
          .ragged = scan.ragged,
          .skip_invalid = scan.skip_invalid,
          .skips_matched_rows = scan.skips_matched_rows,
          .checks = scan.checks,
          .row_id_input = scan.input};
}

KeyColumn bind_key_to_column(const KeyExpression& key, std::uint32_t column) {
  KeyColumn bound = key.key;
  bound.part.column = column;
  return bound;
}

StageInput make_keyed_input(const PlannerContext& context, const LogicalNode& node, const KeyExpressions& key) {
  StageInput input = make_stage_input(node);
  for (const KeyExpression& column : key) input.key.push_back(bind_key_to_column(column, column.source.refs[0].column));
  input.is_key_addressable = key.size() == 1 && has_long_fields(context.get_table(input), input.key[0].part.column,
                                                                context.options.chunk_bytes);
  return input;
}

void add_row_tracking(const PlannerContext& context, Relation& relation) {
  StagePlan& stage = relation.stage;
  const std::uint32_t input_count = stage.reduce.input_count;
  const bool is_union = stage.reduce.reduce_kind >= ReduceKind::UnionAll;
  const bool needs_input_order = context.logical.order == Order::Input;
  for (std::uint32_t input = 0; input < input_count; ++input) {
    stage.reported_inputs.emplace_back(input);
    stage.inputs[input].row_ids_include_input = is_union || needs_input_order;
  }
  if (!context.unmatched_inputs.empty()) {
    stage.match_tracking = {make_row_id_tracking(context.unmatched_inputs)};
    context.plan.tracked_inputs = context.unmatched_inputs;
  }
  if (needs_input_order && stage.strategy == StageStrategy::SortMerge && !stage.inputs[0].key.empty()) {
    const bool may_lack_first = is_union || is_left_nullable(stage.reduce.join_kind);
    relation.order = {make_row_id_key(make_first_row_id_output(
        is_union ? OutputOpcode::UnionColumn : OutputOpcode::Coalesce, may_lack_first ? input_count : 1))};
  }
}

void add_suggestion_stage(const PlannerContext& context, std::span<const StageInput> inputs, const ReduceSpec& reduce) {
  if (reduce.reduce_kind == ReduceKind::UnionAll || inputs[0].key.empty()) return;
  StagePlan stage{.inputs = {std::from_range, inputs.first(reduce.input_count)}, .reduce = reduce};
  for (StageInput& input : stage.inputs) {
    input.checks.clear();
    input.asof = AsofRole::None;
  }
  stage.layout = make_layout(stage, {}, {});
  context.plan.suggestion_stages.push_back(std::move(stage));
}

std::uint32_t find_largest_input(const PlannerContext& context, std::span<const StageInput> inputs) {
  const auto get_size = [&](const StageInput& input) { return context.get_table(input).get_data_size(); };
  return static_cast<std::uint32_t>(std::ranges::max_element(inputs, {}, get_size) - inputs.begin());
}

}  // namespace tenon
