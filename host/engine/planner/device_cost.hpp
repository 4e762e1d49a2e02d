// The cost model behind Device::Auto. Its constants are fitted to the whole-process times in docs/gpu.md.
#pragma once

#include <span>

#include "host/engine/job.hpp"
#include "kernels/core/types.hpp"

namespace tenon {

/// What the model needs to know of a job's plan.
struct JobProfile {
  enum class Kind : std::uint8_t {
    Shuffle,    // every row is sorted, and about as many bytes come out as go in
    Aggregate,  // few bytes come out
    Copy,       // a union without keys: neither device sorts
    Broadcast,  // the first input probes hash tables; a GPU's cost is unmeasured, and taken to be that of three sorts
  };

  Kind kind = Kind::Shuffle;
  std::uint64_t input_bytes = 0;
  std::uint32_t thread_count = 1;
  bool stores_output = true;  // false for /dev/null
};

struct GpuProfile {
  /// PCIe 5.0 x16, as measured.
  static constexpr double kFastestLink = 55e9;

  double link_bytes_per_second = kFastestLink;
  bool is_context_started = false;
};

double estimate_cpu_seconds(const JobProfile& job);
double estimate_gpu_seconds(const JobProfile& job, const GpuProfile& gpu);

inline bool is_gpu_faster(const JobProfile& job, const GpuProfile& gpu) {
  return estimate_gpu_seconds(job, gpu) < estimate_cpu_seconds(job);
}

}  // namespace tenon
