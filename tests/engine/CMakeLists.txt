# One executable that needs no Qt and no file, so that scripts/gpu-check can carry it to a machine with a GPU.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
if(TENON_SANITIZE STREQUAL thread)
  list(FILTER sources EXCLUDE REGEX "/allocation_failure\\.cpp$")  # ThreadSanitizer has an operator new of its own
endif()
add_executable(tenon-engine-tests ${sources})
tenon_compile_in_batches(tenon-engine-tests)
target_link_libraries(tenon-engine-tests PRIVATE tenon_test_support GTest::gmock_main PkgConfig::HIGHWAY)
gtest_discover_tests(tenon-engine-tests DISCOVERY_MODE PRE_TEST NO_PRETTY_VALUES PROPERTIES LABELS engine TIMEOUT 600)
