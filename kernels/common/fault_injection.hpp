// Fault injection: the calls that a test can make fail, one at a time. None is inside a per-row loop.
#pragma once

#include <atomic>

namespace tenon {

enum class FaultPoint { Allocate, Read, Write, Rename, Device, Checkpoint };

/// Set only by tests. Called from any thread; true makes the call fail as the system would.
inline std::atomic<bool (*)(FaultPoint)> fault_hook{nullptr};

inline bool should_fail(FaultPoint point) {
  const auto hook = fault_hook.load(std::memory_order_relaxed);
  return hook != nullptr && hook(point);
}

}  // namespace tenon
