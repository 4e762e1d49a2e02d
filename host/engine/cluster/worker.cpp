// One task of a cluster job: it runs its part of the stage that its descriptor carries.
#include <format>
#include <mutex>
#include <random>

#include "host/engine/cluster/cluster.hpp"
#include "host/engine/cluster/exchange.hpp"
#include "host/engine/execution/output/encoded_row_sink.hpp"
#include "host/engine/execution/output/file_sink.hpp"
#include "host/engine/job_file.hpp"
#include "host/engine/planner/device_choice.hpp"
#include "host/engine/planner/total_rows.hpp"
#include "host/io/read/input_stream.hpp"
#include "host/io/write/writeback.hpp"

namespace tenon::cluster {
namespace {

/// Tasks share their machine, so each cannot take most of its memory.
constexpr std::uint64_t kDefaultTaskMemory = std::uint64_t{1} << 30;

/// A file in the staging directory, under a name that no other attempt at the task uses.
class StagingFile {
 public:
  StagingFile(const TaskDescriptor& descriptor, std::uint32_t task)
      : path_(io::join_path(descriptor.staging_directory,
                            std::format("stage-{}-task-{}-{}", descriptor.stage_number, task, std::random_device{}()))),
        upload_(path_) {}

  const std::string& get_local_path() const { return upload_.local_path(); }

  std::unique_ptr<Output> open(const ExecutionContext& context) const {
    return open_output({get_local_path(), Format::Csv}, {}, false, context.get_resources().spill_context,
                       context.get_cancellation());
  }

  /// Returns its path on the cluster.
  std::string commit(Output& output, JvmChannel& channel) const {
    output.finish();
    output.commit();
    upload_.upload(channel);
    return path_;
  }

 private:
  std::string path_;
  StagedUpload upload_;
};

class StagingSink final : public EncodedRowSink {
 public:
  StagingSink(const ExecutionResources& resources, const StageTarget& target, Output& output)
      : EncodedRowSink(resources, *target.consumer, target.input), output_(output) {}

 private:
  void append(std::string_view bytes) override { output_.write(bytes); }
  void check_capacity(std::uint64_t row_count, std::uint64_t bytes) override {
    output_.check_capacity(row_count, bytes);
  }

  Output& output_;
};

Resources get_task_resources(Resources resources, const TaskInfo& info) {
  resources.threads = resources.threads.value_or(info.cores);
  resources.memory_limit = resources.memory_limit.value_or(kDefaultTaskMemory);
  // What a task has sent or received cannot be replayed, so after a GPU has failed it is the retry that uses the CPU.
  if (info.retried && resources.device == Device::Auto) resources.device = Device::Cpu;
  return resources;
}

std::shared_ptr<const ExecutionResources> start_device(const Resources& resources, const TaskInfo& info,
                                                       JvmChannel& channel) {
  const std::shared_ptr<SpillContext> spill_context = make_spill_context(resources);
  spill_context->remote_file_system = &channel;
  const std::uint64_t input_bytes = info.has_gpu || resources.device == Device::Gpu ? kNoLimit : 0;
  const Device device = choose_device(resources.device, {.input_bytes = input_bytes}, {}).device;
  try {
    return make_execution_resources(device, *resources.threads, input_bytes, spill_context, {});
  } catch (const DeviceError&) {
    if (resources.device != Device::Auto) throw;
    return make_execution_resources(Device::Cpu, *resources.threads, 0, spill_context, {});
  }
}

class Task {
 public:
  Task(const TaskInfo& info, const TaskDescriptor& descriptor, const Job& job, JvmChannel& channel,
       const Control& control)
      : descriptor_(descriptor),
        job_(job),
        channel_(channel),
        plan_(descriptor.target.get_stage()),
        context_(start_device(get_task_resources(job.resources, info), info, channel), control),
        stats_(job, descriptor.tables, !job.rejects_path.empty()),
        worker_{.inputs = std::vector<InputRows>(plan_->inputs.size()),
                .log_matches = [](std::span<const std::uint64_t> /*ids*/) {}},
        result_{.task = info.task, .converted_bytes = std::vector<std::uint64_t>(job.inputs.size())} {}

  TaskResult run() && {
    plan_->strategy == StageStrategy::SortMerge&& descriptor_.type != TaskType::Map ? receive_shuffle() : open_splits();
    if (descriptor_.type == TaskType::Map) {
      send_rows({context_, *plan_, stats_, worker_.inputs, &worker_}, descriptor_.bounds, result_.task, channel_);
    } else if (descriptor_.type == TaskType::Count) {
      result_.row_count = executor_.count_rows(plan_);
    } else {
      write_stage();
    }
    check_line_numbers();
    collect_stats();
    return std::move(result_);
  }

 private:
  void receive_shuffle() {
    worker_.shuffled_rows = receive_rows(context_, *plan_, channel_);
    for (std::size_t input = 0; input < descriptor_.tables.size(); ++input) {
      for (const TableFile& file : descriptor_.tables[input]->files)
        stats_.get_scan_stats(input).file_starts.push_back(file.line_base);
    }
  }

  void open_splits() {
    const std::shared_ptr<SpillContext>& spill_context = context_.get_resources().spill_context;
    splits_ = deserialize<Splits>(channel_.send_request(RequestType::Input).at(0));
    std::vector<std::shared_ptr<Table>> tables(plan_->inputs.size());
    for (const Split& split : splits_) {
      const StageInput& input = plan_->inputs.at(split.input);
      InputRows& rows = worker_.inputs[split.input];
      if (input.source == SourceKind::Upstream) {
        rows.encoded.push_back(
            {io::open_raw_file(split.location, context_.get_cancellation(), &channel_).source, split.blocks});
      } else if (input.source == SourceKind::EmptyRow) {
        rows = open_table_input(input, stats_, spill_context);
      } else {
        const Table& whole = *descriptor_.tables[*input.input];
        if (!rows.table) rows.table = tables[split.input] = std::make_shared<Table>(Table{whole.path, whole.columns});
        tables[split.input]->files.push_back(open_table_split(split, input));
        rows.skipped_lines = split.matched_lines;
      }
    }
  }

  TableFile open_table_split(const Split& split, const StageInput& input) {
    const std::shared_ptr<SpillContext>& spill_context = context_.get_resources().spill_context;
    TableFile file = open_split(split, job_.inputs[*input.input].read, spill_context, context_.get_cancellation());
    if (split.converted) {
      // The coordinator has read only the start of this file.
      find_total_rows(job_, *input.input, *descriptor_.tables[*input.input], {&file, 1}, true, *spill_context,
                      context_.get_cancellation(), descriptor_.aggregated_formats[*input.input]);
      if (input.is_counted) result_.converted_bytes[*input.input] += file.source->size();
    }
    if (input.skips_matched_rows) {
      // Lines are numbered as the bits of `matched_lines` are.
      file.line_base = 0;
      file.lines_before %= 64;
    }
    return file;
  }

  void write_stage() {
    const StagingFile log_file(descriptor_, result_.task);
    std::unique_ptr<Output> log;
    std::mutex log_mutex;
    worker_.log_matches = [&](std::span<const std::uint64_t> ids) {
      const std::lock_guard lock(log_mutex);
      if (!log) log = log_file.open(context_);
      log->write({reinterpret_cast<const char*>(ids.data()), ids.size_bytes()});
    };
    descriptor_.target.output ? write_part() : write_encoded_rows();
    if (log) result_.match_log_path = log_file.commit(*log, channel_);
  }

  void write_part() {
    const StagingFile file(descriptor_, result_.task);
    OutputPlan output = *descriptor_.target.output;
    output.options.path = file.get_local_path();
    output.options.parts.reset();
    FileSink sink(output, context_.get_resources().spill_context, context_.get_cancellation());
    try {
      result_.row_count = sink.write_rows(executor_, output);
    } catch (const Error& error) {
      if (!error.message().file.empty()) throw;
      // The row numbers in the message count from the start of this part.
      throw Error(error.status(), Message(error.message()).with_location(get_part_name(result_.task)));
    }
    result_.byte_count = sink.get_byte_count();
    result_.path = file.commit(sink.get_output(), channel_);
    if (!io::is_uri(result_.path)) io::sync_path_to_disk(result_.path, result_.path);
  }

  void write_encoded_rows() {
    const StagingFile file(descriptor_, result_.task);
    const StageInput& input = descriptor_.target.consumer->inputs[descriptor_.target.input];
    const std::unique_ptr<Output> output = file.open(context_);
    StagingSink sink(context_.get_resources(), descriptor_.target, *output);
    result_.row_count =
        executor_.run(plan_, input.outputs, sink.get_format(), {.sink = &sink, .end = input.max_upstream_rows});
    result_.blocks = sink.take_blocks();
    result_.path = file.commit(*output, channel_);
  }

  void check_line_numbers() const {
    for (std::size_t i = 0; i < splits_.size(); ++i) {
      const StageInput& input = plan_->inputs[splits_[i].input];
      const bool is_last = i + 1 == splits_.size() || splits_[i + 1].input != splits_[i].input;
      if (is_last && input.is_counted && stats_.get_scan_stats(*input.input).lines > splits_[i].line_limit)
        throw Error(Status::Usage,
                    Message("the input has too many lines to number").with_location(splits_[i].file.path));
    }
  }

  void collect_stats() {
    result_.counts = stats_.get_counts();
    for (JobCounts::InputCounts& input : result_.counts.inputs) {
      input.scan.file_starts.clear();  // one per file, and of no use to the coordinator
      std::string& rejects = result_.rejects.emplace_back(input.scan.rejects ? input.scan.rejects->size() : 0, '\0');
      if (input.scan.rejects) input.scan.rejects->read(0, rejects);
    }
    result_.key_stats = worker_.key_stats;
    result_.spilled_bytes = context_.get_resources().spill_context->spilled_bytes;
    result_.used_gpu = context_.get_resources().device != Device::Cpu;
  }

  const TaskDescriptor& descriptor_;
  const Job& job_;
  JvmChannel& channel_;
  const ConstPtr<StagePlan> plan_;
  ExecutionContext context_;
  JobStats stats_;
  Splits splits_;
  WorkerContext worker_;
  Executor executor_{context_, stats_, &worker_};
  TaskResult result_;
};

TaskResult run_task(const TaskInfo& info, const TaskDescriptor& descriptor, JvmChannel& channel,
                    const Control& control) {
  TaskResult result{.task = info.task};
  if (descriptor.type == TaskType::Align) {
    result.bounds = align_split(deserialize<Splits>(channel.send_request(RequestType::Input).at(0)).at(0),
                                {control.cancel}, &channel);
    return result;
  }
  const Job job = parse_job(descriptor.job, "/job.json");
  try {
    run_with_threads(*get_task_resources(job.resources, info).threads,
                     [&] { result = Task(info, descriptor, job, channel, control).run(); });
  } catch (const DeviceError& error) {
    throw make_gpu_error(error);
  } catch (const Error& error) {
    if (error.status() == Status::Interrupted || (error.status() == Status::Failed && error.message().line == 0)) throw;
    result.error = error.message();
    result.status = error.status();
  }
  return result;
}

}  // namespace

void run_worker(const TaskInfo& task_info, const std::string& version, const Control& control) {
  JvmChannel channel({control.cancel});
  const std::string descriptor = channel.send_request(RequestType::Descriptor).at(0);
  if (const auto expected = deserialize<std::string>(descriptor); expected != version)
    io::throw_error(
        Message("an executor has tenon {} and the driver has {}; install one version on all", version, expected));
  channel.send_request(RequestType::Emit,
                       serialize(run_task(task_info, deserialize<TaskDescriptor>(descriptor), channel, control)),
                       nullptr, -1);
}

}  // namespace tenon::cluster
