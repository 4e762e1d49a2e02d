#include "host/engine/result.hpp"

#include <algorithm>
#include <mutex>
#include <ranges>

#include "host/engine/execution/output/file_sink.hpp"
#include "host/engine/execution/output/memory_sinks.hpp"
#include "host/engine/job_driver.hpp"
#include "host/engine/planner/binder.hpp"
#include "host/engine/planner/column_pruning.hpp"
#include "host/engine/planner/open_inputs.hpp"

namespace tenon {
namespace {

/// What a job has read and joined. Its result and every view of that share it.
struct ResultState {
  Job job;
  std::shared_ptr<const ExecutionResources> resources;
  std::shared_ptr<const MaterializedStage> core;
  Report report;

  // Match bitmaps are added to `stats` on demand, under the mutex. Its other members do not change.
  mutable JobStats stats;
  mutable std::vector<bool> has_match_bitmap;
  mutable std::mutex mutex;

  // The job's result with all columns of its inputs, if only some were read. It is computed on first use.
  mutable Result::Pointer whole_result;
  mutable std::mutex whole_result_mutex;
};

bool has_unread_columns(const ResultState& state) {
  return std::ranges::any_of(state.stats.get_tables(), [](const auto& table) { return !are_all_columns_read(*table); });
}

Result::Pointer get_whole_result(const ResultState& state, const Control& control);

class ResultImpl final : public Result {
 public:
  /// `views` lead from the job's result to these rows. It is unset for unmatched and rejected rows.
  ResultImpl(std::shared_ptr<const ResultState> state, ResultPlan plan, std::shared_ptr<const MaterializedStage> stage,
             std::optional<std::vector<ViewSpec>> views)
      : state_(std::move(state)), plan_(std::move(plan)), stage_(std::move(stage)), views_(std::move(views)) {
    std::vector<OutputColumn> outputs = get_column_outputs(plan_.schema.columns);
    field_program_ = compile_output_program(*plan_.stage, outputs, make_field_list_format());
    for (const RowIdColumn& row_id : plan_.schema.row_ids) outputs.push_back(row_id.output);
    row_program_ = compile_output_program(*plan_.stage, outputs, make_field_list_format());
    for (const Column& column : plan_.schema.columns) columns_.push_back({column.name, column.input, column.is_key});
  }

  const std::shared_ptr<const ResultState>& get_state() const { return state_; }

  const std::vector<ResultColumn>& columns() const override { return columns_; }
  std::uint64_t row_count() const override { return std::min(stage_->get_row_count(), plan_.limit); }
  const Report& report() const override { return state_->report; }

  std::vector<ResultRow> fetch_rows(std::uint64_t first, std::uint64_t count) const override {
    RowCollector collector(plan_.schema, state_->stats);
    first = std::min(first, row_count());
    run_in_context({}, [&](const ExecutionContext& context) {
      stage_->write(context, {&collector, first, first + std::min(count, row_count() - first), row_program_});
    });
    return collector.take_rows();
  }

  std::optional<std::uint64_t> find_text(const std::string& text, std::uint64_t from,
                                         const Control& control) const override {
    TextFinder finder(text, columns_.size());
    run_in_context(control, [&](const ExecutionContext& context) {
      stage_->write(context, {&finder, from, row_count(), field_program_});
    });
    return finder.get_row_index().transform([&](std::uint64_t index) { return from + index; });
  }

  Pointer apply_view(const ViewSpec& view, const Control& control) const override {
    std::optional<std::vector<ViewSpec>> views = views_;
    if (views) views->push_back(view);
    return materialize(plan_view(plan_, view), copy_stats(), control, std::move(views));
  }

  Pointer get_unmatched_rows(std::size_t input, const Control& control) const override {
    const ResultState& state = *state_;
    std::shared_ptr<const Table> table = state.stats.get_tables().at(input);
    if (!are_all_columns_read(*table)) return get_whole_result(state, control)->get_unmatched_rows(input, control);
    run_in_context(control, [&](const ExecutionContext& context) {
      const std::lock_guard lock(state.mutex);
      if (state.has_match_bitmap[input]) return;
      state.stats.enable_match_bitmap(input);
      if (state.job.command != Command::Union)
        state.core->track_matches(context, make_row_id_tracking({input}), state.stats);
      state.has_match_bitmap[input] = true;
    });
    Tables tables = state.stats.get_tables();
    tables[input] = table;
    ResultPlan plan = plan_retained_scan(bind_unmatched_rows(state.job, tables, input, ResultMode::RandomAccess));
    // Every row of a union is matched, so its table is not scanned.
    if (state.job.command == Command::Union) table = std::make_shared<Table>(Table{table->path, table->columns});
    JobStats stats = copy_stats();
    stats.replace_table(input, std::move(table));
    return materialize(std::move(plan), std::move(stats), control);
  }

  Pointer get_rejected_rows(const Control& control) const override {
    return materialize(plan_retained_scan(bind_rejected_rows(state_->stats.get_tables())), copy_stats(), control);
  }

  void save(const OutputOptions& output, const std::vector<std::size_t>& columns,
            const Control& control) const override {
    Job job = state_->job;
    job.output = output;
    if (output.row_template) job.select.clear();
    validate_job(job);
    // A template can name columns that the job did not need.
    if (output.row_template && views_ && has_unread_columns(*state_)) {
      Pointer whole = get_whole_result(*state_, control);
      for (const ViewSpec& view : *views_) whole = whole->apply_view(view, control);
      return whole->save(output, columns, control);
    }
    run_in_context(control, [&](const ExecutionContext& context) {
      check_path_conflicts({std::from_range, job.inputs | std::views::transform(&Input::path)}, {output.path});
      std::vector<Column> selected;
      if (columns.empty() || output.row_template)
        selected = select_output_columns(plan_.schema, output, get_input_names(job));
      for (std::size_t i = 0; i < columns.size() && !output.row_template; ++i)
        selected.push_back(plan_.schema.columns.at(columns[i]));
      const OutputPlan plan = plan_output(plan_, std::exchange(selected, {}), output, job.fill);
      FileSink sink(plan, context.get_resources().spill_context, context.get_cancellation(), true);
      JobStats stats = copy_stats();
      Executor executor(context, stats);
      executor.add_retained_stage(stage_);
      sink.write_rows(executor, plan);
      sink.get_output().finish();
      context.get_cancellation().throw_if_cancelled();
      sink.get_output().commit();
    });
  }

  bool is_stale() const override {
    return std::ranges::any_of(state_->stats.get_tables(), [](const std::shared_ptr<const Table>& table) {
      return std::ranges::any_of(table->files, [](const TableFile& file) { return file.source->has_changed(); });
    });
  }

 private:
  /// Rows that are on a GPU are lost if it fails, so there is no fallback to the CPU here.
  void run_in_context(const Control& control, const std::function<void(const ExecutionContext&)>& callback) const {
    run_with_threads(state_->resources->thread_count, [&] {
      try {
        callback(ExecutionContext(state_->resources, control));
      } catch (const DeviceError& error) {
        throw make_gpu_error(error);
      }
    });
  }

  /// Statistics for further stages to read and add to, without changing the job's.
  JobStats copy_stats() const {
    const std::lock_guard lock(state_->mutex);
    return state_->stats;
  }

  Pointer materialize(ResultPlan plan, JobStats stats, const Control& control,
                      std::optional<std::vector<ViewSpec>> views = {}) const {
    std::shared_ptr<const MaterializedStage> stage;
    run_in_context(control, [&](const ExecutionContext& context) {
      Executor executor(context, stats);
      executor.add_retained_stage(stage_);
      stage = executor.materialize(plan.stage);
    });
    return std::make_shared<ResultImpl>(state_, std::move(plan), std::move(stage), std::move(views));
  }

  std::shared_ptr<const ResultState> state_;
  ResultPlan plan_;
  std::shared_ptr<const MaterializedStage> stage_;
  std::optional<std::vector<ViewSpec>> views_;
  std::vector<ResultColumn> columns_;
  ConstPtr<OutputProgram> field_program_;
  ConstPtr<OutputProgram> row_program_;  // with the row ids
};

/// The state of `earlier`, if its job differs from `job` only in the kind of join and has read the columns that it
/// needs.
std::shared_ptr<const ResultState> find_reusable_state(const Job& job, const Result::Pointer& earlier) {
  if (!earlier || job.is_chain() || job.command == Command::Union || earlier->is_stale()) return nullptr;
  const std::shared_ptr<const ResultState>& state = static_cast<const ResultImpl&>(*earlier).get_state();
  Job changed = state->job;
  changed.kind = job.kind;
  if ((changed.output.format == Format::Hadoop) == (job.output.format == Format::Hadoop)) changed.output = job.output;
  if (changed != job) return nullptr;
  const std::vector<std::string> names = get_input_names(job);
  if (job.output.row_template && has_unread_columns(*state)) return nullptr;
  for (std::size_t input = 0; input < names.size(); ++input) {
    // A diff reads Parquet strings without escapes.
    const Table& table = *state->stats.get_tables()[input];
    if ((job.kind == JoinKind::Diff) != (state->job.kind == JoinKind::Diff) &&
        std::ranges::contains(table.column_types, ColumnKind::String, &ColumnType::kind))
      return nullptr;
    if (!are_all_columns_read(table) &&
        get_referenced_columns(job, names, input) != get_referenced_columns(state->job, names, input)) {
      return nullptr;
    }
  }
  return state;
}

/// Counts the rows that `earlier` has shuffled as those of `core`, if they are stored as it needs.
bool try_reuse_shuffle(const ResultState& earlier, const ConstPtr<StagePlan>& core, Executor& executor,
                       JobStats& stats) {
  const StagePlan& stored = *earlier.core->get_plan();
  const ExecutionContext& context = executor.get_context();
  if (earlier.resources != context.get_shared_resources() || stored.strategy != core->strategy ||
      stored.layout != core->layout)
    return false;
  stats.copy_scan_stats(earlier.stats);
  const StageContext stage{context, *core, stats, std::vector<InputRows>(core->inputs.size())};
  executor.add_retained_stage(std::make_shared<MaterializedStage>(core, stage, earlier.core->get_shuffle_output()));
  return true;
}

/// `reusable` may be null.
Result::Pointer materialize_job(const Job& job, JobDriver& driver, const ResultState* reusable) {
  Result::Pointer result;
  driver.run([&](const ExecutionContext& context, const PhysicalPlan& plan, JobStats& stats) {
    Executor executor(context, stats);
    const ConstPtr<StagePlan> core = find_core_stage(plan.result.stage);
    if (reusable == nullptr || !try_reuse_shuffle(*reusable, core, executor, stats))
      add_match_suggestions(context, plan, stats);
    std::shared_ptr<const MaterializedStage> stage = executor.materialize(plan.result.stage);
    Report report = driver.make_report(context, plan, stats);
    if (core->strategy == StageStrategy::BroadcastJoin) report.inputs[0].distinct_keys.reset();
    report.rows_out = std::min(stage->get_row_count(), plan.result.limit);
    report.seconds = driver.get_elapsed_seconds();
    const std::vector has_match_bitmap(job.inputs.size(), plan.match_count_source == MatchCountSource::Bitmap);
    auto state = std::make_shared<const ResultState>(job, context.get_shared_resources(), executor.materialize(core),
                                                     std::move(report), stats, has_match_bitmap);
    result = std::make_shared<ResultImpl>(std::move(state), plan.result, std::move(stage), std::vector<ViewSpec>());
  });
  return result;
}

/// Runs the job again, since an unread field with a line end changes the row ids of the converted text.
Result::Pointer get_whole_result(const ResultState& state, const Control& control) {
  const std::lock_guard lock(state.whole_result_mutex);
  if (state.whole_result) return state.whole_result;
  run_with_threads(state.resources->thread_count, [&] {
    Tables tables = state.stats.get_tables();
    for (std::size_t input = 0; input < tables.size(); ++input) {
      if (!are_all_columns_read(*tables[input]))
        tables[input] = open_whole_table(state.job, input, state.resources->spill_context, {control.cancel});
    }
    require_unchanged_files(state.stats.get_tables());
    JobDriver driver(state.job, control, ResultMode::RandomAccess);
    driver.reuse_inputs(std::move(tables), state.resources);
    state.whole_result = materialize_job(state.job, driver, nullptr);
  });
  return state.whole_result;
}

}  // namespace

Result::Pointer Result::open(const Job& job, const Control& control, const Pointer& earlier) {
  validate_job(job);
  Pointer result;
  run_with_threads(get_thread_count(job.resources), [&] {
    JobDriver driver(job, control, ResultMode::RandomAccess);
    const std::shared_ptr<const ResultState> reusable = find_reusable_state(job, earlier);
    reusable ? driver.reuse_inputs(reusable->stats.get_tables(), reusable->resources) : driver.open_inputs();
    result = materialize_job(job, driver, reusable.get());
  });
  return result;
}

}  // namespace tenon
