#include "host/engine/common/pipeline.hpp"

#include <oneapi/tbb/parallel_pipeline.h>

#include <chrono>
#include <mutex>
#include <numeric>

#include "host/io/thread_arena.hpp"
#include "kernels/common/memory_tracker.hpp"

namespace tenon {
namespace {

thread_local double parallelizable_seconds = 0;

void run_step(const PipelineStep& pass, WorkItem item) {
  pass.run(item);
  if (MemoryTracker* account = MemoryTracker::get_current()) account->reclaim_memory();
}

class Pipeline {
 public:
  Pipeline(std::uint64_t items, std::uint32_t slots, CancellationToken cancel, const std::vector<PipelineStep>& steps)
      : items_(items), cancel_(cancel), steps_(steps), slots_(slots), free_(slots) {
    std::iota(free_.rbegin(), free_.rend(), 0);
  }

  void run() {
    constexpr auto kInOrder = tbb::filter_mode::serial_in_order;
    auto chain = tbb::make_filter<void, WorkItem*>(
        kInOrder, [this](tbb::flow_control& strategy) { return start_item(strategy); });
    for (std::size_t i = 0; i < steps_.size(); ++i) {
      const auto mode = steps_[i].kind == PipelineStep::Ordered ? kInOrder : tbb::filter_mode::parallel;
      chain = chain & tbb::make_filter<WorkItem*, WorkItem*>(
                          mode, [this, i](WorkItem* item) { return run_item_step(i, item); });
    }
    const auto whole = chain & tbb::make_filter<WorkItem*, void>(tbb::filter_mode::parallel,
                                                                 [this](WorkItem* item) { finish_item(item); });
    // If the memory tracker lowers the concurrency limit, drain the items in flight and restart with fewer slots.
    do {
      in_use_ = get_slot_limit();
      tbb::parallel_pipeline(in_use_, whole);
    } while (get_slot_limit() < in_use_ && next_ < items_ && !error_);
    if (error_) std::rethrow_exception(error_);
  }

 private:
  std::size_t get_slot_limit() const {
    return account_ != nullptr ? std::min(slots_.size(), account_->get_max_in_flight()) : slots_.size();
  }

  WorkItem* start_item(tbb::flow_control& strategy) {
    const std::lock_guard lock(mutex_);
    if (next_ == items_ || first_failed_ < next_ || get_slot_limit() < in_use_) return strategy.stop(), nullptr;
    const std::uint32_t slot = free_.back();  // most recently used, so its buffers may be cached
    free_.pop_back();
    return &(slots_[slot] = {next_++, slot});
  }

  WorkItem* run_item_step(std::size_t pass, WorkItem* item) {
    if (item->index >= first_failed_) return item;
    const MemoryTracker::Scope scope(account_);
    try {
      if (pass == 0) cancel_.throw_if_cancelled();
      run_step(steps_[pass], *item);
    } catch (...) {
      const std::lock_guard lock(mutex_);
      if (item->index < first_failed_) {
        first_failed_ = item->index;
        error_ = std::current_exception();
      }
    }
    return item;
  }

  void finish_item(const WorkItem* item) {
    const std::lock_guard lock(mutex_);
    free_.push_back(item->slot);
  }

  const std::uint64_t items_;
  const CancellationToken cancel_;
  MemoryTracker* const account_ = MemoryTracker::get_current();
  const std::vector<PipelineStep>& steps_;
  std::vector<WorkItem> slots_;
  std::vector<std::uint32_t> free_;
  std::mutex mutex_;
  std::size_t in_use_ = 0;
  std::uint64_t next_ = 0;
  std::atomic<std::uint64_t> first_failed_{~std::uint64_t{0}};
  std::exception_ptr error_;
};

}  // namespace

void run_pipeline(std::uint64_t items, std::uint32_t slots, CancellationToken cancel,
                  const std::vector<PipelineStep>& steps) {
  if (items > 1 && slots > 1) return Pipeline(items, slots, cancel, steps).run();
  for (std::uint64_t item = 0; item < items; ++item) {
    cancel.throw_if_cancelled();
    for (const PipelineStep& pass : steps) {
      const bool shareable = items > 1 && pass.kind == PipelineStep::Parallel;
      const auto start = std::chrono::steady_clock::now();
      const double before = parallelizable_seconds;
      run_step(pass, {item, 0});
      if (shareable)
        parallelizable_seconds =
            before + std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
    }
  }
}

void run_with_threads(std::uint32_t threads, const std::function<void()>& call) {
  try {
    io::run_in_arena(threads, call);
  } catch (const std::bad_alloc&) {
    throw Error(Status::Failed, Message("out of memory; a lower --memory-limit makes rows spill to disk sooner")
                                    .with_suggested_option("--memory-limit"));
  }
}

double get_parallelizable_seconds() { return parallelizable_seconds; }

std::uint32_t get_available_cores() { return static_cast<std::uint32_t>(io::get_default_thread_count()); }

}  // namespace tenon
