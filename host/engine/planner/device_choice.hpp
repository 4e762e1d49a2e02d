// Decides from a job's plan whether it runs on a GPU, and starts that GPU early.
#pragma once

#include <future>

#include "host/engine/plan/physical_plan.hpp"
#include "host/engine/planner/device_cost.hpp"
#include "host/engine/run.hpp"

namespace tenon {

struct DeviceChoice {
  Device device = Device::Cpu;
  const GpuRuntime* runtime = nullptr;  // null for the CPU, and for a GPU in a build without CUDA
  std::string reason;                   // empty if there was no choice
};

DeviceChoice choose_device(Device requested, const JobProfile& profile, const TuningOptions& tuning);

/// `plan` is the job's plan for the CPU.
JobProfile make_job_profile(const Job& job, const PhysicalPlan& plan, const Tables& tables, std::uint32_t thread_count);

/// Creates the GPU's context on another thread while the inputs are opened, if their sizes on disk make a GPU likely.
/// The result's destructor waits for that thread. A failure is reported when the back end is created.
std::future<void> start_gpu_in_background(const Job& job, const TuningOptions& tuning);

}  // namespace tenon
