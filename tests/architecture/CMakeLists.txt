find_package(Python3 3.11 REQUIRED COMPONENTS Interpreter)
add_test(NAME architecture.includes COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/includes_test.py)
set_tests_properties(architecture.includes PROPERTIES LABELS architecture)
