#include "host/engine/planner/device_choice.hpp"

#include <future>

#include "host/engine/backend_factory.hpp"
#include "host/engine/common/resource_limits.hpp"
#include "host/engine/planner/binder.hpp"
#include "host/engine/planner/gpu_probe.hpp"
#include "host/engine/planner/open_inputs.hpp"
#include "host/io/filesystem/posix.hpp"

namespace tenon {
namespace {

JobProfile::Kind classify_plan(const PhysicalPlan& plan) {
  const ConstPtr<StagePlan> core = find_core_stage(plan.result.stage);
  if (core->reduce.reduce_kind == ReduceKind::Aggregate) return JobProfile::Kind::Aggregate;
  for (const StagePlan* stage = plan.result.stage.get(); stage != nullptr; stage = stage->inputs[0].upstream.get()) {
    if (stage->strategy == StageStrategy::SortMerge) return JobProfile::Kind::Shuffle;
  }
  return core->strategy == StageStrategy::Streaming ? JobProfile::Kind::Copy : JobProfile::Kind::Broadcast;
}

}  // namespace

DeviceChoice choose_device(Device requested, const JobProfile& profile, const TuningOptions& tuning) {
  // Tests that link the emulated GPU may let Device::Auto choose it.
  const Device gpu = requested != Device::Gpu && emulated_gpu_runtime != nullptr ? Device::EmulatedGpu : Device::Gpu;
  const GpuRuntime* runtime = find_gpu_runtime(gpu == Device::EmulatedGpu);
  if (requested == Device::Cpu) return {Device::Cpu, nullptr, "as asked"};
  if (requested != Device::Auto) return {gpu, runtime, "as asked"};
  if (runtime == nullptr || (gpu == Device::Gpu && !is_gpu_driver_present())) return {};

  // The link rate is read only for a job that the GPU would win with the fastest link.
  const bool is_started = runtime->is_context_started();
  const bool is_gpu_chosen = tuning.gpu_bytes != 0 ? profile.input_bytes >= tuning.gpu_bytes
                                                   : is_gpu_faster(profile, {GpuProfile::kFastestLink, is_started}) &&
                                                         is_gpu_faster(profile, {read_gpu_link_rate(), is_started});
  if (is_gpu_chosen) return {gpu, runtime, "the inputs are large"};
  return {Device::Cpu, nullptr, "a GPU would be no faster for this job"};
}

JobProfile make_job_profile(const Job& job, const PhysicalPlan& plan, const Tables& tables,
                            std::uint32_t thread_count) {
  return {classify_plan(plan), get_total_bytes(tables), thread_count, job.output.path != "/dev/null"};
}

std::future<void> start_gpu_in_background(const Job& job, const TuningOptions& tuning) {
  // There is no plan yet. A job in input order may need no sort, which is the case least favorable to a GPU.
  JobProfile profile{job.command == Command::Group        ? JobProfile::Kind::Aggregate
                     : resolve_order(job) == Order::Input ? JobProfile::Kind::Broadcast
                                                          : JobProfile::Kind::Shuffle,
                     0, get_thread_count(job.resources), job.output.path != "/dev/null"};
  for (const Input& input : job.inputs)
    profile.input_bytes += io::get_file_status(input.path).value_or(io::FileStatus{}).st_size;
  const GpuRuntime* runtime = choose_device(job.resources.device, profile, tuning).runtime;
  if (runtime == nullptr || runtime->is_context_started()) return {};
  return std::async(runtime->start_context);
}

}  // namespace tenon
