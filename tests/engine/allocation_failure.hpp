// This executable replaces operator new, so that a test can fail any allocation, the standard library's included.
#pragma once

#include <atomic>

namespace tenon::test {

/// Called from any thread; true makes the allocation fail.
inline std::atomic<bool (*)()> new_hook{nullptr};

}  // namespace tenon::test
