find_package(GTest REQUIRED)
include(GoogleTest)

# Optimising GoogleTest's macros takes far longer than running them.
add_compile_options($<$<COMPILE_LANGUAGE:CXX>:-O0>)

file(GLOB suites CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(suite IN LISTS suites)
  cmake_path(GET suite PARENT_PATH directory)
  add_subdirectory(${directory})
endforeach()
