find_package(Qt6 6.4 QUIET COMPONENTS Widgets LinguistTools)
if(NOT Qt6_FOUND)
  message(STATUS "Qt 6.4 with its Linguist tools was not found, so tenon-gui is left out")
  return()
endif()

# The engine does the heavy work, so -O1 is enough.
function(tenon_qt_target target)
  set_target_properties(${target} PROPERTIES AUTOMOC ON)
  tenon_compile_in_batches(${target})
  target_compile_options(${target} PRIVATE $<$<CONFIG:Release>:-O1>)
endfunction()

file(GLOB sources CONFIGURE_DEPENDS */*.cpp */*.hpp)
add_library(tenon_app STATIC ${sources})
tenon_qt_target(tenon_app)
target_link_libraries(tenon_app PUBLIC tenon_engine Qt6::Widgets)
target_compile_definitions(tenon_app PRIVATE TENON_VERSION="${PROJECT_VERSION}")

# `cmake --build build/release --target tenon_app_lupdate` brings new texts into the translations.
qt_add_resources(tenon_app icon PREFIX / BASE resources FILES resources/tenon.png)
qt_add_lupdate(tenon_app TS_FILES resources/tenon_zh_CN.ts SOURCES ${sources} NO_GLOBAL_TARGET
               INCLUDE_DIRECTORIES ${PROJECT_SOURCE_DIR} OPTIONS -locations none -no-obsolete)
qt_add_lrelease(tenon_app TS_FILES resources/tenon_zh_CN.ts resources/engine_zh_CN.ts NO_GLOBAL_TARGET
                QM_FILES_OUTPUT_VARIABLE catalogues OPTIONS -silent)
qt_add_resources(tenon_app catalogues PREFIX /i18n BASE ${CMAKE_CURRENT_BINARY_DIR} FILES ${catalogues})

add_executable(tenon-gui main.cpp)
target_link_libraries(tenon-gui PRIVATE tenon_app)

# The app looks for its samples in ../share/tenon, in the build folder as when it is installed.
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/share/tenon)
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/datasets/samples ${PROJECT_BINARY_DIR}/share/tenon/samples SYMBOLIC)
