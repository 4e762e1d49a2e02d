# Libraries that the system lacks go to a directory where only Tenon's programs look. The build directory has the same
# layout. Otherwise CMake would pad the search path with empty entries, which mean the working directory.
cmake_path(RELATIVE_PATH CMAKE_INSTALL_FULL_LIBDIR BASE_DIRECTORY ${CMAKE_INSTALL_FULL_BINDIR} OUTPUT_VARIABLE to_lib)
cmake_path(SET private NORMALIZE ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/${to_lib}/tenon)
file(MAKE_DIRECTORY ${private})
foreach(program tenon tenon-gui tenon-xlsx tenon-parquet)
  if(TARGET ${program})
    set_target_properties(${program} PROPERTIES INSTALL_RPATH $ORIGIN/${to_lib}/tenon BUILD_WITH_INSTALL_RPATH ON)
  endif()
endforeach()

# The runtime of a compiler that is not the system's own.
foreach(name libstdc++.so.6 libgcc_s.so.1)
  execute_process(COMMAND ${CMAKE_CXX_COMPILER} -print-file-name=${name}
    OUTPUT_VARIABLE library OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
  file(REAL_PATH ${library} library)
  if(NOT library MATCHES "^(/usr)?/lib")
    execute_process(COMMAND ${CMAKE_STRIP} -o ${private}/${name} ${library} COMMAND_ERROR_IS_FATAL ANY)
    install(FILES ${private}/${name} DESTINATION ${CMAKE_INSTALL_LIBDIR}/tenon COMPONENT command)
  endif()
endforeach()

if(TARGET tenon-parquet)
  get_target_property(arrow tenon-parquet ARROW_LIBRARIES)
  foreach(library IN LISTS arrow)
    cmake_path(GET library FILENAME name)
    file(CREATE_LINK ${library} ${private}/${name} SYMBOLIC)
  endforeach()
  install(FILES ${arrow} DESTINATION ${CMAKE_INSTALL_LIBDIR}/tenon COMPONENT parquet)
endif()
