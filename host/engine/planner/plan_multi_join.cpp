// Plans a chain, which is a left-deep tree of joins.
//
// If every step is an inner or left join with a small right input, the chain is one stage: a pipeline of hash tables.
// Otherwise each step is a stage. Its rows then carry the row id of each input, to count matched rows and, unless every
// step is a broadcast join, to restore input order in a final sort.
#include <algorithm>
#include <array>
#include <ranges>

#include "host/engine/planner/planner_context.hpp"

namespace tenon {
namespace {

class MultiJoinPlanner {
 public:
  MultiJoinPlanner(const PlannerContext& context, const LogicalNode& root) : context_(context) {
    std::vector<const LogicalNode*> nodes;
    for (const LogicalNode* node = &root; node->get_if<LogicalJoin>() != nullptr; node = node->children.data())
      nodes.push_back(node);
    for (const LogicalNode* node : std::views::reverse(nodes)) {
      const auto& join = std::get<LogicalJoin>(node->operation);
      if (scans_.empty()) scans_.push_back(make_keyed_input(context, node->children[0], join.keys[0]));
      scans_.push_back(make_keyed_input(context, node->children[1], join.keys[1]));
      joins_.push_back(&join);
      if (join.kind != JoinKind::Left && join.kind != JoinKind::Full) last_dropping_input_ = get_last_input();
      add_suggestions(get_last_input());
    }
  }

  Relation plan(std::vector<OutputColumn> outputs) {
    return can_use_pipeline() ? plan_pipeline(std::move(outputs)) : plan_stages(std::move(outputs));
  }

 private:
  std::uint32_t get_last_input() const { return static_cast<std::uint32_t>(joins_.size()); }

  /// The step that joins `input`.
  const LogicalJoin& get_join(std::uint32_t input) const { return *joins_[input - 1]; }

  /// The inputs before `end` whose columns are in the result.
  std::vector<std::uint32_t> list_joined_inputs(std::uint32_t end) const {
    std::vector<std::uint32_t> inputs{0};
    for (std::uint32_t input = 1; input < end; ++input) {
      if (has_right_columns(get_join(input).kind)) inputs.push_back(input);
    }
    return inputs;
  }

  /// Compares the right input with the input that the left key comes from, if there is a single one.
  void add_suggestions(std::uint32_t input) const {
    const LogicalJoin& join = get_join(input);
    const std::uint32_t left = join.keys[0][0].source.refs[0].input;
    std::array inputs{scans_[left], scans_[input]};
    inputs[0].key.clear();
    for (const KeyExpression& key : join.keys[0]) {
      if (key.source.refs[0].input != left) return;
      inputs[0].key.push_back(bind_key_to_column(key, key.source.refs[0].column));
    }
    add_suggestion_stage(context_, inputs, make_join_spec(join, 2));
  }

  bool can_use_pipeline() const {
    const auto is_pipelined = [](const LogicalJoin* join) {
      return (join->kind == JoinKind::Inner || join->kind == JoinKind::Left) && !join->validate &&
             join->multiple != DuplicateMatchPolicy::Pair;
    };
    if (!context_.capabilities.join_pipeline || context_.is_random_access() || !context_.unmatched_inputs.empty() ||
        !std::ranges::all_of(joins_, is_pipelined)) {
      return false;
    }
    const std::span build_inputs = std::span(scans_).subspan(1);
    const bool is_count_only = context_.options.mode == ResultMode::CountOnly;
    const std::uint64_t max_build_bytes = std::max<std::uint64_t>(context_.tables[0]->get_data_size(), 4 << 20);
    return (is_count_only ||
            (!context_.counts_first && estimate_build_bytes(context_, build_inputs, 0) <= max_build_bytes)) &&
           estimate_build_bytes(context_, build_inputs, JoinPipeline::kRowOverheadBytes) <=
               context_.options.shuffle_budget;
  }

  Relation plan_pipeline(std::vector<OutputColumn> outputs) {
    if (context_.needs_key_statistics) context_.plan.key_count_stage = plan_key_count();
    Relation relation{{.reduce = make_join_spec(get_join(1), scans_.size()),
                       .strategy = StageStrategy::JoinPipeline,
                       .has_user_keys = true,
                       .counts_every_match = context_.needs_key_statistics},
                      std::move(outputs)};
    for (std::uint32_t input = 1; input <= get_last_input(); ++input) {
      const LogicalJoin& join = get_join(input);
      JoinStepPlan& step = relation.stage.join_steps.emplace_back(join.kind);
      relation.has_null_padding |= is_outer_join(join.kind);
      for (std::size_t part = 0; input > 1 && part < join.keys[0].size(); ++part) {
        const KeyExpression& key = join.keys[0][part];
        TENON_ASSERT(key.source.refs.size() == 1);  // only right and full joins coalesce a key
        step.key.push_back({key.source.refs[0], key.key});
      }
    }
    relation.stage.inputs = std::move(scans_);
    return relation;
  }

  ConstPtr<StagePlan> plan_key_count() const {
    Relation relation{{.inputs = {scans_[0]},
                       .reduce = {ReduceKind::Distinct},
                       .reported_inputs = {0},
                       .reports_matches = false,
                       .has_user_keys = true}};
    relation.stage.inputs[0].is_counted = false;
    return finish_stage(context_, relation, {}, {});
  }

  Relation plan_stages(std::vector<OutputColumn> outputs) {
    context_.plan.match_count_source = MatchCountSource::Bitmap;
    context_.plan.tracked_inputs.assign_range(std::views::iota(std::size_t{0}, scans_.size()));
    for (std::uint32_t input = 1; input <= get_last_input(); ++input)
      is_broadcast_.push_back(can_use_broadcast_join(context_, get_join(input), {&scans_[input], 1}));
    const std::size_t output_count = outputs.size();
    if (!is_in_input_order(get_last_input())) {
      for (const std::uint32_t input : list_joined_inputs(get_last_input() + 1))
        outputs.push_back(make_row_id_output(input));
    }
    Relation relation = plan_step(get_last_input(), std::move(outputs));
    for (OutputColumn& row_id : std::span(relation.outputs).subspan(output_count))
      relation.order.push_back(make_row_id_key(std::move(row_id)));
    relation.outputs.resize(output_count);
    return relation;
  }

  /// Whether the steps up to the one that joins `input` keep the order of the first input.
  bool is_in_input_order(std::uint32_t input) const {
    return !std::ranges::contains(is_broadcast_ | std::views::take(input), false);
  }

  /// Rewrites `output` for the stage that joins `input`. What it reads from earlier inputs becomes one column of
  /// `left`, which is what the stage before must output.
  static void split_output(OutputColumn& output, std::uint32_t input, OutputSet& left) {
    const auto right_count = static_cast<std::size_t>(output.refs.end()[-1].input == input);
    const ColumnRef right{1, output.refs.end()[-1].column};
    OutputColumn earlier{output.kind, {}, output.details};
    for (std::size_t i = 0; i + right_count < output.refs.size(); ++i) earlier.refs.push_back(output.refs[i]);
    output.refs = {};
    if (earlier.refs.size() != 0) output.refs.push_back({0, left.add(earlier)});
    if (right_count != 0) output.refs.push_back(right);
    if (output.kind != OutputOpcode::SourceIndicator) return;
    // The earlier names arrive as one field, so only the right input needs its name.
    if (right_count != 0) output.details.edit().names = {"", earlier.details->names[earlier.refs.size()]};
  }

  Relation plan_step(std::uint32_t input, std::vector<OutputColumn> outputs) {
    const LogicalJoin& join = get_join(input);
    const std::vector<std::uint32_t> joined_inputs = list_joined_inputs(input);
    Relation relation{{.reduce = make_join_spec(join, 2),
                       .strategy = is_broadcast_[input - 1] ? StageStrategy::BroadcastJoin : StageStrategy::SortMerge,
                       .validate = join.validate,
                       .reported_inputs = {input == 1 ? std::optional<std::size_t>(0) : std::nullopt, input},
                       .reports_matches = false,
                       .has_user_keys = true},
                      std::move(outputs)};
    std::vector<OutputColumn> row_ids{std::from_range, joined_inputs | std::views::transform(make_row_id_output)};
    if (input == 1) {
      relation.stage.inputs.push_back(scans_[0]);
    } else {
      OutputSet left;
      for (OutputColumn& output : relation.outputs) split_output(output, input, left);
      for (OutputColumn& row_id : row_ids) split_output(row_id, input, left);
      std::vector<KeyColumn> key;
      for (const KeyExpression& column : join.keys[0])
        key.push_back(bind_key_to_column(column, left.add(column.source)));
      StageInput& left_input = relation.stage.inputs.emplace_back(plan_left_input(input, left.take(), row_ids));
      left_input.key = std::move(key);
      left_input.row_id_column = row_ids[0].refs[0].column;
    }
    relation.stage.inputs.push_back(scans_[input]);
    relation.has_null_padding = is_outer_join(join.kind) || relation.stage.inputs[0].fill == kNullPaddingText;
    relation.stage.match_tracking = plan_match_tracking(input, joined_inputs, row_ids);
    return relation;
  }

  /// The steps before `input` as a stage input with the given columns, among which are `row_ids`.
  StageInput plan_left_input(std::uint32_t input, std::vector<OutputColumn> columns,
                             std::span<const OutputColumn> row_ids) {
    const std::string_view fill = context_.logical.fill.empty() && !context_.is_random_access() ? "" : kNullPaddingText;
    Relation left = plan_step(input - 1, std::move(columns));
    // Pairing depends on the order of the left rows. For other joins one sort at the end is enough.
    if (get_join(input).multiple == DuplicateMatchPolicy::Pair && !is_in_input_order(input - 1)) {
      KeyExpressions keys;
      for (const OutputColumn& row_id : row_ids) keys.push_back(make_row_id_key(left.outputs[row_id.refs[0].column]));
      sort_rows(context_, left, keys, fill);
    }
    return make_upstream_input(context_, left, std::move(left.outputs), fill);
  }

  /// A row of the first input is matched if it has a match at every step, or at any anti join. A row of a later input
  /// is matched if it is joined to an earlier input's row and no later step drops it.
  std::vector<MatchTracking> plan_match_tracking(std::uint32_t input, std::span<const std::uint32_t> joined_inputs,
                                                 std::span<const OutputColumn> row_ids) const {
    const JoinKind kind = get_join(input).kind;
    const auto add_joined_inputs = [&](MatchTracking& tracking) {
      tracking.numbers.append_range(row_ids);
      tracking.inputs.append_range(joined_inputs);
      tracking.joined_count = row_ids.size();
    };
    MatchTracking matches{.marks_later_inputs = input == last_dropping_input_ && kind != JoinKind::Anti,
                          .marks_first_input = input == get_last_input() || kind == JoinKind::Anti};
    if (input >= last_dropping_input_ || !has_right_columns(kind)) {
      matches.numbers.push_back(make_row_id_output(1));
      matches.inputs.push_back(input);
    }
    if (matches.marks_later_inputs || matches.marks_first_input) add_joined_inputs(matches);
    std::vector<MatchTracking> trackings;
    if (!matches.numbers.empty()) trackings.push_back(std::move(matches));
    // The rows that survive an anti join are those without a match.
    if (input == last_dropping_input_ && kind == JoinKind::Anti && joined_inputs.size() > 1)
      add_joined_inputs(trackings.emplace_back(MatchTracking{.reads_output_rows = true, .marks_later_inputs = true}));
    return trackings;
  }

  const PlannerContext& context_;
  std::vector<StageInput> scans_;  // per input; the first has the first step's key
  std::vector<const LogicalJoin*> joins_;
  std::vector<bool> is_broadcast_;         // per step
  std::uint32_t last_dropping_input_ = 0;  // that of the last step that can drop rows of the steps before
};

}  // namespace

Relation plan_multi_join(const PlannerContext& context, const LogicalNode& node, std::vector<OutputColumn> outputs) {
  return MultiJoinPlanner(context, node).plan(std::move(outputs));
}

}  // namespace tenon
