add_executable(tenon-bench main.cpp measure.cpp)
tenon_compile_in_batches(tenon-bench)
target_link_libraries(tenon-bench PRIVATE tenon_datasets tenon_engine nlohmann_json::nlohmann_json)
