// Text formatting of a Report.
#pragma once

#include <string>

#include "host/engine/job.hpp"
#include "host/engine/report.hpp"

namespace tenon::cli {

/// Formats each input's dialect and row counts, then the result's row count, the elapsed time and the device.
std::string format_summary(const Job& job, const Report& report);

/// Formats the output of --dry-run.
std::string format_dry_run(const Report& report);

}  // namespace tenon::cli
