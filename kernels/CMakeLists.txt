# Each per-row loop is compiled for AVX-512 with VBMI2, AVX2 and the baseline; more versions would only slow the build.
add_library(tenon_simd INTERFACE)
target_link_libraries(tenon_simd INTERFACE PkgConfig::HIGHWAY)
target_compile_definitions(tenon_simd INTERFACE HWY_WANT_AVX3_DL "HWY_DISABLED_TARGETS=(HWY_SSSE3|HWY_SSE4|HWY_AVX3)")

# What both back ends need from the host.
file(GLOB sources CONFIGURE_DEPENDS common/*.cpp)
add_library(tenon_kernels STATIC ${sources})
target_link_libraries(tenon_kernels PUBLIC tenon_options PRIVATE tenon_simd PkgConfig::UTF8PROC)

foreach(backend cpu cuda)
  if(EXISTS ${CMAKE_CURRENT_SOURCE_DIR}/${backend}/CMakeLists.txt)
    add_subdirectory(${backend})
  endif()
endforeach()
