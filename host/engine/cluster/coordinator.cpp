// The start and end of a cluster job: what it refuses, its plan, and the outputs that appear if it succeeds.
#include <algorithm>
#include <deque>

#include "host/engine/cluster/cluster.hpp"
#include "host/engine/cluster/stage_scheduler.hpp"
#include "host/engine/execution/output/file_sink.hpp"
#include "host/engine/job_driver.hpp"
#include "host/engine/job_file.hpp"
#include "host/engine/planner/total_rows.hpp"
#include "host/io/read/input_stream.hpp"
#include "host/io/write/writeback.hpp"

namespace tenon::cluster {
namespace {

/// The engine reads and writes local files faster than Hadoop does.
Job strip_file_schemes(Job job) {
  std::vector<std::string*> paths{&job.output.path, &job.report_path, &job.rejects_path};
  for (Input& input : job.inputs) paths.insert(paths.end(), {&input.path, &input.unmatched_path});
  for (std::string* path : paths) {
    if (path->starts_with("file:///")) path->erase(0, 7);
    if (path->starts_with("file:/") && !path->starts_with("file://")) path->erase(0, 5);
  }
  return job;
}

/// Resolves what a job file derives from its paths, which tasks do not get.
Job resolve_job_defaults(Job job) {
  const std::vector<std::string> names = get_input_names(job);
  for (std::size_t i = 0; i < names.size(); ++i) job.inputs[i].name = names[i];
  job.output.format = get_output_format(job.output);
  return job;
}

/// Tasks get their files as splits, so a path that JSON cannot hold does no harm.
std::string serialize_job_for_tasks(Job job) {
  for (Input& input : job.inputs) {
    input.path = "input";
    input.unmatched_path.clear();
  }
  job.output.path.clear();
  job.report_path.clear();
  if (!job.rejects_path.empty()) job.rejects_path = "rejects";
  return serialize_job(job, "/job.json");
}

class Coordinator {
 public:
  Coordinator(const Job& job, JvmChannel& channel, const Control& control)
      : job_(job),
        channel_(channel),
        cancel_{control.cancel},
        driver_(job, control, ResultMode::Stream, true),
        output_directory_(make_absolute_path(job.output.path)),
        staging_directory_(io::join_path(output_directory_, "_temporary")) {}

  Report run(std::uint64_t task_bytes, const std::string& version) {
    driver_.get_spill_context()->remote_file_system = &channel_;
    driver_.open_inputs();
    for (std::shared_ptr<const Table>& table : driver_.get_tables()) {
      const auto numbered = std::make_shared<Table>(*table);
      number_lines(*numbered, &channel_);
      table = numbered;
    }
    Report report;
    driver_.run([&](const ExecutionContext& context, const PhysicalPlan& plan, JobStats& stats) {
      open_side_files(plan);
      channel_.send_paths(RequestType::Claim, output_directory_, staging_directory_);
      add_match_suggestions(context, plan, stats);
      TaskDescriptor descriptor{version, serialize_job_for_tasks(job_), stats.get_tables(), staging_directory_};
      for (std::size_t input = 0; input < job_.inputs.size(); ++input)
        descriptor.aggregated_formats.push_back(infer_aggregated_formats(job_, input, *descriptor.tables[input]));
      StageScheduler scheduler(context, stats, std::move(descriptor), task_bytes, channel_);
      const std::vector<TaskResult> parts = scheduler.run_stage({plan.output});
      for (std::size_t input = 0; plan.match_count_source == MatchCountSource::Bitmap && input < job_.inputs.size();
           ++input)
        stats.add_matched(input, scheduler.get_matched_lines().count_rows(input));
      write_side_files(context, plan, stats, scheduler);
      require_unchanged_files(driver_.get_tables());
      report = driver_.make_report(context, plan, stats);
      scheduler.get_merger().complete_report(parts, report);
      rename_parts(parts);
    });
    report.seconds = driver_.get_elapsed_seconds();
    if (report_) report_->write(serialize_report(report));
    for (Output* output : outputs_) output->finish();
    cancel_.throw_if_cancelled();
    commit_outputs(outputs_);
    return report;
  }

 private:
  void open_side_files(const PhysicalPlan& plan) {
    const auto open_sink = [&](OutputPlan output) {
      output.options.path = uploads_.emplace_back(output.options.path).local_path();
      outputs_.push_back(&sinks_.emplace_back(output, driver_.get_spill_context(), cancel_).get_output());
    };
    for (const OutputPlan& output : plan.unmatched) open_sink(output);
    if (plan.rejects) open_sink(*plan.rejects);
    if (job_.report_path.empty()) return;
    report_ = open_output({uploads_.emplace_back(job_.report_path).local_path(), Format::Csv}, {}, false,
                          driver_.get_spill_context(), cancel_);
    outputs_.push_back(report_.get());
  }

  /// Each is a single file, so this process runs its last stage.
  void write_side_files(const ExecutionContext& context, const PhysicalPlan& plan, JobStats& stats,
                        StageScheduler& scheduler) {
    auto sink = sinks_.begin();
    const auto write_file = [&](const OutputPlan& output) {
      WorkerContext worker{scheduler.run_upstream_stages(output.stage)};
      Executor executor(context, stats, &worker);
      sink++->write_rows(executor, output);
    };
    std::ranges::for_each(plan.unmatched, write_file);
    if (plan.rejects) write_file(*plan.rejects);
  }

  void rename_parts(const std::vector<TaskResult>& parts) {
    const std::string extension = get_part_extension(job_.output);
    for (const TaskResult& part : parts)
      channel_.send_paths(RequestType::Rename, part.path,
                          io::join_path(output_directory_, get_part_name(part.task) + extension));
    if (!io::is_uri(output_directory_)) io::sync_path_to_disk(output_directory_, output_directory_);
  }

  /// Writes _SUCCESS last. If that fails, the local files that `outputs` replaced are restored.
  void commit_outputs(std::span<Output* const> outputs) {
    if (!outputs.empty()) return outputs[0]->commit_before([&] { commit_outputs(outputs.subspan(1)); });
    for (const StagedUpload& upload : uploads_) upload.upload(channel_);
    channel_.send_request(RequestType::Commit, staging_directory_);
  }

  const Job& job_;
  JvmChannel& channel_;
  const CancellationToken cancel_;
  JobDriver driver_;
  const std::string output_directory_;
  const std::string staging_directory_;
  std::vector<StagedUpload> uploads_;
  std::deque<FileSink> sinks_;  // the unmatched rows, and then the rejects
  std::unique_ptr<Output> report_;
  std::vector<Output*> outputs_;
};

}  // namespace

void validate_cluster_job(const Job& given, io::RemoteFileSystem* remote) {
  const Job job = strip_file_schemes(given);
  if (!job.output.path.ends_with('/'))
    io::throw_usage_error(
        Message("a cluster writes a folder of parts; give -o DIR/, with the slash").with_suggested_option("--output"));
  validate_job(job);
  const auto depends_on_values = [](const ColumnTypeRequest& request) { return request.type != RequestedType::Text; };
  if (get_output_format(job.output) == Format::Parquet &&
      (job.output.types == OutputTypes::Auto || std::ranges::any_of(job.output.type_requests, depends_on_values))) {
    io::throw_usage_error(Message("--types auto, and --type with number or date, cannot write Parquet on a cluster, "
                                  "because no task sees all the values")
                              .with_suggested_option("--type"));
  }
  std::vector<std::string> side_paths{job.report_path, job.rejects_path};
  for (const Input& input : job.inputs) {
    side_paths.push_back(input.unmatched_path);
    if (input.read.sheet == "*")
      io::throw_usage_error(
          Message("--sheet '*' cannot run on a cluster; give each sheet as an input").with_suggested_option("--sheet"));
    const std::optional<io::FileStatus> status = io::get_file_status(input.path, remote);
    if (input.path == "-" || io::parse_descriptor_path(input.path) ||
        (status && !S_ISREG(status->st_mode) && !S_ISDIR(status->st_mode)))
      io::throw_usage_error(Message("standard input or a pipe cannot be read on a cluster").with_location(input.path));
  }
  for (const std::string& path : side_paths) {
    if (path == "-" || io::parse_descriptor_path(path) == 1)
      io::throw_usage_error(Message("on a cluster, --report, --rejects and --unmatched cannot go to standard output"));
  }
  check_job_paths(job, true, {}, remote);
}

Report run_coordinator(const Job& given, std::uint64_t task_bytes, const std::string& version, const Control& control) {
  JvmChannel channel({control.cancel});
  validate_cluster_job(given, &channel);
  const Job job = resolve_job_defaults(strip_file_schemes(given));
  Report report;
  run_with_threads(get_available_cores(),
                   [&] { report = Coordinator(job, channel, control).run(task_bytes, version); });
  return report;
}

}  // namespace tenon::cluster
