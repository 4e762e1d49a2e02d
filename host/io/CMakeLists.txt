# What the helper programs need too.
file(GLOB base_sources cgroup.cpp column_names.cpp error.cpp filesystem/posix.cpp formats/blank_rows.cpp
     formats/csv_splitter.cpp formats/parquet_type.cpp formats/ipc/shared_ring_buffer.cpp parallel.cpp thread_arena.cpp)
add_library(tenon_io_base STATIC ${base_sources})
tenon_compile_in_batches(tenon_io_base)
target_link_libraries(tenon_io_base PUBLIC tenon_options tenon_kernels PRIVATE TBB::tbb)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
list(REMOVE_ITEM sources ${base_sources})
list(FILTER sources EXCLUDE REGEX "/host/io/formats/")
add_library(tenon_io STATIC ${sources} formats/ipc/converter_client.cpp)
tenon_compile_in_batches(tenon_io)
set_source_files_properties(read/json/parser.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
target_link_libraries(tenon_io
  PUBLIC tenon_io_base
  PRIVATE TBB::tbb BZip2::BZip2 PkgConfig::ACL PkgConfig::ISAL PkgConfig::ZSTD PkgConfig::UTF8PROC
          tenon_codecs simdjson::simdjson)

add_subdirectory(formats)
