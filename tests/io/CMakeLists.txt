file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(tenon-io-tests ${sources} ../support/scratch.cpp)
target_link_libraries(tenon-io-tests PRIVATE tenon_io GTest::gtest_main)
gtest_discover_tests(tenon-io-tests DISCOVERY_MODE PRE_TEST PROPERTIES LABELS io)
