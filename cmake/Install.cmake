# What `cmake --install` installs, in four components: command, app, library and parquet.
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)
include(cmake/PrivateLibraries.cmake)

set(manual ${PROJECT_BINARY_DIR}/manual)
set(data ${CMAKE_INSTALL_DATADIR})

install(TARGETS tenon COMPONENT command)
install(DIRECTORY ${manual}/ DESTINATION ${CMAKE_INSTALL_MANDIR}/man1 COMPONENT command
  FILES_MATCHING PATTERN *.1.gz PATTERN tenon-gui.* EXCLUDE)
install(FILES ${manual}/tenon.bash DESTINATION ${data}/bash-completion/completions RENAME tenon COMPONENT command)
install(FILES ${manual}/_tenon DESTINATION ${data}/zsh/vendor-completions COMPONENT command)
install(DIRECTORY datasets/samples DESTINATION ${data}/tenon COMPONENT command)
install(DIRECTORY docs DESTINATION ${data}/doc/tenon COMPONENT command)
install(FILES README.md CHANGELOG.md DESTINATION ${data}/doc/tenon COMPONENT command OPTIONAL)
foreach(codec lz4 lzma snappy)  # linked statically
  install(FILES /usr/share/doc/lib${codec}-dev/copyright DESTINATION ${data}/doc/tenon RENAME copyright.${codec}
    COMPONENT command OPTIONAL)
endforeach()

if(TARGET tenon-xlsx)
  install(TARGETS tenon-xlsx COMPONENT command)
endif()
if(TARGET tenon-parquet)
  install(TARGETS tenon-parquet COMPONENT parquet)
  install(FILES $<TARGET_PROPERTY:tenon-parquet,ARROW_LICENCES> DESTINATION ${data}/doc/tenon-parquet/arrow
    COMPONENT parquet)
endif()

if(TARGET tenon-gui)
  file(GLOB_RECURSE desktop_entry gui/tenon.desktop)
  file(GLOB_RECURSE icon gui/tenon.svg)
  install(TARGETS tenon-gui COMPONENT app)
  install(FILES ${manual}/tenon-gui.1.gz DESTINATION ${CMAKE_INSTALL_MANDIR}/man1 COMPONENT app)
  install(FILES ${desktop_entry} DESTINATION ${data}/applications COMPONENT app)
  install(FILES ${icon} DESTINATION ${data}/icons/hicolor/scalable/apps COMPONENT app)
endif()

# The installed engine is one shared library, so a program that uses it needs no other library's headers.
add_library(tenon_shared SHARED $<TARGET_OBJECTS:tenon_engine> $<TARGET_OBJECTS:tenon_io> $<TARGET_OBJECTS:tenon_io_base>)
target_link_libraries(tenon_shared PRIVATE tenon_engine)
target_link_options(tenon_shared PRIVATE LINKER:-Bsymbolic-functions)
target_compile_features(tenon_shared INTERFACE cxx_std_20)
set_target_properties(tenon_shared PROPERTIES OUTPUT_NAME tenon EXPORT_NAME engine LINKER_LANGUAGE CXX
  VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})

set(headers ${CMAKE_INSTALL_INCLUDEDIR}/tenon)
install(TARGETS tenon_shared EXPORT Tenon LIBRARY COMPONENT library INCLUDES DESTINATION ${headers})
foreach(header host/engine/command_line host/engine/inspect host/engine/job host/engine/job_file host/engine/report
    host/engine/result host/engine/result_types host/engine/run host/io/error host/io/options
    kernels/common/device_counters kernels/core/job_enums)
  cmake_path(GET header PARENT_PATH directory)
  install(FILES ${header}.hpp DESTINATION ${headers}/${directory} COMPONENT library)
endforeach()

set(config ${CMAKE_INSTALL_LIBDIR}/cmake/Tenon)
install(EXPORT Tenon NAMESPACE Tenon:: FILE TenonConfig.cmake DESTINATION ${config} COMPONENT library)
write_basic_package_version_file(TenonConfigVersion.cmake COMPATIBILITY SameMinorVersion)
install(FILES ${PROJECT_BINARY_DIR}/TenonConfigVersion.cmake DESTINATION ${config} COMPONENT library)
