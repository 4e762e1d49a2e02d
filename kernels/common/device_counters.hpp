// The calls that one job made to the CUDA runtime, and the work of its hash operators on the device.
#pragma once

#include <cstdint>

namespace tenon {

struct DeviceCounters {
  std::uint64_t launches = 0;         // a scan or a sort of the CUDA libraries counts as one
  std::uint64_t waits = 0;            // times that a host thread blocked on a stream
  std::uint64_t allocations = 0;      // calls of cudaMalloc and cudaHostRegister
  std::uint64_t timing_events = 0;    // recorded only under Tuning::time_kernels
  std::uint64_t pinned_bytes = 0;     // the size of the pinned pool
  std::uint64_t host_copy_bytes = 0;  // transferred bytes that were also copied within host memory
  std::uint64_t probed_rows = 0;      // looked up by a broadcast join
  std::uint64_t filtered_rows = 0;    // dropped by a semi-join filter
  std::uint64_t merged_rows = 0;      // added to another row by pre-aggregation
};

}  // namespace tenon
