// Finishes stages, and connects one stage to the next.
#include <algorithm>

#include "host/engine/planner/planner_context.hpp"
#include "host/engine/planner/value_binder.hpp"

namespace tenon {
namespace {

/// Replaces `output` by a reference to the column of the next stage's input that holds it.
void rebind_output(OutputColumn& output, OutputSet& columns) {
  output = {.refs = {{0, columns.add(output)}}, .details = OutputColumn::Details{.fill = output.details->fill}};
}

Relation make_streaming_relation(StageInput input, std::vector<OutputColumn> outputs) {
  Relation relation{{.strategy = StageStrategy::Streaming}, std::move(outputs), {}, input.fill == kNullPaddingText};
  relation.stage.inputs.push_back(std::move(input));
  return relation;
}

/// Whether the stage only concatenates its inputs, so that it can sort by `keys` itself.
bool can_sort_in_stage(const StagePlan& stage, std::span<const KeyExpression> keys) {
  const auto is_field = [](const KeyExpression& key) {
    return key.source.kind <= OutputOpcode::UnionColumn &&
           !std::ranges::contains(key.source.refs, kRowIdColumn, &ColumnRef::column);
  };
  return stage.strategy == StageStrategy::Streaming && stage.reduce.reduce_kind == ReduceKind::UnionAll &&
         stage.inputs[0].key.empty() && std::ranges::all_of(keys, is_field);
}

}  // namespace

std::uint32_t OutputSet::add(const OutputColumn& output) {
  std::size_t hash = 0;
  for (const ColumnRef ref : output.refs) hash = (hash * 1'000'003 + ref.input) * 1'000'003 + ref.column;
  const auto [first, last] = indexes_by_hash_.equal_range(hash);
  auto found = std::find_if(first, last, [&](const auto& entry) { return outputs_[entry.second] == output; });
  if (found == last) {
    found = indexes_by_hash_.emplace(hash, static_cast<std::uint32_t>(outputs_.size()));
    outputs_.push_back(output);
  }
  return found->second;
}

RowLayout make_layout(const StagePlan& stage, std::span<const OutputColumn> outputs, const OutputFormat& format,
                      std::span<const OutputColumn> retained_outputs) {
  RowLayout layout(stage, format.get_stored_delimiter());
  layout.add_outputs(retained_outputs, true);
  layout.add_outputs(outputs, stage.is_retained || format.has_literals());
  layout.finish(stage);
  return layout;
}

ConstPtr<StagePlan> finish_stage(const PlannerContext& context, Relation& relation,
                                 std::span<const OutputColumn> outputs, const OutputFormat& format) {
  const auto stage = std::make_shared<StagePlan>(std::move(relation.stage));
  stage->layout = make_layout(*stage, outputs, format, std::exchange(relation.retained_outputs, {}));
  plan_hash_preaggregation(context, *stage);
  plan_prefix_compression(context, *stage, outputs, format);
  return stage;
}

StageInput make_upstream_input(const PlannerContext& context, Relation& relation, std::vector<OutputColumn> outputs,
                               std::string_view fill) {
  StageInput input{.source = SourceKind::Upstream,
                   .outputs = std::move(outputs),
                   .fill = std::string(relation.has_null_padding ? fill : ""),
                   .max_upstream_rows = relation.limit};
  input.outputs.shrink_to_fit();
  input.upstream = finish_stage(context, relation, input.outputs, make_stored_format(context.delimiter, input.fill));
  return input;
}

Relation read_stage(ConstPtr<StagePlan> stage, std::vector<OutputColumn> outputs, std::string_view fill,
                    std::uint64_t limit) {
  OutputSet columns;
  for (OutputColumn& output : outputs) rebind_output(output, columns);
  return make_streaming_relation({.source = SourceKind::Upstream,
                                  .upstream = std::move(stage),
                                  .outputs = columns.take(),
                                  .fill = std::string(fill),
                                  .max_upstream_rows = limit},
                                 std::move(outputs));
}

void add_stage_boundary(const PlannerContext& context, Relation& relation, std::span<KeyExpression> keys,
                        std::string_view fill) {
  OutputSet columns;
  for (OutputColumn& output : relation.outputs) rebind_output(output, columns);
  for (KeyExpression& key : keys) rebind_output(key.source, columns);
  StageInput input = make_upstream_input(context, relation, columns.take(), fill);
  relation = make_streaming_relation(std::move(input), std::move(relation.outputs));
}

void set_sort_keys(StagePlan& stage, std::span<const KeyExpression> keys, std::string_view fill) {
  for (StageInput& input : stage.inputs) input.key.reserve(keys.size());
  for (const KeyExpression& key : keys) {
    for (StageInput& input : stage.inputs) {
      input.key.push_back(bind_key_to_column(key, kNoColumn));
      input.key.back().constant = key.source.details->fill.value_or(std::string(fill));
    }
    for (const ColumnRef ref : key.source.refs) {
      KeyColumn& column = stage.inputs[ref.input].key.back();
      column.part.column = ref.column;
      if (!key.input_formats.empty()) column.value_format = key.input_formats[ref.input];
    }
  }
  stage.strategy = StageStrategy::SortMerge;
}

void sort_rows(const PlannerContext& context, Relation& relation, std::span<KeyExpression> keys, std::string_view fill,
               std::optional<std::uint64_t> rows_per_chunk) {
  if (!can_sort_in_stage(relation.stage, keys)) {
    for (const KeyExpression& key : keys) {
      if (!key.input_formats.empty()) throw_mixed_formats(key.name);
    }
    add_stage_boundary(context, relation, keys, fill);
  }
  set_sort_keys(relation.stage, keys, fill);
  if (!rows_per_chunk) return;
  relation.stage.strategy = StageStrategy::Streaming;
  relation.stage.rows_per_chunk = *rows_per_chunk;
}

Schema replace_outputs(Schema schema, std::vector<OutputColumn> outputs) {
  auto next = outputs.begin();
  schema.for_each_output([&](OutputColumn& output) { output = std::move(*next++); });
  TENON_ASSERT(next == outputs.end());
  return schema;
}

}  // namespace tenon
