#include "host/engine/planner/explain.hpp"

#include <algorithm>
#include <format>
#include <ranges>

#include "host/engine/enum_names.hpp"
#include "host/engine/planner/statistics.hpp"
#include "host/io/column_names.hpp"
#include "host/io/terminal_escape.hpp"

namespace tenon {
namespace {

/// Estimates for a stage input or output.
struct Cardinalities {
  double row_count = 0;
  double key_count = 0;
};

/// Assumes that rows spread evenly over keys, and that the keys of the input with fewer all occur in the other.
double estimate_join_rows(Cardinalities left, Cardinalities right, JoinKind kind, DuplicateMatchPolicy multiple) {
  const double shared_key_count = std::min(left.key_count, right.key_count);
  const double matched_left = left.row_count * shared_key_count / std::max(left.key_count, 1.0);
  const double matched_right = right.row_count * shared_key_count / std::max(right.key_count, 1.0);
  if (kind == JoinKind::Semi) return matched_left;
  if (kind == JoinKind::Anti) return left.row_count - matched_left;
  const double joined = multiple == DuplicateMatchPolicy::All
                            ? matched_left * matched_right / std::max(shared_key_count, 1.0)
                        : multiple == DuplicateMatchPolicy::Pair ? std::min(matched_left, matched_right)
                                                                 : matched_left;
  return joined + (is_outer_join(kind) && kind != JoinKind::Right ? left.row_count - matched_left : 0) +
         (is_left_nullable(kind) ? right.row_count - matched_right : 0);
}

double estimate_output_rows(const StagePlan& stage, std::span<const Cardinalities> inputs) {
  const ReduceSpec& reduce = stage.reduce;
  Cardinalities result = inputs[0];
  for (std::uint32_t i = 1; i < reduce.input_count; ++i) {
    if (reduce.reduce_kind != ReduceKind::Join) {
      result = {result.row_count + inputs[i].row_count, std::max(result.key_count, inputs[i].key_count)};
      continue;
    }
    const bool is_step = !stage.join_steps.empty();
    if (is_step && i > 1) result.key_count = inputs[i].key_count;
    result.row_count = estimate_join_rows(result, inputs[i], is_step ? stage.join_steps[i - 1].kind : reduce.join_kind,
                                          reduce.asof ? DuplicateMatchPolicy::Last : reduce.multiple);
  }
  return reduce.reduce_kind == ReduceKind::Aggregate || reduce.reduce_kind == ReduceKind::Distinct ? result.key_count
                                                                                                   : result.row_count;
}

std::string describe_strategy(const StagePlan& stage) {
  const ReduceSpec& reduce = stage.reduce;
  if (stage.strategy == StageStrategy::JoinPipeline) return "broadcast join pipeline";
  if (reduce.reduce_kind == ReduceKind::Join) {
    return std::format("{} {}{} join", stage.strategy == StageStrategy::SortMerge ? "sort-merge" : "broadcast",
                       reduce.asof ? "as-of " : "", to_string(reduce.join_kind));
  }
  const bool is_streaming = stage.strategy == StageStrategy::Streaming;
  if (reduce.reduce_kind == ReduceKind::Aggregate) return is_streaming ? "chunk pre-aggregation" : "sort aggregation";
  if (reduce.reduce_kind == ReduceKind::Distinct) return "sort distinct";
  if (stage.rows_per_chunk != kNoLimit) return std::format("top {} per chunk", stage.rows_per_chunk);
  return is_streaming ? "streaming copy" : "sort";
}

std::string join_list(const std::vector<std::string>& items, std::string_view separator = ", ") {
  return {std::from_range, std::views::join_with(items, separator)};
}

class PlanFormatter {
 public:
  PlanFormatter(const PhysicalPlan& plan, const Tables& tables, const std::vector<std::string>& input_names)
      : plan_(plan), tables_(tables), input_names_(input_names) {}

  std::string format(const LogicalPlan& logical) && {
    text_ = "Logical plan\n";
    add_node(logical.root, 1);
    text_ += "Physical plan\n";
    if (plan_.key_count_stage) add_stage(*plan_.key_count_stage, kNoLimit);
    add_stage(*plan_.result.stage, plan_.result.limit);
    add_line(1, std::format("Result: stage {}{}", stage_count_, plan_.output ? "" : ", counted only"));
    for (const OutputPlan& output : plan_.unmatched) add_side_file(output, "Unmatched");
    if (plan_.rejects) add_side_file(*plan_.rejects, "Rejected");
    if (!plan_.device_reason.empty())
      add_line(0, std::format("Device: {} ({})", get_device_name(plan_.device), plan_.device_reason));
    return std::move(text_);
  }

 private:
  void add_line(std::size_t depth, const std::string& line) {
    text_.append(2 * depth, ' ').append(escape_for_terminal(line)) += '\n';
  }

  std::string get_name(ColumnRef ref) const {
    return input_names_[ref.input] + (ref.column == kNoColumn ? "" : "." + tables_[ref.input]->columns[ref.column]);
  }

  std::string describe_output(const OutputColumn& output) const {
    if (output.kind >= OutputOpcode::RowCount) return output.details->names[0];
    if (output.kind > OutputOpcode::UnionColumn) return "a generated column";
    std::vector<std::string> names;
    for (const ColumnRef ref : output.refs) {
      if (ref.column != kNoColumn) names.push_back(get_name(ref));
    }
    return names.size() == 1 ? names[0] : "coalesce(" + join_list(names) + ")";
  }

  std::string describe_key(const KeyExpressions& key) const {
    std::vector<std::string> names;
    for (const KeyExpression& column : key)
      names.push_back(describe_output(column.source) + (column.key.part.descending ? " descending" : ""));
    return join_list(names);
  }

  std::string describe_keys(const std::vector<KeyExpressions>& keys) const {
    if (keys[0].empty()) return "";
    std::vector<std::string> sides;
    sides.reserve(keys.size());
    for (const KeyExpressions& key : keys)
      sides.push_back(key.size() == 1 ? describe_key(key) : "(" + describe_key(key) + ")");
    return " on " + join_list(sides, " = ");
  }

  std::string describe(const LogicalNode& /*node*/, const LogicalScan& scan) const {
    return "Scan " + input_names_[scan.input];
  }

  std::string describe(const LogicalNode& node, const LogicalFilter& filter) const {
    const auto input = static_cast<std::uint32_t>(std::get<LogicalScan>(node.children[0].operation).input);
    std::vector<std::string> conditions;
    conditions.reserve(filter.conditions.size());
    for (const ScanFilter& condition : filter.conditions) {
      std::vector<std::string> values;
      values.reserve(condition.texts.size());
      for (const std::string& text : condition.texts) values.push_back(quote_value(text));
      const bool is_negated = condition.test == Filter::Test::Unequal;
      const std::string name = get_name({input, condition.key.part.column});
      conditions.push_back(values.size() == 1
                               ? std::format("{} {} {}", name, is_negated ? "!=" : "=", values[0])
                               : std::format("{} {}in ({})", name, is_negated ? "not " : "", join_list(values)));
    }
    return "Filter " + join_list(conditions);
  }

  std::string describe(const LogicalNode& /*node*/, const LogicalJoin& join) const {
    return std::format("Join {}{}{}", join.asof_tolerance ? "as-of " : "", to_string(join.kind),
                       describe_keys(join.keys));
  }

  std::string describe(const LogicalNode& /*node*/, const LogicalAggregate& aggregate) const {
    return "Aggregate" + describe_keys(aggregate.keys);
  }

  std::string describe(const LogicalNode& /*node*/, const LogicalUnion& operation) const {
    return (operation.is_distinct ? "Union distinct" : "Union all") + describe_keys(operation.keys);
  }

  std::string describe(const LogicalNode& /*node*/, const LogicalSort& sort) const {
    return "Sort " + describe_key(sort.keys);
  }

  static std::string describe(const LogicalNode& /*node*/, const LogicalLimit& limit) {
    return std::format("Limit {}", limit.row_count);
  }

  static std::string describe(const LogicalNode& /*node*/, const LogicalProject& project) {
    return "Project " + io::format_name_list(get_column_names(project.schema.columns));
  }

  void add_node(const LogicalNode& node, std::size_t depth) {
    add_line(depth, std::visit([&](const auto& operation) { return this->describe(node, operation); }, node.operation));
    for (const LogicalNode& child : node.children) add_node(child, depth + 1);
  }

  /// Adds the stage that the input reads, if any, and returns the input's description.
  std::string add_input(const StagePlan& stage, std::uint32_t index, Cardinalities& estimate) {
    const StageInput& input = stage.inputs[index];
    std::string source = input.source == SourceKind::EmptyRow ? "one empty row" : "rejected rows";
    if (input.source == SourceKind::Table) {
      const KeyEstimate keys = estimate_keys(*tables_[*input.input], stage, index);
      estimate = {keys.row_count, keys.key_count};
      source = "scan " + input_names_[*input.input] + (input.filters.empty() ? "" : ", filtered") +
               (input.skips_matched_rows ? ", without matched rows" : "");
    } else if (input.source == SourceKind::Upstream) {
      const double row_count = add_stage(*input.upstream, input.max_upstream_rows);
      estimate = {row_count, row_count};
      source = std::format("stage {}", stage_count_);
    } else {
      return source;
    }
    return std::format("{}, about {:.0f} rows, key columns: {}, stored fields: {}", source, estimate.row_count,
                       input.key.size(), stage.layout.get_stored_columns(index).size());
  }

  /// Returns the estimated number of its rows that are used.
  double add_stage(const StagePlan& stage, std::uint64_t limit) {
    std::vector<Cardinalities> estimates(stage.inputs.size());
    std::vector<std::string> inputs;
    inputs.reserve(stage.inputs.size());
    for (std::uint32_t i = 0; i < stage.inputs.size(); ++i) inputs.push_back(add_input(stage, i, estimates[i]));
    // The left key of a later step of a chain is not sampled, and is assumed to refer to the right input's.
    if (stage.reduce.reduce_kind == ReduceKind::Join && stage.inputs[0].upstream)
      estimates[0].key_count = estimates[1].key_count;
    const double row_count = std::min({estimate_output_rows(stage, estimates), static_cast<double>(limit),
                                       static_cast<double>(stage.rows_per_chunk)});
    add_line(1, std::format("Stage {}: {}, about {:.0f} rows, on {}", ++stage_count_, describe_strategy(stage),
                            row_count, get_device_name(plan_.device)));
    for (const std::string& input : inputs) add_line(2, "input: " + input);
    if (stage.uses_runtime_filter) add_line(2, "semi-join filter: the second input's keys filter the first input");
    if (const auto& aggregate = stage.layout.get_partial_aggregate())
      add_line(2, std::format("hash pre-aggregation: about {} keys", aggregate->key_count));
    if (!stage.get_key_prefix().empty()) add_line(2, "key prefix compression: " + quote_value(stage.get_key_prefix()));
    if (stage.reduce.max_rows_per_key != kNoLimit)
      add_line(2, std::format("limit: {} rows per key", stage.reduce.max_rows_per_key));
    if (stage.has_checks()) add_line(2, "counted and checked before any row is written");
    return row_count;
  }

  void add_side_file(const OutputPlan& output, std::string_view label) {
    add_stage(*output.stage, kNoLimit);
    add_line(1, std::format("{} rows: stage {}, to {}", label, stage_count_, output.options.path));
  }

  const PhysicalPlan& plan_;
  const Tables& tables_;
  const std::vector<std::string>& input_names_;
  std::string text_;
  std::size_t stage_count_ = 0;
};

}  // namespace

std::string format_plan(const LogicalPlan& logical, const PhysicalPlan& plan, const Tables& tables,
                        const std::vector<std::string>& input_names) {
  return PlanFormatter(plan, tables, input_names).format(logical);
}

}  // namespace tenon
