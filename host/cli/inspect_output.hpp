// The output of `tenon inspect`.
#pragma once

#include <string>

#include "host/engine/inspect.hpp"

namespace tenon::cli {

/// Formats each readable input, then the key candidates, and on the last line the proposed command.
std::string format_inspection(const Inspection& inspection);

}  // namespace tenon::cli
