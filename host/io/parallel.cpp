#include "host/io/parallel.hpp"

#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

#include <atomic>
#include <exception>
#include <vector>

namespace tenon::io {

std::size_t get_usable_thread_count() { return tbb::this_task_arena::max_concurrency(); }

void for_each_index(std::size_t count, const std::function<void(std::size_t)>& work) {
  if (count == 1) return work(0);
  std::vector<std::exception_ptr> exceptions(count);
  std::atomic<std::size_t> failed_index = count;
  const auto run_index = [&](std::size_t i) {
    try {
      if (i < failed_index) work(i);
    } catch (...) {
      exceptions[i] = std::current_exception();
      failed_index = i;
    }
  };
  // An isolated context keeps the cancellation of an outer loop from silently ending this one early.
  tbb::task_group_context context(tbb::task_group_context::isolated);
  tbb::this_task_arena::isolate([&] { tbb::parallel_for(std::size_t{0}, count, run_index, context); });
  for (const std::exception_ptr& exception : exceptions) {
    if (exception) std::rethrow_exception(exception);
  }
}

}  // namespace tenon::io
