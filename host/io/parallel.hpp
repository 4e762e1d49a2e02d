// A parallel loop with deterministic error reporting.
#pragma once

#include <cstddef>
#include <functional>

namespace tenon::io {

/// Returns the thread count of the calling thread's task arena.
std::size_t get_usable_thread_count();

/// Calls `work` in parallel with each index below `count`. If several calls throw, the lowest index's exception wins.
void for_each_index(std::size_t count, const std::function<void(std::size_t)>& work);

}  // namespace tenon::io
