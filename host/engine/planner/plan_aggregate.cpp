// Plans a group as a sort-merge aggregation. A distinct aggregate reads an extra input, whose stage removes duplicate
// values. With few keys each chunk is aggregated first; with more keys that repeat, rows are aggregated in a hash
// table.
#include <algorithm>
#include <array>
#include <map>
#include <ranges>
#include <unordered_set>

#include "host/engine/common/row_sample.hpp"
#include "host/engine/plan/kernel_specs.hpp"
#include "host/engine/planner/planner_context.hpp"
#include "host/engine/planner/statistics.hpp"

namespace tenon {
namespace {

/// Whether a chunk of the input has so few keys that aggregating it alone leaves much less to shuffle.
bool has_few_keys(const PlannerContext& context, const StageInput& input) {
  constexpr std::size_t kMaxKeys = 4096;
  const std::uint64_t chunk_bytes = context.options.chunk_bytes;
  if (input.key.empty()) return true;
  if (context.get_table(input).get_data_size() < 4 * chunk_bytes) return false;
  StagePlan stage{{input}};
  stage.layout = make_layout(stage, {}, {});
  std::unordered_set<std::string> keys;
  std::uint64_t row_count = 0;
  RowSample(context.get_table(input), 1, std::min<std::uint64_t>(chunk_bytes, 256 << 10), chunk_bytes)
      .for_each_row(stage, 0, [&](EncodedRow row) {
        if (keys.size() < kMaxKeys) keys.emplace(to_string_view(row.get_key()));
        ++row_count;
      });
  return keys.size() < kMaxKeys && keys.size() * 3 <= row_count;
}

class AggregatePlanner {
 public:
  AggregatePlanner(const PlannerContext& context, const LogicalNode& node, std::vector<OutputColumn> outputs)
      : context_(context),
        input_count_(static_cast<std::uint32_t>(node.children.size())),
        relation_{{}, std::move(outputs)} {
    const auto& aggregate = std::get<LogicalAggregate>(node.operation);
    stage_.reduce = {ReduceKind::Aggregate, aggregate.kind, DuplicateMatchPolicy::All, input_count_, true};
    stage_.has_user_keys = !aggregate.keys[0].empty();
    distinct_key_ = aggregate.distinct_key;
    for (std::uint32_t i = 0; i < input_count_; ++i) {
      stage_.inputs.push_back(make_keyed_input(context, node.children[i], aggregate.keys[i]));
      stage_.inputs.back().is_key_addressable = true;
    }
  }

  Relation plan() && {
    for (OutputColumn& output : relation_.outputs) {
      if (output.details->is_distinct) output.refs[0] = plan_distinct_values(output.refs[0], output);
    }
    if (!stage_.has_user_keys) stage_.inputs.push_back({SourceKind::EmptyRow});  // a grand total always has a row
    relation_.has_null_padding = input_count_ > 1 || !stage_.has_user_keys;
    add_row_tracking(context_, relation_);
    if (input_count_ == 1) context_.plan.match_count_source = MatchCountSource::AllRows;
    is_chunk_preaggregation_beneficial() ? plan_chunk_preaggregation()
                                         : add_suggestion_stage(context_, stage_.inputs, stage_.reduce);
    return std::move(relation_);
  }

 private:
  /// Finishes `upstream`, and returns it as an input with the key of `scan`, whose fields are in `key_columns`.
  StageInput make_input_keyed_like(const StageInput& scan, Relation& upstream,
                                   std::span<const std::uint32_t> key_columns) const {
    StageInput input = make_upstream_input(context_, upstream, std::move(upstream.outputs), "");
    input.key = scan.key;
    for (std::size_t part = 0; part < input.key.size(); ++part) input.key[part].part.column = key_columns[part];
    input.row_id_input = scan.row_id_input;
    return input;
  }

  /// Adds an input that has each key's distinct values of `column` once, and returns its column of values.
  ColumnRef plan_distinct_values(ColumnRef column, const OutputColumn& aggregate) {
    const bool needs_file_order = aggregate.kind == OutputOpcode::List;
    const auto [entry, is_new] = distinct_inputs_.try_emplace({column, needs_file_order});
    if (!is_new) return entry->second;
    const StageInput scan = stage_.inputs[column.input];
    Relation values{{.inputs = {scan}, .reduce = {.reduce_kind = ReduceKind::Distinct, .match_nulls = true}}};
    StageInput& source = values.stage.inputs[0];
    source.is_counted = false;
    if (!source.skip_invalid) source.checks.clear();
    source.key.push_back({distinct_key_, aggregate.details->value_format});
    source.key.back().part.column = column.column;
    for (const KeyColumn& key : source.key) values.outputs.push_back(make_field_output(0, key.part.column));
    if (needs_file_order) {
      std::array keys{make_row_id_key(make_row_id_output(0))};
      sort_rows(context_, values, keys, "");
    }
    const auto key_size = static_cast<std::uint32_t>(scan.key.size());
    stage_.inputs.push_back(
        make_input_keyed_like(scan, values, std::vector(std::from_range, std::views::iota(0U, key_size))));
    return entry->second = {static_cast<std::uint32_t>(stage_.inputs.size() - 1), key_size};
  }

  bool is_chunk_preaggregation_beneficial() const {
    constexpr std::uint32_t kMaxInputCount = 32;
    if (context_.is_random_access() || context_.options.tuning.general_path || !stage_.match_tracking.empty() ||
        !relation_.order.empty() || input_count_ > kMaxInputCount) {
      return false;
    }
    const std::span scans(stage_.inputs.data(), input_count_);
    return has_few_keys(context_, scans[find_largest_input(context_, scans)]);
  }

  /// Replaces each scan by a stage that aggregates every chunk, so that only those partial results are shuffled.
  void plan_chunk_preaggregation() {
    std::vector<OutputSet> partials(input_count_);
    for (OutputColumn& output : relation_.outputs) split_aggregate(output, partials);
    MatchTracking row_counts{.are_row_counts = true};
    for (std::uint32_t input = 0; input < input_count_; ++input) {
      if (input_count_ > 1) {
        row_counts.numbers.push_back(make_field_output(input, partials[input].add({OutputOpcode::RowCount, {{0}}})));
        row_counts.inputs.push_back(input);
      }
      const StageInput scan = std::move(stage_.inputs[input]);
      std::vector<std::uint32_t> key_columns;
      key_columns.reserve(scan.key.size());
      for (const KeyColumn& key : scan.key)
        key_columns.push_back(partials[input].add(make_field_output(0, key.part.column)));
      Relation chunks{
          {.inputs = {scan}, .reduce = {ReduceKind::Aggregate, JoinKind::Full}, .strategy = StageStrategy::Streaming},
          partials[input].take()};
      stage_.inputs[input] = make_input_keyed_like(scan, chunks, key_columns);
    }
    stage_.reports_matches = false;
    stage_.suggests_from_inputs = stage_.has_user_keys;
    if (input_count_ > 1) stage_.match_tracking = {std::move(row_counts)};
  }

  /// Rewrites `output` to merge partial results, which it adds to `partials`.
  void split_aggregate(OutputColumn& output, std::span<OutputSet> partials) const {
    if (output.kind == OutputOpcode::Coalesce) {
      for (ColumnRef& ref : output.refs) ref.column = partials[ref.input].add(make_field_output(0, ref.column));
      return;
    }
    ColumnRef& ref = output.refs[0];
    if (ref.input >= input_count_) return;
    const bool is_sum = output.kind == OutputOpcode::Sum || output.kind == OutputOpcode::Mean;
    ValueFormat& format = output.details.edit().value_format;
    ref.column =
        partials[ref.input].add({is_sum ? OutputOpcode::PartialSum : output.kind,
                                 {{0, ref.column}},
                                 OutputColumn::Details{.names = output.details->names, .value_format = format}});
    if (output.kind == OutputOpcode::RowCount) output.kind = OutputOpcode::Sum;
    if (is_sum) format = {.options = {.kind = ValueKind::PartialSum}};
    format.nulls.clear();
  }

  const PlannerContext& context_;
  const std::uint32_t input_count_;
  KeyColumnSpec distinct_key_;
  Relation relation_;
  StagePlan& stage_ = relation_.stage;
  std::map<std::pair<ColumnRef, bool>, ColumnRef> distinct_inputs_;  // by column, and whether it is in file order
};

}  // namespace

Relation plan_aggregate(const PlannerContext& context, const LogicalNode& node, std::vector<OutputColumn> outputs) {
  return AggregatePlanner(context, node, std::move(outputs)).plan();
}

void plan_hash_preaggregation(const PlannerContext& context, StagePlan& stage) {
  // Above this key count, the table misses the caches so often that sorting is as fast.
  constexpr double kMaxKeyCount = 1 << 21;
  // Keys that repeat in step with the sample mislead it. Every row is then retained, so it may grow only this much.
  constexpr double kMaxRowGrowth = 5;
  if (stage.reduce.reduce_kind != ReduceKind::Aggregate || stage.strategy != StageStrategy::SortMerge ||
      !context.capabilities.partial_aggregate || !stage.match_tracking.empty() || stage.is_retained ||
      !stage.layout.supports_accumulators() || stage.inputs[0].source != SourceKind::Table) {
    return;
  }
  const std::uint32_t index = find_largest_input(context, std::span(stage.inputs).first(stage.reduce.input_count));
  const Table& table = context.get_table(stage.inputs[index]);
  if (table.get_data_size() < context.options.chunk_bytes) return;
  const KeyEstimate estimate = estimate_keys(table, stage, index);
  if (estimate.row_count == 0 || estimate.key_count > kMaxKeyCount) return;
  const double growth =
      1 +
      (compile_partial_aggregate_spec(stage, index).get_accumulator_bytes() + estimate.key_bytes) / estimate.row_bytes;
  const double retained_fraction = estimate.key_count / estimate.row_count * growth;
  if (retained_fraction <= 1 && growth <= kMaxRowGrowth)
    stage.layout.set_partial_aggregate(
        PartialAggregatePlan{static_cast<std::uint64_t>(estimate.key_count), retained_fraction});
}

}  // namespace tenon
