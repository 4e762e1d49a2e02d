# tenon_cuda is the back end for a GPU. The directory `emulated` builds the same sources for the host.
if(NOT TENON_CUDA OR NOT CUDAToolkit_FOUND)
  return()
endif()

file(GLOB kernels CONFIGURE_DEPENDS *.cu runtime/*.cu)
file(GLOB drivers CONFIGURE_DEPENDS *.cpp runtime/*.cpp)

if(TENON_TESTS)
  add_subdirectory(emulated)
endif()
if(NOT TENON_USE_NVCC)
  return()
endif()

# Each of these devices gets machine code, and later ones assemble the PTX on first use. Tenon's kernels are the same
# for all, so they are compiled to PTX once. Thrust and CUB tune theirs for each.
list(GET TENON_CUDA_TARGETS 0 oldest)
list(GET TENON_CUDA_TARGETS -1 newest)
list(TRANSFORM TENON_CUDA_TARGETS REPLACE ".+" "-gencode=arch=compute_${oldest},code=sm_\\0" OUTPUT_VARIABLE same)
list(TRANSFORM TENON_CUDA_TARGETS REPLACE ".+" "-gencode=arch=compute_\\0,code=sm_\\0" OUTPUT_VARIABLE tuned)

# A target of its own, since CMake leaves a source with its own options out of a unity build. It has no check for
# spills: CUB's radix sort spills a few registers on the newest devices, by its own tuning.
add_library(tenon_cuda_primitives OBJECT primitives.cu)
target_compile_definitions(tenon_cuda_primitives PRIVATE THRUST_FORCE_32_BIT_OFFSET_TYPE)
target_compile_options(tenon_cuda_primitives PRIVATE ${tuned} -gencode=arch=compute_${newest},code=compute_${newest})

list(FILTER kernels EXCLUDE REGEX "/primitives\\.cu$")
add_library(tenon_cuda STATIC ${kernels} ${drivers} $<TARGET_OBJECTS:tenon_cuda_primitives>)
tenon_compile_in_batches(tenon_cuda)
# nvcc spends several seconds on the headers of each translation unit. Smaller batches than usual keep cores busy.
set_target_properties(tenon_cuda PROPERTIES UNITY_BUILD_BATCH_SIZE 4)
target_compile_definitions(tenon_cuda INTERFACE TENON_HAS_CUDA)
list(APPEND same -gencode=arch=compute_${oldest},code=compute_${oldest} -Xptxas=--warn-on-spills)
target_compile_options(tenon_cuda PRIVATE "$<$<COMPILE_LANGUAGE:CUDA>:${same}>")

foreach(target IN ITEMS tenon_cuda tenon_cuda_primitives)
  target_link_libraries(${target} PUBLIC tenon_kernels PRIVATE CUDA::cudart_static)
  target_compile_options(${target} PRIVATE $<$<COMPILE_LANGUAGE:CUDA>:-Xfatbin=-compress-all>)
  if(TENON_WERROR)
    target_compile_options(${target} PRIVATE $<$<COMPILE_LANGUAGE:CUDA>:--Werror=all-warnings>)
  endif()
  # The linter cannot read nvcc's commands. It sees these sources in the host's build of them.
  set_target_properties(${target} PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
endforeach()
