// Runs a job from files to files.
#pragma once

#include <atomic>
#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "host/engine/job.hpp"
#include "host/engine/report.hpp"

namespace tenon {

struct Progress {
  std::string_view phase;  // "reading", "counting" or "writing"
  std::uint64_t done = 0;  // in bytes of this phase
  std::uint64_t total = 0;
};

/// The sizes of the units of work; 0 lets the engine choose. The result does not depend on them.
struct TuningOptions {
  std::uint64_t chunk_bytes = 0;
  std::uint64_t partition_bytes = 0;
  std::uint64_t window_bytes = 0;
  bool general_path = false;     // turns every plan optimization and fast path off
  std::uint64_t gpu_bytes = 0;   // replaces the cost model: the input size from which Device::Auto takes a GPU
  std::uint64_t card_bytes = 0;  // the most encoded rows that may stay on a GPU
  bool time_kernels = false;     // measure Report::kernel_seconds, at the cost of two events per wait
};

struct Control {
  const std::atomic<bool>* cancel = nullptr;         // when set, the call throws Status::Interrupted
  std::function<void(const Progress&)> on_progress;  // called from any thread, one call at a time
  TuningOptions tuning;
};

/// A file that appears with the result, and only if the job succeeds.
struct AuxiliaryOutput {
  std::string path;
  std::string text;
};

struct RunOptions {
  bool dry_run = false;  // count, check and write the side files, but no result
  std::vector<AuxiliaryOutput> side_files;
};

/// Throws Error. A failed run leaves no file behind and changes none. SIGPIPE and SIGXFSZ must be ignored.
Report run_job(const Job& job, const Control& control = {}, const RunOptions& options = {});

/// The plan that run_job would execute, as --explain prints it. Opens and samples the inputs, and writes nothing.
std::string explain_job(const Job& job, const Control& control = {}, const RunOptions& options = {});

/// Configures malloc for the whole process, so a program calls it before its jobs. glibc would keep freed blocks of up
/// to 32 MiB for each thread, which a small memory limit cannot afford.
void configure_allocator(const Resources& resources);

}  // namespace tenon
