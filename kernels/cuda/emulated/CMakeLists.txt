# For tests only: the back end's sources under the host compiler, over an imitation of the CUDA runtime.
set_source_files_properties(${kernels} PROPERTIES LANGUAGE CXX)

add_library(tenon_cuda_emulated STATIC runtime.cpp ${kernels} ${drivers})
tenon_compile_in_batches(tenon_cuda_emulated)
target_link_libraries(tenon_cuda_emulated PUBLIC tenon_kernels)
target_compile_definitions(tenon_cuda_emulated PRIVATE TENON_EMULATED THRUST_DEVICE_SYSTEM=THRUST_DEVICE_SYSTEM_CPP)
list(TRANSFORM CUDAToolkit_INCLUDE_DIRS APPEND /cccl OUTPUT_VARIABLE thrust_folders)
target_include_directories(tenon_cuda_emulated SYSTEM PRIVATE ${thrust_folders})
