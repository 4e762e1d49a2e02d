#include "host/engine/planner/gpu_probe.hpp"

#include <unistd.h>

#include <fstream>
#include <optional>

#include "host/engine/planner/device_cost.hpp"

namespace tenon {
namespace {

/// Parses the leading number of a sysfs file, such as "32.0 GT/s PCIe". Returns nullopt for "Unknown", 0 or no file.
std::optional<double> read_sysfs_number(const std::filesystem::path& path) {
  double number = 0;
  std::ifstream(path) >> number;
  return number > 0 ? std::optional(number) : std::nullopt;
}

double compute_link_rate(double gigatransfers, double lane_count) {
  return GpuProfile::kFastestLink * gigatransfers / 32 * lane_count / 16;
}

}  // namespace

bool is_gpu_driver_present() {
  return access("/dev/nvidiactl", F_OK) == 0 || access("/proc/driver/nvidia", F_OK) == 0 ||
         access("/dev/dxg", F_OK) == 0;
}

double read_gpu_link_rate(const std::filesystem::path& root) {
  std::optional<double> slowest;
  std::error_code error;
  for (const auto& gpu : std::filesystem::directory_iterator(root / "proc/driver/nvidia/gpus", error)) {
    // An idle link lowers its current speed, so use the smaller of the maximum speeds of the device and its upstream
    // port.
    const std::filesystem::path device = root / "sys/bus/pci/devices" / gpu.path().filename();
    const std::optional<double> speed = read_sysfs_number(device / "max_link_speed");
    const std::optional<double> lane_count = read_sysfs_number(device / "current_link_width");
    if (!speed || !lane_count) continue;
    const double port_speed = read_sysfs_number(device / "../max_link_speed").value_or(*speed);
    const double rate = compute_link_rate(std::min(*speed, port_speed), *lane_count);
    slowest = std::min(slowest.value_or(rate), rate);
  }
  return slowest.value_or(compute_link_rate(16, 16));
}

}  // namespace tenon
