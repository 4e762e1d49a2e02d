// The back ends and run configurations that the tests cover.
#pragma once

#include <vector>

#include "host/engine/run.hpp"

namespace tenon::test {

/// Returns the CPU, the emulated GPU if it is built, and the real GPU if TENON_TEST_GPU is 1.
std::vector<Device> list_test_devices();

/// "Cpu", "EmulatedGpu" or "Gpu".
std::string get_device_label(Device device);

/// Execution parameters, none of which may change a result.
struct RunConfig {
  Device device = Device::Cpu;
  std::uint32_t threads = 2;
  TuningOptions tuning;
  std::optional<std::uint64_t> memory_limit;

  Job apply_to(Job job) const;

  /// A memory limit also limits device memory, so that rows are moved to the host.
  Control make_control() const;
  std::string to_debug_string() const;
};

/// The smallest limit that the engine accepts. A few kilobytes of rows spill under it.
inline constexpr std::uint64_t kTinyMemoryLimit = 16 << 10;

/// Returns configurations with the defaults, one and many threads, tiny work units, the generic path and spilling.
std::vector<RunConfig> make_run_configs(Device device);

}  // namespace tenon::test
