// The engine's only threading primitive: work items pass through a sequence of steps. A parallel step processes items
// concurrently; an ordered step processes one at a time, by ascending index.
#pragma once

#include <functional>
#include <vector>

#include "host/io/spill_context.hpp"
#include "kernels/core/types.hpp"

namespace tenon {

/// An item in flight. `slot` is unique among those, so a step can index reusable buffers by it.
struct WorkItem {
  std::uint64_t index = 0;
  std::uint32_t slot = 0;
};

struct PipelineStep {
  enum Kind : std::uint8_t { Parallel, Ordered };

  Kind kind;
  std::function<void(WorkItem)> run;
};

/// Runs `steps` on `items` items, with at most `slots` in flight. Rethrows the exception of the failed item with the
/// lowest index, so that the error is deterministic.
void run_pipeline(std::uint64_t items, std::uint32_t slots, CancellationToken cancel,
                  const std::vector<PipelineStep>& steps);

/// Runs `call` in a task arena of `threads` threads. Converts std::bad_alloc to an Error.
void run_with_threads(std::uint32_t threads, const std::function<void()>& call);

std::uint32_t get_available_cores();

/// Returns the time that this thread has spent on parallel steps of single-slot pipelines.
double get_parallelizable_seconds();

}  // namespace tenon
