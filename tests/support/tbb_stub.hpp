// The subset of oneTBB that Tenon uses, implemented on std::jthread for the ThreadSanitizer build. The real library is
// not instrumented, so its synchronization would be reported as data races. Callbacks must not throw.
#pragma once

#include <algorithm>
#include <atomic>
#include <condition_variable>
#include <deque>
#include <functional>
#include <mutex>
#include <thread>
#include <type_traits>
#include <utility>
#include <vector>

namespace tbb {
inline namespace stub {

inline thread_local int arena_threads = 4;

/// Runs `work` on this thread and on as many more as the arena and `max_thread_count` allow.
inline void run_on_threads(std::size_t max_thread_count, const std::function<void()>& work) {
  std::vector<std::jthread> others;
  while (others.size() + 1 < std::min<std::size_t>(max_thread_count, arena_threads)) {
    others.emplace_back([&work, threads = arena_threads] {
      arena_threads = threads;
      work();
    });
  }
  work();
}

struct global_control {
  enum parameter { max_allowed_parallelism };
  global_control(parameter /*which*/, std::size_t /*value*/) {}
};

struct task_group_context {
  enum kind_type { isolated };
  explicit task_group_context(kind_type /*kind*/) {}
};

struct task_handle {};

/// A no-op, because each parallel loop starts its own threads.
struct task_group {
  static task_handle defer(const std::function<void()>& /*call*/) { return {}; }
  static void wait() {}
};

class task_arena {
 public:
  explicit task_arena(int threads = arena_threads, unsigned /*reserved*/ = 1) : threads_(threads) {}
  int max_concurrency() const { return threads_; }

  void execute(const std::function<void()>& call) const {
    struct Restore {
      int threads;
      ~Restore() { arena_threads = threads; }
    } const restore{std::exchange(arena_threads, threads_)};
    call();
  }

 private:
  int threads_;
};

namespace this_task_arena {
inline int max_concurrency() { return arena_threads; }
inline void isolate(const std::function<void()>& call) { call(); }
}  // namespace this_task_arena

inline void parallel_for(std::size_t begin, std::size_t end, const std::function<void(std::size_t)>& body,
                         task_group_context& /*context*/) {
  std::atomic<std::size_t> next = begin;
  run_on_threads(end - begin, [&] {
    for (std::size_t i; (i = next.fetch_add(1, std::memory_order_relaxed)) < end;) body(i);
  });
}

enum class filter_mode { parallel, serial_in_order };

struct flow_control {
  bool stopped = false;
  void stop() { stopped = true; }
};

struct Stage {
  filter_mode mode;
  std::function<void*(void*, flow_control&)> run;
};

/// Its items are pointers.
struct Filter {
  std::vector<Stage> stages;

  friend Filter operator&(Filter first, const Filter& second) {
    first.stages.insert(first.stages.end(), second.stages.begin(), second.stages.end());
    return first;
  }
};

template <class In, class Out, class Body>
Filter make_filter(filter_mode mode, Body body) {
  const auto run = [body]([[maybe_unused]] void* item, [[maybe_unused]] flow_control& flow) -> void* {
    if constexpr (std::is_void_v<In>) {
      return body(flow);
    } else if constexpr (std::is_void_v<Out>) {
      return body(static_cast<In>(item)), nullptr;
    } else {
      return body(static_cast<In>(item));
    }
  };
  return {{Stage{mode, run}}};
}

/// Each thread carries one item through every stage. Ordered stages admit items in sequence.
inline void parallel_pipeline(std::size_t tokens, const Filter& filter) {
  struct Gate {
    std::mutex mutex;
    std::condition_variable opened;
    std::size_t passed = 0;
  };
  std::deque<Gate> gates(filter.stages.size());
  flow_control flow;
  run_on_threads(tokens, [&] {
    for (;;) {
      std::unique_lock first(gates[0].mutex);
      void* item = flow.stopped ? nullptr : filter.stages[0].run(nullptr, flow);
      if (flow.stopped) return;
      const std::size_t sequence_number = gates[0].passed++;
      first.unlock();
      for (std::size_t i = 1; i < gates.size(); ++i) {
        if (filter.stages[i].mode == filter_mode::parallel) {
          item = filter.stages[i].run(item, flow);
          continue;
        }
        std::unique_lock lock(gates[i].mutex);
        gates[i].opened.wait(lock, [&] { return gates[i].passed == sequence_number; });
        item = filter.stages[i].run(item, flow);
        ++gates[i].passed;
        gates[i].opened.notify_all();
      }
    }
  });
}

}  // namespace stub
}  // namespace tbb
