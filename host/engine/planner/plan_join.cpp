// Plans a join of all inputs on one key: a broadcast join if rows are needed in the first input's order and the other
// inputs are small, and otherwise a sort-merge join, perhaps behind a runtime filter.
#include <algorithm>

#include "host/engine/common/row_sample.hpp"
#include "host/engine/planner/open_inputs.hpp"
#include "host/engine/planner/planner_context.hpp"

namespace tenon {
namespace {

/// One thread sorts the build side, so it must be small, or much smaller than the probe side.
bool is_small_build_side(std::uint64_t build_bytes, std::uint64_t probe_bytes, std::uint32_t thread_count) {
  return build_bytes <= (4 << 20) || build_bytes * thread_count <= probe_bytes;
}

bool is_runtime_filter_beneficial(const PlannerContext& context, const LogicalJoin& join, const StagePlan& stage) {
  // Except in an anti join, the second input is read twice, and the filter may then prove useless.
  constexpr std::uint64_t kMinSizeRatio = 32;
  const bool drops_or_keeps_by_key =
      join.kind == JoinKind::Inner || join.kind == JoinKind::Semi || join.kind == JoinKind::Anti;
  if (!context.capabilities.semi_join_filter || context.needs_key_statistics || !drops_or_keeps_by_key ||
      stage.strategy != StageStrategy::SortMerge || stage.inputs.size() != 2 || join.asof_tolerance || join.validate ||
      join.multiple != DuplicateMatchPolicy::All) {
    return false;
  }
  const std::uint64_t probe_bytes = context.get_table(stage.inputs[0]).get_data_size();
  const std::uint64_t build_bytes = context.get_table(stage.inputs[1]).get_data_size();
  return probe_bytes >= 4 * context.options.chunk_bytes && build_bytes <= context.options.shuffle_budget / 2 &&
         (join.kind == JoinKind::Anti ? stage.match_tracking.empty() : build_bytes <= probe_bytes / kMinSizeRatio);
}

/// Makes the scans store the normalized key of each compared field, and the diff compare those instead of the fields.
void add_normalized_columns(const PlannerContext& context, const LogicalJoin& join, StagePlan& stage) {
  for (std::size_t child = 0; child < join.compared_values.size(); ++child) {
    StageInput& input = stage.inputs[child];
    auto next_column = static_cast<std::uint32_t>(context.get_table(input).columns.size());
    for (std::size_t i = 0; i < stage.compared.size(); ++i) {
      ColumnRef& ref = child == 0 ? stage.compared[i].before : stage.compared[i].after;
      input.normalized_columns.push_back(bind_key_to_column(join.compared_values[child][i], ref.column));
      ref.column = next_column++;
    }
  }
}

/// Every field that was read, so that a retained stage can serve another kind of join without reading its inputs again.
std::vector<OutputColumn> list_read_fields(const Tables& tables) {
  std::vector<OutputColumn> fields;
  for (std::uint32_t input = 0; input < tables.size(); ++input) {
    for (std::uint32_t column = 0; column < tables[input]->columns.size(); ++column) {
      if (is_column_read(*tables[input], column)) fields.push_back(make_field_output(input, column));
    }
  }
  return fields;
}

}  // namespace

ReduceSpec make_join_spec(const LogicalJoin& join, std::size_t input_count) {
  ReduceSpec spec{ReduceKind::Join, join.kind, join.multiple, static_cast<std::uint32_t>(input_count),
                  join.match_nulls};
  spec.asof = join.asof_tolerance.has_value();
  spec.tolerance = join.asof_tolerance.value_or(spec.tolerance);
  return spec;
}

std::uint64_t estimate_build_bytes(const PlannerContext& context, std::span<const StageInput> inputs,
                                   std::uint64_t row_overhead_bytes) {
  std::uint64_t bytes = 0;
  for (const StageInput& input : inputs) {
    const Table& table = context.get_table(input);
    const std::uint64_t size = table.get_data_size();
    bytes += size + (row_overhead_bytes == 0
                         ? 0
                         : size / std::max<std::uint64_t>(estimate_row_bytes(table), 1) * row_overhead_bytes);
  }
  return bytes;
}

bool can_use_broadcast_join(const PlannerContext& context, const LogicalJoin& join,
                            std::span<const StageInput> build_inputs) {
  // A retained result may lack the first input's distinct keys, which is all that a broadcast join cannot count.
  const bool is_retained = context.is_random_access() && !join.is_chain_step && join.kind != JoinKind::Cross;
  if (!context.capabilities.broadcast_join || (context.needs_key_statistics && !is_retained) || context.counts_first ||
      join.validate || join.asof_tolerance || is_left_nullable(join.kind) ||
      join.multiple == DuplicateMatchPolicy::Pair) {
    return false;
  }
  const std::uint64_t text_bytes = estimate_build_bytes(context, build_inputs, 0);
  return is_small_build_side(text_bytes, context.tables[0]->get_data_size(), context.options.thread_count) &&
         text_bytes + estimate_build_bytes(context, build_inputs, BroadcastJoin::kRowOverheadBytes) <=
             context.options.shuffle_budget / (is_retained ? 2 : 1);
}

Relation plan_join(const PlannerContext& context, const LogicalNode& node, std::vector<OutputColumn> outputs) {
  const auto& join = std::get<LogicalJoin>(node.operation);
  Relation relation{{.reduce = make_join_spec(join, node.children.size()),
                     .compared = join.compared,
                     .validate = join.validate,
                     .has_user_keys = join.kind != JoinKind::Cross,
                     .counts_every_match = context.needs_key_statistics},
                    std::move(outputs)};
  StagePlan& stage = relation.stage;
  for (std::size_t i = 0; i < node.children.size(); ++i) {
    stage.inputs.push_back(make_keyed_input(context, node.children[i], join.keys[i]));
    if (join.asof_tolerance) stage.inputs[i].asof = i == 0 ? AsofRole::Left : AsofRole::Right;
  }
  if ((context.logical.order == Order::Input || join.kind == JoinKind::Cross) &&
      can_use_broadcast_join(context, join, std::span(stage.inputs).subspan(1))) {
    stage.strategy = StageStrategy::BroadcastJoin;
  }
  add_normalized_columns(context, join, stage);
  relation.has_null_padding = is_outer_join(join.kind);
  if (context.is_random_access()) relation.retained_outputs = list_read_fields(context.tables);
  add_row_tracking(context, relation);
  add_suggestion_stage(context, stage.inputs, stage.reduce);
  stage.uses_runtime_filter = is_runtime_filter_beneficial(context, join, stage);
  return relation;
}

}  // namespace tenon
