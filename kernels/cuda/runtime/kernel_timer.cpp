#include "kernels/cuda/runtime/kernel_timer.hpp"

#include <algorithm>

namespace tenon::TENON_CUDA_NAMESPACE {

Event make_event(unsigned flags) {
  cudaEvent_t event = nullptr;
  TENON_CHECK(cudaEventCreateWithFlags, &event, flags);
  return Event(event);
}

KernelTimer::KernelTimer() : origin_(make_event(cudaEventDefault)) {
  TENON_CHECK(cudaEventRecord, origin_.get(), nullptr);
  TENON_CHECK(cudaEventSynchronize, origin_.get());
}

void KernelTimer::add_interval(cudaEvent_t start, cudaEvent_t stop) {
  Interval interval{};
  TENON_CHECK(cudaEventElapsedTime, &interval.start_ms, origin_.get(), start);
  TENON_CHECK(cudaEventElapsedTime, &interval.length_ms, start, stop);
  const std::lock_guard lock(mutex_);
  intervals_.insert(std::ranges::upper_bound(intervals_, interval.start_ms, {}, &Interval::start_ms), interval);
}

double KernelTimer::get_busy_seconds() const {
  const std::lock_guard lock(mutex_);
  double busy_ms = 0;
  double covered_until_ms = 0;
  for (const Interval& interval : intervals_) {
    const double end = std::max(covered_until_ms, double{interval.start_ms} + interval.length_ms);
    busy_ms += end - std::max<double>(covered_until_ms, interval.start_ms);
    covered_until_ms = end;
  }
  return busy_ms / 1000;
}

}  // namespace tenon::TENON_CUDA_NAMESPACE
