#include "tests/support/backends.hpp"

#include <cstdlib>

#ifdef TENON_HAS_EMULATED_GPU
#include "kernels/cuda/emulated.hpp"
#endif

namespace tenon::test {

std::vector<Device> list_test_devices() {
  std::vector<Device> all{Device::Cpu};
#ifdef TENON_HAS_EMULATED_GPU
  register_emulated_gpu();
  all.push_back(Device::EmulatedGpu);
#endif
  const char* gpu_setting = std::getenv("TENON_TEST_GPU");
  if (gpu_setting != nullptr && std::string_view(gpu_setting) == "1") all.push_back(Device::Gpu);
  return all;
}

std::string get_device_label(Device device) {
  return device == Device::Cpu ? "Cpu" : device == Device::Gpu ? "Gpu" : "EmulatedGpu";
}

Job RunConfig::apply_to(Job job) const {
  job.resources.device = device;
  job.resources.threads = threads;
  if (memory_limit) job.resources.memory_limit = memory_limit;
  return job;
}

Control RunConfig::make_control() const {
  Control control{.tuning = tuning};
  control.tuning.card_bytes = memory_limit.value_or(0) / 8;
  return control;
}

std::string RunConfig::to_debug_string() const {
  using std::to_string;
  return get_device_label(device) + " threads=" + to_string(threads) + " chunk=" + to_string(tuning.chunk_bytes) +
         " partition=" + to_string(tuning.partition_bytes) + " window=" + to_string(tuning.window_bytes) +
         " general=" + to_string(static_cast<int>(tuning.general_path)) +
         " memory=" + to_string(memory_limit.value_or(0));
}

std::vector<RunConfig> make_run_configs(Device device) {
  return {{device},
          {device, 1, {.general_path = true}},
          {device, 1, {.chunk_bytes = 7, .partition_bytes = 1, .window_bytes = 1}},
          {device, 5, {.chunk_bytes = 19, .partition_bytes = 64, .window_bytes = 23, .general_path = true}},
          {device, 3, {}, kTinyMemoryLimit}};
}

}  // namespace tenon::test
