# Turns CUDA on when the toolkit is there. CMake wants that done above every target that links CUDA code.
if(TENON_CUDA)
  find_package(CUDAToolkit 13.0 QUIET)
endif()
if(NOT TENON_CUDA OR NOT CUDAToolkit_FOUND)
  message(STATUS "Building without the CUDA back end")
  return()
endif()

set(TENON_CUDA_TARGETS "75;80;90;100;120" CACHE STRING
    "Compute capabilities, the oldest first. Empty builds only the emulated back end, without nvcc")
if(TENON_SANITIZE OR NOT TENON_CUDA_TARGETS)  # sanitizers can instrument only the emulated back end
  return()
endif()

set(TENON_USE_NVCC ON)
if(NOT CMAKE_CUDA_COMPILER)
  set(CMAKE_CUDA_COMPILER ${CUDAToolkit_NVCC_EXECUTABLE})
endif()
set(CMAKE_CUDA_ARCHITECTURES OFF)  # kernels/cuda names them itself
set(CMAKE_CUDA_RUNTIME_LIBRARY Static)
enable_language(CUDA)

set(CMAKE_CUDA_STANDARD 20)  # the newest that nvcc 13.0 has
set(CMAKE_CUDA_FLAGS_RELEASE "-O2 -DNDEBUG")
