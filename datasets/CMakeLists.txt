add_library(tenon_datasets STATIC table_writer.cpp workloads.cpp)
target_link_libraries(tenon_datasets PUBLIC tenon_options)
