#include "host/engine/planner/device_cost.hpp"

#include <algorithm>

namespace tenon {
namespace {

/// Times are in seconds per gigabyte of input.
struct KindCosts {
  double cpu_parallel;  // divided by the thread count
  double cpu_serial;
  double output_ratio;  // bytes out per byte in
  double gpu_passes;
};

KindCosts get_kind_costs(JobProfile::Kind kind) {
  switch (kind) {
    case JobProfile::Kind::Shuffle: return {2.4, 0.19, 1, 1};
    case JobProfile::Kind::Aggregate: return {3.1, 0.19, 0, 1};
    case JobProfile::Kind::Copy: return {0.7, 0.05, 1, 1};
    default: return {1.0, 0.05, 1, 3};
  }
}

double get_input_gigabytes(const JobProfile& job) { return static_cast<double>(job.input_bytes) / 1e9; }

}  // namespace

double estimate_cpu_seconds(const JobProfile& job) {
  // A shuffle's partitions outgrow the cache, so its cost per byte has doubled at this size, and then levels off.
  constexpr double kDoublingGigabytes = 16;
  const KindCosts costs = get_kind_costs(job.kind);
  const double gigabytes = get_input_gigabytes(job);
  const double growth = job.kind == JobProfile::Kind::Shuffle ? 1 + std::min(gigabytes / kDoublingGigabytes, 1.0) : 1;
  return gigabytes * (costs.cpu_parallel / job.thread_count + costs.cpu_serial) * growth;
}

double estimate_gpu_seconds(const JobProfile& job, const GpuProfile& gpu) {
  constexpr double kFixedSeconds = 0.5;
  constexpr double kContextSeconds = 0.28;  // a part of the fixed cost

  // Per gigabyte. The last is the time of writing a file beyond what the CPU path adds, which hides it behind its work.
  constexpr double kHostSeconds = 0.25;
  constexpr double kKernelSeconds = 0.075;
  constexpr double kExposedWriteSeconds = 0.11;

  const KindCosts costs = get_kind_costs(job.kind);
  const double transfer = (1 + costs.output_ratio) * 1e9 / gpu.link_bytes_per_second;
  const double per_gigabyte = costs.gpu_passes * (kHostSeconds / job.thread_count + kKernelSeconds + transfer) +
                              (job.stores_output ? costs.output_ratio * kExposedWriteSeconds : 0);
  return kFixedSeconds - (gpu.is_context_started ? kContextSeconds : 0) + get_input_gigabytes(job) * per_gigabyte;
}

}  // namespace tenon
