// Times one job, and a plain copy of as many bytes.
#pragma once

#include <filesystem>
#include <nlohmann/json.hpp>

#include "host/engine/job.hpp"

namespace tenon {

using Measurement = nlohmann::ordered_json;

/// Returns the fastest of `repeat_count` runs to a new file at `output`, with its stages and peak memory, and the
/// minimum times of a run to /dev/null and of a plain copy. Each run is a new process, so it includes startup costs.
Measurement measure_job(const Job& job, const std::filesystem::path& output, unsigned repeat_count);

/// Runs the job once and keeps its output.
Measurement run_saved_job(const Job& job);

}  // namespace tenon
