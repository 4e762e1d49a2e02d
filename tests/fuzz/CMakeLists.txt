add_library(tenon_fuzz_targets STATIC engine_targets.cpp json_target.cpp core_targets.cpp)
target_link_libraries(tenon_fuzz_targets PUBLIC tenon_test_support tenon_kernels tenon_io
                      PRIVATE nlohmann_json::nlohmann_json)

add_executable(tenon-corpus-tests corpus_test.cpp)
target_link_libraries(tenon-corpus-tests PRIVATE tenon_fuzz_targets GTest::gtest_main)
target_compile_definitions(tenon-corpus-tests PRIVATE TENON_CORPUS="${CMAKE_CURRENT_SOURCE_DIR}/corpus")
gtest_discover_tests(tenon-corpus-tests DISCOVERY_MODE PRE_TEST NO_PRETTY_VALUES PROPERTIES LABELS corpus)

# Compiled in every build, so that it is linted and cannot rot; linked only in the fuzz preset.
add_library(tenon_fuzz_entry OBJECT entry.cpp)
target_link_libraries(tenon_fuzz_entry PUBLIC tenon_fuzz_targets)
if(CMAKE_CXX_FLAGS MATCHES sanitize-coverage)
  add_executable(tenon-fuzz)
  target_link_libraries(tenon-fuzz PRIVATE tenon_fuzz_entry -fsanitize=fuzzer)
endif()
