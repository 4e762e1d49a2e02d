if(NOT TARGET tenon_app)
  return()
endif()
find_package(Qt6 REQUIRED COMPONENTS Widgets Test LinguistTools)

add_library(tenon_app_driver STATIC driver.cpp)
target_link_libraries(tenon_app_driver PUBLIC tenon_app Qt6::Test)
target_compile_options(tenon_app_driver PUBLIC -O0)

file(GLOB sources CONFIGURE_DEPENDS *_test.cpp)
add_executable(tenon-gui-test suite.cpp suite.hpp ${sources})
tenon_qt_target(tenon-gui-test)
target_link_libraries(tenon-gui-test PRIVATE tenon_app_driver)
target_compile_definitions(tenon-gui-test PRIVATE TENON_SOURCE_DIR="${PROJECT_SOURCE_DIR}"
                           TENON_LUPDATE="$<TARGET_FILE:Qt6::lupdate>")
add_dependencies(tenon-gui-test tenon)

foreach(suite Jobs Options ResultView ErrorHandling Translation)
  add_test(NAME App.${suite} COMMAND xvfb-run --auto-servernum "--server-args=-screen 0 1920x1080x24 -nolisten tcp"
                                     $<TARGET_FILE:tenon-gui-test> ${suite})
  set_tests_properties(App.${suite} PROPERTIES ENVIRONMENT QT_QPA_PLATFORM=xcb RESOURCE_LOCK display TIMEOUT 300)
endforeach()

add_executable(tenon-gui-bench bench.cpp)
target_link_libraries(tenon-gui-bench PRIVATE tenon_app_driver tenon_datasets)
add_dependencies(tenon-gui-bench tenon)

add_executable(tenon-gui-screenshots screenshots.cpp)
target_link_libraries(tenon-gui-screenshots PRIVATE tenon_app_driver)
