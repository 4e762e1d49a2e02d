// Converts signals into cancellation, so that the stack unwinds and temporary files are removed.
#pragma once

#include <atomic>

namespace tenon::cli {

/// Ignores SIGPIPE and SIGXFSZ, and returns the flag that SIGINT, SIGTERM and SIGHUP set from now on.
const std::atomic<bool>* install_signal_handlers();

}  // namespace tenon::cli
