add_executable(cli_tests command_line_test.cpp)
target_link_libraries(cli_tests PRIVATE tenon_command GTest::gtest_main)
target_compile_definitions(cli_tests PRIVATE JOBS="${CMAKE_CURRENT_SOURCE_DIR}/jobs")
add_test(NAME cli.command_line COMMAND cli_tests)

# These run the executable as a user would.
find_package(Python3 3.11 REQUIRED COMPONENTS Interpreter)
file(GLOB scripts CONFIGURE_DEPENDS test_*.py)
foreach(script IN LISTS scripts)
  cmake_path(GET script STEM module)
  string(REPLACE test_ cli. name ${module})
  add_test(NAME ${name} COMMAND Python3::Interpreter -B -m unittest ${module} WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
  set_tests_properties(${name} PROPERTIES ENVIRONMENT TENON_BUILD=${PROJECT_BINARY_DIR})
endforeach()
