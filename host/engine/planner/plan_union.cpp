// Plans a union: a concatenation of chunks, or a shuffle if it has an order by key or removes duplicates.
#include "host/engine/planner/planner_context.hpp"

namespace tenon {

Relation plan_union(const PlannerContext& context, const LogicalNode& node, std::vector<OutputColumn> outputs) {
  const auto& operation = std::get<LogicalUnion>(node.operation);
  const auto input_count = static_cast<std::uint32_t>(node.children.size());
  Relation relation{{.reduce = {.input_count = input_count, .match_nulls = operation.match_nulls}}, std::move(outputs)};
  StagePlan& stage = relation.stage;
  const bool has_keys = !operation.keys[0].empty();
  stage.has_user_keys =
      has_keys && (context.logical.order != Order::Input || operation.is_distinct || context.needs_key_statistics);
  for (std::uint32_t i = 0; i < input_count; ++i)
    stage.inputs.push_back(
        make_keyed_input(context, node.children[i], stage.has_user_keys ? operation.keys[i] : KeyExpressions{}));
  if (operation.is_distinct) stage.reduce.reduce_kind = ReduceKind::Distinct;
  if (stage.has_user_keys) {
    add_suggestion_stage(context, stage.inputs, stage.reduce);
  } else if (operation.is_distinct) {
    set_sort_keys(stage, operation.distinct_columns, context.logical.fill);
  } else {
    stage.strategy = StageStrategy::Streaming;
  }
  relation.has_null_padding = input_count > 1;
  context.plan.match_count_source = MatchCountSource::AllRows;
  add_row_tracking(context, relation);
  return relation;
}

}  // namespace tenon
