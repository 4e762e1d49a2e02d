#include "host/engine/run.hpp"

#include <malloc.h>

#include <algorithm>
#include <ranges>

#include "host/engine/execution/output/file_sink.hpp"
#include "host/engine/job_driver.hpp"

namespace tenon {
namespace {

ResultMode get_result_mode(const RunOptions& options) {
  return options.dry_run ? ResultMode::CountOnly : ResultMode::Stream;
}

/// Calls `write`, which may find that the reader of a pipe has all that it needs.
void ignore_closed_reader(const std::function<void()>& write) {
  try {
    write();
  } catch (const ReaderClosed&) {
    return;
  }
}

/// Runs a job into its files, which stay open from one attempt to the next and are committed together.
class FileJob {
 public:
  FileJob(const Job& job, const Control& control, const RunOptions& options)
      : job_(job), options_(options), cancel_{control.cancel}, driver_(job, control, get_result_mode(options)) {}

  Report run() {
    driver_.open_inputs();
    Report report;
    driver_.run([&](const ExecutionContext& context, const PhysicalPlan& plan, JobStats& stats) {
      report = execute_plan(context, plan, stats);
    });
    if (!report.reader_closed) commit_outputs(report);
    return report;
  }

 private:
  Report execute_plan(const ExecutionContext& context, const PhysicalPlan& plan, JobStats& stats) {
    if (!std::exchange(are_outputs_open_, true)) open_outputs(plan);
    add_match_suggestions(context, plan, stats);
    Executor executor(context, stats);
    std::uint64_t row_count = 0;
    try {
      row_count = result_ ? result_->write_rows(executor, *plan.output)
                          : std::min(executor.count_rows(plan.result.stage), plan.result.limit);
    } catch (const ReaderClosed&) {
      const PhysicalPlan stopped{.device = plan.device,
                                 .device_reason = plan.device_reason,
                                 .match_count_source = MatchCountSource::AllRows,
                                 .counts_distinct_keys = plan.counts_distinct_keys,
                                 .shows_column_names = true,
                                 .formats = plan.formats};
      Report report = driver_.make_report(context, stopped, stats);
      report.reader_closed = true;
      return report;
    }
    if (plan.key_count_stage) executor.count_rows(plan.key_count_stage);
    for (const auto& [sink, output] : std::views::zip(unmatched_, plan.unmatched)) sink->write_rows(executor, output);
    if (rejects_) rejects_->write_rows(executor, *plan.rejects);
    Report report = driver_.make_report(context, plan, stats);
    report.rows_out = row_count;
    report.bytes_out = result_ ? result_->get_byte_count() : 0;
    return report;
  }

  /// All are opened before any row is read, so that an invalid path fails at once.
  void open_outputs(const PhysicalPlan& plan) {
    const auto open_sink = [&](const OutputPlan& output, bool outlives_reader) {
      auto sink = std::make_unique<FileSink>(output, driver_.get_spill_context(), cancel_, outlives_reader);
      outputs_.push_back(&sink->get_output());
      return sink;
    };
    const auto open_text = [&](const std::string& path) {
      outputs_.push_back(
          texts_.emplace_back(open_output({path, Format::Csv}, {}, false, driver_.get_spill_context(), cancel_)).get());
    };
    for (const OutputPlan& output : plan.unmatched) unmatched_.push_back(open_sink(output, true));
    if (plan.rejects) rejects_ = open_sink(*plan.rejects, true);
    for (const AuxiliaryOutput& file : options_.side_files) open_text(file.path);
    if (!job_.report_path.empty()) open_text(job_.report_path);
    if (plan.output) result_ = open_sink(*plan.output, !outputs_.empty());
  }

  void commit_outputs(Report& report) {
    if (result_) ignore_closed_reader([&] { result_->get_output().finish(); });
    report.seconds = driver_.get_elapsed_seconds();
    if (job_.resources.threads == 1 && report.device == "cpu")
      report.serial_seconds = report.seconds - (get_parallelizable_seconds() - parallelizable_seconds_before_);
    for (std::size_t i = 0; i < texts_.size(); ++i) {
      const bool is_side_file = i < options_.side_files.size();
      ignore_closed_reader(
          [&] { texts_[i]->write(is_side_file ? options_.side_files[i].text : serialize_report(report)); });
    }
    for (std::size_t i = 0; i + (result_ ? 1 : 0) < outputs_.size(); ++i)
      ignore_closed_reader([&] { outputs_[i]->finish(); });
    require_unchanged_files(driver_.get_tables());
    cancel_.throw_if_cancelled();
    commit_all(outputs_);
  }

  const double parallelizable_seconds_before_ = get_parallelizable_seconds();
  const Job& job_;
  const RunOptions& options_;
  const CancellationToken cancel_;
  JobDriver driver_;
  bool are_outputs_open_ = false;
  std::unique_ptr<FileSink> result_;
  std::vector<std::unique_ptr<FileSink>> unmatched_;
  std::unique_ptr<FileSink> rejects_;
  std::vector<std::unique_ptr<Output>> texts_;  // the side files, and then the report
  std::vector<Output*> outputs_;                // all of them, the result last
};

}  // namespace

void configure_allocator(const Resources& resources) {
  const auto max_cached_bytes =
      static_cast<int>(std::min<std::uint64_t>(resources.memory_limit.value_or(1 << 30) / 32, 32 << 20));
  mallopt(M_MMAP_THRESHOLD, max_cached_bytes);
  mallopt(M_TRIM_THRESHOLD, 2 * max_cached_bytes);
  if (resources.memory_limit)
    mallopt(M_ARENA_MAX, static_cast<int>(std::clamp<std::uint64_t>(*resources.memory_limit >> 26, 2, 256)));
}

Report run_job(const Job& job, const Control& control, const RunOptions& options) {
  validate_job(job);
  Report report;
  run_with_threads(get_thread_count(job.resources), [&] {
    check_job_paths(job, !options.dry_run,
                    {std::from_range, options.side_files | std::views::transform(&AuxiliaryOutput::path)});
    report = FileJob(job, control, options).run();
  });
  return report;
}

std::string explain_job(const Job& job, const Control& control, const RunOptions& options) {
  validate_job(job);
  std::string text;
  run_with_threads(get_thread_count(job.resources), [&] {
    JobDriver driver(job, control, get_result_mode(options));
    driver.open_inputs();
    text = driver.explain();
  });
  return text;
}

}  // namespace tenon
