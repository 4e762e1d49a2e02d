// Measures the time that the device spends in kernels.
#pragma once

#include <mutex>
#include <vector>

#include "kernels/cuda/runtime/cuda_utils.hpp"

namespace tenon::TENON_CUDA_NAMESPACE {

using Event = UniqueHandle<cudaEvent_t, cudaEventDestroy>;

Event make_event(unsigned flags);

class KernelTimer {
 public:
  KernelTimer();

  /// Requires completed events.
  void add_interval(cudaEvent_t start, cudaEvent_t stop);

  /// Returns the length of the union of all intervals, so concurrent kernels count once.
  double get_busy_seconds() const;

 private:
  struct Interval {
    float start_ms;
    float length_ms;
  };

  Event origin_;
  mutable std::mutex mutex_;
  std::vector<Interval> intervals_;
};

}  // namespace tenon::TENON_CUDA_NAMESPACE
