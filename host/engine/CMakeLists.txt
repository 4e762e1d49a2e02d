file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_library(tenon_engine STATIC ${sources})
tenon_compile_in_batches(tenon_engine)
target_link_libraries(tenon_engine PUBLIC tenon_options tenon_io
                      PRIVATE tenon_cpu $<TARGET_NAME_IF_EXISTS:tenon_cuda> PkgConfig::HIGHWAY TBB::tbb
                              nlohmann_json::nlohmann_json)
