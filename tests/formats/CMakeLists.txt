# Workbooks and Parquet files that other programs write and read back, through the real command.
# scripts/test installs openpyxl, pyarrow and DuckDB for the system's Python.
find_program(SYSTEM_PYTHON python3 HINTS /usr/bin)

function(add_format_test name)
  add_test(NAME formats.${name} COMMAND ${SYSTEM_PYTHON} -B -m unittest ${name}_test
    WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
  set_tests_properties(formats.${name} PROPERTIES LABELS formats ENVIRONMENT TENON=$<TARGET_FILE:tenon>)
endfunction()

if(TARGET tenon AND TARGET tenon-xlsx)
  add_format_test(xlsx)
endif()
if(TARGET tenon AND TARGET tenon-parquet)
  add_format_test(parquet)
  set_property(TEST formats.parquet APPEND PROPERTY ENVIRONMENT PYTHONPATH=${TENON_ARROW_PREFIX})
endif()
if(TARGET tenon AND TARGET tenon-xlsx AND TARGET tenon-parquet)
  add_format_test(containers)
  add_format_test(round_trip)
  add_format_test(typed_output)
  set_property(TEST formats.typed_output APPEND
    PROPERTY ENVIRONMENT PYTHONPATH=${TENON_ARROW_PREFIX}:${PROJECT_SOURCE_DIR}/build/duckdb)
endif()
if(TARGET tenon AND TARGET tenon-parquet)
  add_executable(tenon-projection-test projection_test.cpp)
  target_link_libraries(tenon-projection-test PRIVATE tenon_test_support GTest::gtest_main)
  add_dependencies(tenon-projection-test tenon-parquet)
  add_test(NAME formats.projection COMMAND tenon-projection-test)
endif()
