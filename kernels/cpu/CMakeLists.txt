file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_library(tenon_cpu STATIC ${sources})
tenon_compile_in_batches(tenon_cpu)
# Highway includes each of these again for every instruction set.
set_source_files_properties(aggregate/aggregate_rows.cpp join/binary_merge_join.cpp join/build_hash_table.cpp
                            output/batch_formatter.cpp partition/row_partitioner.cpp partition/splitter_search.cpp
                            scan/encode_rows.cpp scan/structural_index.cpp sort.cpp
                            PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
target_link_libraries(tenon_cpu PUBLIC tenon_kernels PRIVATE tenon_simd simdjson::simdjson)
# Fields that the compiler moves as one vector must wait for their separate stores, which stalls each row.
target_compile_options(tenon_cpu PRIVATE -fno-tree-slp-vectorize)
