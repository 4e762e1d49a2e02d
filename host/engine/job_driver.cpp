#include "host/engine/job_driver.hpp"

#include <malloc.h>

#include <algorithm>
#include <ranges>

#include "host/engine/diagnostics/match_suggestions.hpp"
#include "host/engine/planner/binder.hpp"
#include "host/engine/planner/device_choice.hpp"
#include "host/engine/planner/explain.hpp"
#include "host/engine/planner/open_inputs.hpp"
#include "host/io/output.hpp"
#include "host/io/read/input_stream.hpp"

namespace tenon {
namespace {

/// Whether each input is scanned once, so that decompressed text can be freed as the scan passes it. This must be known
/// when the inputs are opened, and so before the job is planned.
bool reads_inputs_once(const Job& job, ResultMode mode) {
  if (mode == ResultMode::RandomAccess) return false;
  if (job.is_chain() && (mode == ResultMode::CountOnly || !job.report_path.empty())) return false;  // to count keys
  const auto lists_unmatched = [](const Input& input) { return !input.unmatched_path.empty(); };
  const auto is_distinct = [](const Aggregate& aggregate) { return aggregate.kind >= AggregateKind::ListDistinct; };
  return std::ranges::none_of(job.inputs, lists_unmatched) && std::ranges::none_of(job.aggregates, is_distinct);
}

void add_input_warning(Report& report, std::size_t input, const Table& table, Message warning, const char* option) {
  report.warnings.emplace_back(std::move(warning).with_location(table.path).with_suggested_option(option)).input =
      input;
}

}  // namespace

JobDriver::JobDriver(const Job& job, const Control& control, ResultMode mode, bool is_distributed)
    : job_(job),
      control_(control),
      options_{.mode = mode,
               .device = is_distributed ? Device::Cpu : job.resources.device,
               .tuning = control.tuning,
               .thread_count = is_distributed ? get_available_cores() : get_thread_count(job.resources),
               .is_distributed = is_distributed},
      spill_context_(make_spill_context(job.resources)) {}

void JobDriver::open_inputs() {
  spill_context_->reads_once = !options_.is_distributed && reads_inputs_once(job_, options_.mode);
  if (options_.device != Device::Cpu) gpu_start_ = start_gpu_in_background(job_, control_.tuning);
  // A retained result has all its columns, whatever a template names.
  const bool needs_all_columns = options_.mode == ResultMode::RandomAccess && job_.output.row_template;
  tables_ = open_tables(job_, spill_context_, {control_.cancel},
                        options_.is_distributed ? ReadScope::Preview
                        : needs_all_columns     ? ReadScope::All
                                                : ReadScope::Projected,
                        options_.mode);
  opening_ = {"open", get_elapsed_seconds(), 0, get_total_bytes(tables_)};
}

void JobDriver::reuse_inputs(Tables tables, std::shared_ptr<const ExecutionResources> resources) {
  tables_ = std::move(tables);
  spill_context_ = resources->spill_context;
  reused_resources_ = std::move(resources);
}

std::shared_ptr<const ExecutionResources> JobDriver::make_resources(Device device) const {
  if (reused_resources_ && reused_resources_->device == device) return reused_resources_;
  return make_execution_resources(device, options_.thread_count, get_total_bytes(tables_), spill_context_,
                                  control_.tuning);
}

std::shared_ptr<const ExecutionResources> JobDriver::prepare_planning() {
  std::shared_ptr<const ExecutionResources> resources = make_resources(Device::Cpu);
  options_.chunk_bytes = resources->sizes.chunk_bytes;
  options_.shuffle_budget = resources->get_shuffle_budget();
  return resources;
}

void JobDriver::run(const Attempt& attempt) {
  for (;;) {
    std::shared_ptr<const ExecutionResources> resources = prepare_planning();
    const PhysicalPlan plan = [&] {
      const MemoryTracker::Scope scope(resources->memory_manager.get());
      return plan_job(job_, bind_job(job_, tables_, options_.mode), tables_, options_);
    }();
    // The logical plan of a wide table has been freed, and glibc would keep its pages.
    if (spill_context_->get_row_memory_bytes() < spill_context_->memory_limit) malloc_trim(0);
    bool is_started = false;
    try {
      if (plan.device != Device::Cpu) resources = make_resources(plan.device);
      is_started = true;
      const ExecutionContext context(std::move(resources), control_);
      JobStats stats(job_, tables_, options_.mode == ResultMode::RandomAccess || !job_.rejects_path.empty());
      for (const Message& warning : plan.warnings) stats.warn(warning);
      for (std::size_t i = 0; i < plan.tracked_inputs.size() && !options_.is_distributed; ++i)
        stats.enable_match_bitmap(plan.tracked_inputs[i]);
      return attempt(context, plan, stats);
    } catch (const DeviceError& error) {
      if (options_.device != Device::Auto) throw make_gpu_error(error);
      options_.device = Device::Cpu;
      device_reason_ = std::string(is_started ? "the GPU failed: " : "no GPU: ") + error.what();
    } catch (const ReplanRequired& replan) {
      (replan.is_out_of_memory ? options_.allows_broadcast_join : options_.allows_join_pipeline) = false;
    }
    reused_resources_.reset();
  }
}

std::string JobDriver::explain() {
  prepare_planning();
  const LogicalPlan logical = bind_job(job_, tables_, options_.mode);
  return format_plan(logical, plan_job(job_, logical, tables_, options_), tables_, get_input_names(job_));
}

Report JobDriver::make_report(const ExecutionContext& context, const PhysicalPlan& plan, JobStats& stats) const {
  if (plan.match_count_source == MatchCountSource::Bitmap && !options_.is_distributed) stats.count_marked_rows();
  if (plan.match_count_source == MatchCountSource::AllRows) stats.match_all_rows();
  Report report = stats.make_report();
  if (opening_ && options_.mode != ResultMode::RandomAccess) report.stages.insert(report.stages.begin(), *opening_);
  const Backend& backend = *context.get_resources().backend;
  report.device = get_device_name(plan.device);
  report.device_reason = device_reason_.value_or(plan.device_reason);
  report.kernel_seconds = backend.get_kernel_seconds();
  report.device_counters = backend.get_device_counters();
  report.spilled_bytes = spill_context_->spilled_bytes;

  const auto is_renamed = [](const Selection& selection) { return !selection.name.empty(); };
  const bool shows_header =
      plan.shows_column_names && job_.command != Command::Group && std::ranges::none_of(job_.select, is_renamed);
  for (std::size_t input = 0; input < tables_.size(); ++input) {
    const Table& table = *tables_[input];
    InputReport& counts = report.inputs[input];
    counts.formats = plan.formats[input];
    if (plan.counts_distinct_keys) counts.distinct_keys = counts.distinct_keys.value_or(0);
    if (counts.filtered != 0 && counts.matched + counts.unmatched == 0)
      add_input_warning(report, input, table, Message("none of its rows meets --where"), "--where");
    if (!shows_header && table.is_header_assumed &&
        !std::ranges::contains(table.warnings, "--no-header", &Message::option)) {
      add_input_warning(
          report, input, table,
          Message("its first row was taken as a header and is not written; --header yes or --no-header settles it"),
          "--no-header");
    }
  }
  return report;
}

void require_unchanged_files(const Tables& tables) {
  for (const std::shared_ptr<const Table>& table : tables) {
    for (const TableFile& file : table->files) {
      if (file.source->has_changed()) io::throw_file_changed(file.path);
    }
  }
}

void add_match_suggestions(const ExecutionContext& context, const PhysicalPlan& plan, JobStats& stats) {
  for (const StagePlan& stage : plan.suggestion_stages)
    find_match_suggestions(stage, stats.get_tables(), true, context.get_cancellation(), stats);
}

void check_job_paths(const Job& job, bool writes_result, std::vector<std::string> other_outputs,
                     io::RemoteFileSystem* remote) {
  std::vector<std::string> inputs;
  std::vector<std::string> outputs{job.rejects_path, job.report_path};
  for (const Input& input : job.inputs) {
    inputs.push_back(input.path);
    outputs.push_back(input.unmatched_path);
  }
  outputs.append_range(std::views::as_rvalue(other_outputs));
  std::erase(outputs, "");
  if (writes_result) outputs.push_back(job.output.path);
  check_path_conflicts(inputs, outputs, remote);
}

}  // namespace tenon
