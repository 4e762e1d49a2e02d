cmake_minimum_required(VERSION 4.4)
project(Join LANGUAGES CXX)

if(TENON_GIT_URL)
  include(FetchContent)
  FetchContent_Declare(Tenon GIT_REPOSITORY ${TENON_GIT_URL} GIT_TAG main)
  FetchContent_MakeAvailable(Tenon)
else()
  find_package(Tenon 0.1 REQUIRED)
endif()

add_executable(join join.cpp)
target_link_libraries(join PRIVATE Tenon::engine)
