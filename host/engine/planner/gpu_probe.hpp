// Queries NVIDIA GPUs through /proc and /sys, because initializing the driver takes 0.2 s.
#pragma once

#include <filesystem>

namespace tenon {

/// Returns true if a driver is loaded, natively or under WSL.
bool is_gpu_driver_present();

/// Returns the one-way PCIe bandwidth of the slowest GPU in bytes per second, or that of PCIe 4.0 x16 if it is unknown.
/// `root` is the directory that contains proc and sys.
double read_gpu_link_rate(const std::filesystem::path& root = "/");

}  // namespace tenon
