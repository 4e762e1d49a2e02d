// The benchmark workloads: seeded tables at any scale, and the job for each.
#pragma once

#include <cstdint>
#include <filesystem>
#include <span>
#include <string_view>

#include "host/engine/job.hpp"

namespace tenon {

struct GeneratorOptions {
  std::filesystem::path directory;
  double scale = 1;  // 1 gives 4 to 11 million rows
  std::uint64_t seed = 1;
};

struct Workload {
  std::string_view name;
  std::string_view description;
  void (*write_files)(const GeneratorOptions&);
  Job (*make_job)();  // with paths relative to the workload's directory
};

std::span<const Workload> get_workloads();

/// Writes the workload's files to a subdirectory with its name, unless they exist for the same scale and seed. Returns
/// the job that reads them.
Job generate_workload(const Workload& workload, const GeneratorOptions& options);

}  // namespace tenon
