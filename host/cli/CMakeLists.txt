# Everything but main, so that the tests and the manual's generator can link it.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
list(FILTER sources EXCLUDE REGEX "/main\\.cpp$")
add_library(tenon_command STATIC ${sources})
tenon_compile_in_batches(tenon_command)
target_link_libraries(tenon_command PUBLIC tenon_engine PRIVATE PkgConfig::UTF8PROC)

add_executable(tenon main.cpp)
target_link_libraries(tenon PRIVATE tenon_command)
target_compile_definitions(tenon PRIVATE TENON_VERSION="${PROJECT_VERSION}")

# The command starts these, so building it alone must not leave them absent or stale.
foreach(helper tenon-xlsx tenon-parquet)
  if(TARGET ${helper})
    add_dependencies(tenon ${helper})
  endif()
endforeach()

add_executable(tenon-manual docgen/main.cpp docgen/pages.cpp docgen/completions.cpp)
tenon_compile_in_batches(tenon-manual)
target_link_libraries(tenon-manual PRIVATE tenon_command)
target_compile_definitions(tenon-manual PRIVATE TENON_VERSION="${PROJECT_VERSION}")
set_target_properties(tenon-manual PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
add_custom_command(TARGET tenon-manual POST_BUILD
  COMMAND tenon-manual ${PROJECT_BINARY_DIR}/manual
  COMMAND find ${PROJECT_BINARY_DIR}/manual -name *.1 -exec gzip -9nf {} +
  VERBATIM)
