#include "host/engine/planner/planner.hpp"

#include <algorithm>
#include <ranges>
#include <set>

#include "host/engine/backend_factory.hpp"
#include "host/engine/planner/binder.hpp"
#include "host/engine/planner/device_choice.hpp"
#include "host/engine/planner/input_binder.hpp"
#include "host/engine/planner/output_options.hpp"
#include "host/engine/planner/output_types.hpp"
#include "host/engine/planner/planner_context.hpp"
#include "host/io/output.hpp"

namespace tenon {
namespace {

/// Up to this limit, a sort is preceded by a Top-N stage that keeps only the first rows of each chunk.
constexpr std::uint64_t kMaxTopNRows = 2000;

/// Sorts by `keys`, and then by the relation's pending order. Only the first `limit` rows are needed.
void apply_order(const PlannerContext& context, Relation& relation, KeyExpressions keys, std::uint64_t limit) {
  // A retained result distinguishes an absent input from an empty field, unless it must sort by the fill text.
  const std::string& job_fill = context.logical.fill;
  const bool keeps_padding = context.is_random_access() && (job_fill.empty() || keys.empty());
  const std::string_view fill = keeps_padding ? kNullPaddingText : job_fill;
  keys.append_range(std::exchange(relation.order, {}));
  if (keys.empty() || context.options.mode == ResultMode::CountOnly) return;
  // Only the stage that scans the inputs can parse each in its own format.
  const bool has_one_format =
      std::ranges::all_of(keys, [](const KeyExpression& key) { return key.input_formats.empty(); });
  if (limit <= kMaxTopNRows && has_one_format && !relation.stage.max_row_count && context.allows_limit_pushdown())
    sort_rows(context, relation, keys, fill, limit);
  sort_rows(context, relation, keys, fill);
}

Relation plan_core(const PlannerContext& context, const LogicalNode& node, std::vector<OutputColumn> outputs) {
  const auto* join = node.get_if<LogicalJoin>();
  Relation relation = join != nullptr
                          ? (join->is_chain_step ? plan_multi_join : plan_join)(context, node, std::move(outputs))
                      : node.get_if<LogicalUnion>() != nullptr ? plan_union(context, node, std::move(outputs))
                                                               : plan_aggregate(context, node, std::move(outputs));
  relation.stage.is_core = true;
  relation.stage.is_retained = context.is_random_access();
  relation.stage.max_row_count = context.logical.max_row_count;
  return relation;
}

/// Plans the stages that compute `outputs`, which are logical expressions, for the first `limit` rows of `node`.
Relation plan_node(const PlannerContext& context, const LogicalNode& node, std::vector<OutputColumn> outputs,
                   std::uint64_t limit) {
  if (node.get_if<LogicalProject>() != nullptr) {
    Relation relation = plan_node(context, node.children[0], std::move(outputs), limit);
    apply_order(context, relation, {}, limit);
    return relation;
  }
  if (const auto* operation = node.get_if<LogicalLimit>()) {
    Relation relation = plan_node(context, node.children[0], std::move(outputs), operation->row_count);
    apply_order(context, relation, {}, operation->row_count);
    relation.limit = operation->row_count;
    if (context.options.is_distributed) {
      // No task knows how many rows precede its own, so each keeps enough, and a single task makes the final cut.
      add_stage_boundary(context, relation, {}, context.logical.fill);
      relation.limit = operation->row_count;
    }
    return relation;
  }
  if (const auto* sort = node.get_if<LogicalSort>()) {
    KeyExpressions keys = context.options.mode == ResultMode::CountOnly ? KeyExpressions{} : sort->keys;
    const std::size_t output_count = outputs.size();
    for (const KeyExpression& key : keys) outputs.push_back(key.source);
    Relation relation = plan_node(context, node.children[0], std::move(outputs), kNoLimit);
    for (std::size_t i = 0; i < keys.size(); ++i) keys[i].source = std::move(relation.outputs[output_count + i]);
    relation.outputs.resize(output_count);
    apply_order(context, relation, std::move(keys), limit);
    return relation;
  }
  Relation relation = plan_core(context, node, std::move(outputs));
  // A key's rows leave a join in input order, so only its first `limit` rows can be among the first of the result.
  const auto* join = node.get_if<LogicalJoin>();
  if (limit != kNoLimit && join != nullptr && !join->is_chain_step && !relation.order.empty() &&
      !relation.stage.max_row_count && context.allows_limit_pushdown()) {
    relation.stage.reduce.max_rows_per_key = std::max<std::uint64_t>(limit, 1);
  }
  return relation;
}

/// An OutputPlan that lacks its stage and expressions.
OutputPlan describe_output(const std::vector<Column>& columns, const OutputOptions& options, bool has_header,
                           const std::string& fill) {
  OutputPlan output{
      .names = get_column_names(columns), .options = options, .writes_header = writes_header(options, has_header)};
  output.format = make_output_format(options, output.names);
  output.format.fill = fill;
  output.schema = make_output_schema(columns, options);
  return output;
}

void plan_result(PlannerContext context) {
  const LogicalPlan& logical = context.logical;
  const Schema& schema = logical.get_schema();
  PhysicalPlan& plan = context.plan;
  std::vector<OutputColumn> outputs;
  if (context.options.mode != ResultMode::CountOnly)
    schema.for_each_output([&](const OutputColumn& output) { outputs.push_back(output); });
  const OutputFormat format = plan.output ? plan.output->format : OutputFormat{};
  context.delimiter = format.get_stored_delimiter();
  Relation relation = plan_node(context, logical.root, std::move(outputs), kNoLimit);
  relation.stage.is_retained = context.is_random_access();
  plan.result = {finish_stage(context, relation, relation.outputs, format),
                 {},
                 relation.limit,
                 relation.has_null_padding,
                 logical.has_header};
  if (context.is_random_access()) plan.result.schema = replace_outputs(schema, std::move(relation.outputs));
  if (!plan.output) return;
  plan.output->stage = plan.result.stage;
  plan.output->outputs = std::move(relation.outputs);
  plan.output->limit = relation.limit;
}

/// A single scan, with the outputs of its schema.
Relation plan_scan_relation(const LogicalPlan& logical) {
  Relation relation{{.inputs = {make_stage_input(logical.root.children[0])}, .strategy = StageStrategy::Streaming}};
  relation.stage.inputs[0].is_counted = false;
  logical.get_schema().for_each_output([&](const OutputColumn& output) {
    relation.outputs.push_back(output);
    relation.outputs.back().refs[0].input = 0;
  });
  return relation;
}

OutputPlan plan_side_file(const LogicalPlan& logical, const OutputOptions& options, bool gathers_rows) {
  OutputPlan output = describe_output(logical.get_schema().columns, options, logical.has_header, "");
  Relation relation = plan_scan_relation(logical);
  if (gathers_rows) {
    relation.stage.layout =
        make_layout(relation.stage, relation.outputs, make_stored_format(output.format.get_stored_delimiter(), ""));
    relation =
        read_stage(std::make_shared<StagePlan>(std::move(relation.stage)), std::move(relation.outputs), "", kNoLimit);
  }
  relation.stage.layout = make_layout(relation.stage, relation.outputs, output.format);
  output.stage = std::make_shared<StagePlan>(std::move(relation.stage));
  output.outputs = std::move(relation.outputs);
  return output;
}

ResultPlan retain_relation(Relation relation, const Schema& schema, bool has_header) {
  relation.stage.is_retained = true;
  relation.stage.layout = make_layout(relation.stage, relation.outputs, {});
  return {std::make_shared<StagePlan>(std::move(relation.stage)), replace_outputs(schema, std::move(relation.outputs)),
          kNoLimit, relation.has_null_padding, has_header};
}

BackendCapabilities restrict_capabilities(BackendCapabilities capabilities, const PlannerOptions& options) {
  if (options.tuning.general_path || options.is_distributed) return {};
  capabilities.broadcast_join &= options.allows_broadcast_join;
  capabilities.join_pipeline &= options.allows_broadcast_join && options.allows_join_pipeline;
  return capabilities;
}

PhysicalPlan plan_for_backend(const Job& job, const LogicalPlan& logical, const Tables& tables,
                              const PlannerOptions& options, BackendCapabilities capabilities) {
  PhysicalPlan plan{.warnings = logical.warnings, .formats = logical.formats};
  PlannerContext context{logical, tables, options, restrict_capabilities(capabilities, options), plan};
  context.needs_key_statistics = options.mode != ResultMode::Stream || !job.report_path.empty() ||
                                 options.tuning.general_path || options.is_distributed;
  context.counts_first = logical.max_row_count || job.output.parts.value_or(1) > 1;
  for (std::size_t input = 0; input < job.inputs.size() && !context.is_random_access(); ++input) {
    if (!job.inputs[input].unmatched_path.empty()) context.unmatched_inputs.push_back(input);
  }
  plan.counts_distinct_keys = context.needs_key_statistics || !has_keys(job);
  plan.shows_column_names = context.is_random_access() || writes_header(job.output, logical.has_header) ||
                            get_output_format(job.output) == Format::Jsonl;
  if (options.mode == ResultMode::Stream) {
    plan.output = describe_output(logical.get_schema().columns, job.output, logical.has_header, logical.fill);
    plan.output->schema.is_distributed = options.is_distributed;
  }
  plan_result(context);

  for (const std::size_t input : context.unmatched_inputs) {
    plan.unmatched.push_back(plan_side_file(bind_unmatched_rows(job, tables, input, options.mode),
                                            get_side_file_options(job.inputs[input].unmatched_path, job.output),
                                            options.is_distributed));
  }
  if (!job.rejects_path.empty() && !context.is_random_access())
    plan.rejects =
        plan_side_file(bind_rejected_rows(tables), get_side_file_options(job.rejects_path, job.output), false);
  return plan;
}

}  // namespace

PhysicalPlan plan_job(const Job& job, const LogicalPlan& logical, const Tables& tables, const PlannerOptions& options) {
  PhysicalPlan plan = plan_for_backend(job, logical, tables, options, get_cpu_capabilities());
  DeviceChoice choice =
      choose_device(options.device, make_job_profile(job, plan, tables, options.thread_count), options.tuning);
  if (choice.runtime != nullptr) {
    plan = {};
    plan = plan_for_backend(job, logical, tables, options, choice.runtime->capabilities);
  }
  plan.device = choice.device;
  plan.device_reason = std::move(choice.reason);
  return plan;
}

ResultPlan plan_retained_scan(const LogicalPlan& logical) {
  return retain_relation(plan_scan_relation(logical), logical.get_schema(), logical.has_header);
}

ResultPlan plan_view(const ResultPlan& source, const ViewSpec& view) {
  std::vector<OutputColumn> outputs;
  source.schema.for_each_output([&](const OutputColumn& output) { outputs.push_back(output); });
  Relation relation =
      read_stage(source.stage, std::move(outputs), source.has_null_padding ? kNullPaddingText : "", source.limit);
  for (const ViewSpec::Filter& filter : view.filters) {
    std::set<std::uint32_t> columns;
    for (std::size_t i = 0; i < source.schema.columns.size(); ++i) {
      if (filter.column.value_or(i) == i) columns.insert(relation.outputs[i].refs[0].column);
    }
    relation.stage.inputs[0].filters.push_back({{{.column = columns.empty() ? 0 : *columns.begin()}},
                                                {filter.text},
                                                static_cast<std::uint32_t>(columns.size()),
                                                Filter::Test::Contains});
  }
  KeyExpressions keys;
  for (const ViewSpec::Sort& sort : view.sort) {
    keys.push_back(make_sort_key(source.schema.columns.at(sort.column), sort.descending));
    keys.back().source = relation.outputs[sort.column];
  }
  if (!keys.empty()) set_sort_keys(relation.stage, keys, kNullPaddingText);
  return retain_relation(std::move(relation), source.schema, source.has_header);
}

OutputPlan plan_output(const ResultPlan& source, const std::vector<Column>& columns, const OutputOptions& options,
                       const std::string& fill) {
  OutputPlan output = describe_output(columns, options, source.has_header, fill);
  output.stage = source.stage;
  output.outputs = get_column_outputs(columns);
  output.limit = source.limit;
  return output;
}

}  // namespace tenon
