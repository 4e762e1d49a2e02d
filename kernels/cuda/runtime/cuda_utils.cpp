#include "kernels/cuda/runtime/cuda_utils.hpp"

#include <string>

#include "kernels/backend.hpp"

namespace tenon::TENON_CUDA_NAMESPACE {

void check_cuda_status(cudaError_t status, const char* call) {
  if (status == cudaSuccess) return;
  ignore_cuda_error(status);  // otherwise this thread's next launch would report it
  const std::string detail = std::string(" (") + call + ": " + cudaGetErrorString(status) + ")";
  switch (status) {
    case cudaErrorInsufficientDriver:
      throw DeviceError("no NVIDIA driver for CUDA " + std::to_string(CUDART_VERSION / 1000) + " was found");
    case cudaErrorNoDevice: throw DeviceError("no NVIDIA GPU was found");
    case cudaErrorMemoryAllocation: throw DeviceError("the GPU ran out of memory" + detail);
    default: throw DeviceError("the GPU failed" + detail);
  }
}

}  // namespace tenon::TENON_CUDA_NAMESPACE
