#include "bench/measure.hpp"

#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <chrono>
#include <cstdio>
#include <fstream>
#include <memory>
#include <system_error>

#include "host/engine/run.hpp"
#include "kernels/core/types.hpp"

namespace tenon {
namespace {

namespace fs = std::filesystem;

Measurement make_stage_measurement(const PhaseTiming& stage) {
  const auto get_rate = [&](std::uint64_t amount) {
    return stage.seconds > 0 ? static_cast<double>(amount) / stage.seconds : 0;
  };
  return {{"name", stage.name},
          {"seconds", stage.seconds},
          {"rows", stage.rows},
          {"bytes", stage.bytes},
          {"rows_per_second", get_rate(stage.rows)},
          {"bytes_per_second", get_rate(stage.bytes)}};
}

Measurement make_counter_measurement(const DeviceCounters& counters) {
  return {{"launches", counters.launches},         {"waits", counters.waits},
          {"allocations", counters.allocations},   {"timing_events", counters.timing_events},
          {"pinned_bytes", counters.pinned_bytes}, {"host_copy_bytes", counters.host_copy_bytes},
          {"probed_rows", counters.probed_rows},   {"filtered_rows", counters.filtered_rows},
          {"merged_rows", counters.merged_rows}};
}

Measurement make_measurement(const Report& report) {
  std::uint64_t rows_in = 0;
  std::uint64_t bytes_in = 0;
  for (const InputReport& input : report.inputs) {
    rows_in += input.rows;
    bytes_in += input.bytes;
  }
  Measurement stages = Measurement::array();
  for (const PhaseTiming& stage : report.stages) stages.push_back(make_stage_measurement(stage));
  return {
      {"device", report.device},
      {"rows_in", rows_in},
      {"bytes_in", bytes_in},
      {"rows_out", report.rows_out},
      {"bytes_out", report.bytes_out},
      {"spilled_bytes", report.spilled_bytes},
      {"seconds", report.seconds},
      {"device_counters", report.device_counters ? make_counter_measurement(*report.device_counters) : Measurement()},
      {"serial_share", report.serial_seconds ? Measurement(*report.serial_seconds / report.seconds) : Measurement()},
      {"stages", stages}};
}

Measurement run_cold(const Job& job) { return make_measurement(run_job(job)); }

/// Returns the measurement of the job's second run in one process, with the kernel time of a third.
Measurement run_warm(const Job& job) {
  run_job(job);
  Measurement measurement = make_measurement(run_job(job));
  const std::optional<double> kernel_seconds = run_job(job, {.tuning = {.time_kernels = true}}).kernel_seconds;
  measurement["kernel_seconds"] = kernel_seconds ? Measurement(*kernel_seconds) : Measurement();
  return measurement;
}

using Runner = Measurement (*)(const Job&);

[[noreturn]] void run_and_exit(const Job& job, Runner run, std::FILE* result_file) {
  Measurement measurement;
  try {
    measurement = run(job);
  } catch (const std::exception& error) {
    measurement["error"] = error.what();
  }
  std::fputs(measurement.dump().c_str(), result_file);
  _exit(std::fflush(result_file) == 0 ? 0 : 1);
}

/// Runs the job in a forked child. The parent never runs a job, so it has no threads or CUDA context at the fork.
Measurement run_in_subprocess(Job job, const fs::path& output, Runner run = run_cold) {
  job.output.path = output;
  const std::unique_ptr<std::FILE, int (*)(std::FILE*)> result_file(std::tmpfile(), std::fclose);
  const pid_t child = result_file ? fork() : -1;
  if (child < 0) throw std::system_error(errno, std::generic_category(), "cannot start a run");
  if (child == 0) run_and_exit(job, run, result_file.get());
  int status = 0;
  rusage usage{};
  if (wait4(child, &status, 0, &usage) != child || status != 0) throw std::runtime_error("a run ended abnormally");
  if (std::fseek(result_file.get(), 0, SEEK_SET) != 0) throw std::runtime_error("cannot read the figures of a run");
  Measurement measurement = Measurement::parse(result_file.get());
  if (measurement.contains("error")) throw std::runtime_error(measurement["error"].get<std::string>());
  measurement["peak_memory_bytes"] = usage.ru_maxrss * 1024;
  return measurement;
}

/// Returns the time for one thread to read every input and write `bytes_out` bytes.
double measure_copy_seconds(const Job& job, std::uint64_t bytes_out, const fs::path& output) {
  std::vector<char> block(1 << 20);
  const auto start = std::chrono::steady_clock::now();
  for (const Input& input : job.inputs) {
    std::ifstream file(input.path, std::ios::binary);
    while (file.read(block.data(), std::ssize(block))) continue;
  }
  std::ofstream file(output, std::ios::binary);
  file.exceptions(std::ios::failbit | std::ios::badbit);
  for (std::uint64_t done = 0; done < bytes_out; done += block.size()) {
    file.write(block.data(), static_cast<std::streamsize>(std::min<std::uint64_t>(block.size(), bytes_out - done)));
  }
  file.close();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

}  // namespace

Measurement run_saved_job(const Job& job) { return run_in_subprocess(job, job.output.path); }

Measurement measure_job(const Job& job, const fs::path& output, unsigned repeat_count) {
  Measurement best;
  double min_dev_null_seconds = INFINITY;
  double min_copy_seconds = INFINITY;
  Measurement serial_fraction;
  for (unsigned repeat = 0; repeat < repeat_count; ++repeat) {
    const Measurement discarded = run_in_subprocess(job, "/dev/null");
    if (discarded["seconds"] < min_dev_null_seconds) serial_fraction = discarded["serial_share"];
    min_dev_null_seconds = std::min(min_dev_null_seconds, discarded["seconds"].get<double>());
    Measurement run = run_in_subprocess(job, output);
    fs::remove(output);
    min_copy_seconds = std::min(min_copy_seconds, measure_copy_seconds(job, run["bytes_out"], output));
    fs::remove(output);
    if (best.is_null() || run["seconds"] < best["seconds"]) best = std::move(run);
  }
  best["second_job"] = best["device"] == "gpu" ? run_in_subprocess(job, "/dev/null", run_warm) : Measurement();
  best["dev_null_seconds"] = min_dev_null_seconds;
  best["serial_share"] = serial_fraction;  // measured without file output
  best["copy_seconds"] = min_copy_seconds;
  best["times_copy"] = best["seconds"].get<double>() / min_copy_seconds;
  return best;
}

}  // namespace tenon
