# `cpack -G DEB` makes a Debian package of each component in Install.cmake.
set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_NAME tenon)
set(CPACK_PACKAGE_CONTACT "Tenon maintainers" CACHE STRING "The packages' Maintainer field")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEB_COMPONENT_INSTALL ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_SECTION text)
set(CPACK_DEBIAN_PACKAGE_CONTROL_STRICT_PERMISSION ON)

set(CPACK_DEBIAN_COMMAND_PACKAGE_NAME tenon)
set(CPACK_DEBIAN_COMMAND_DESCRIPTION "The tenon command, with its manual, shell completions and samples.")
set(CPACK_DEBIAN_COMMAND_PACKAGE_SUGGESTS tenon-parquet)

set(CPACK_DEBIAN_APP_PACKAGE_NAME tenon-gui)
set(CPACK_DEBIAN_APP_DESCRIPTION "The desktop app.")
# Plugins are loaded at run time, where dpkg-shlibdeps cannot see them.
set(CPACK_DEBIAN_APP_PACKAGE_DEPENDS "tenon (= ${PROJECT_VERSION}), qt6-qpa-plugins")
set(CPACK_DEBIAN_APP_PACKAGE_RECOMMENDS "qt6-translations-l10n, fonts-noto-cjk")

set(CPACK_DEBIAN_LIBRARY_PACKAGE_NAME libtenon-dev)
set(CPACK_DEBIAN_LIBRARY_DESCRIPTION "The engine as a C++20 library, with its headers and CMake package.")
set(CPACK_DEBIAN_LIBRARY_PACKAGE_SECTION libdevel)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)

set(CPACK_DEBIAN_PARQUET_PACKAGE_NAME tenon-parquet)
set(CPACK_DEBIAN_PARQUET_DESCRIPTION "Parquet in and out, with a private copy of Apache Arrow.")
set(CPACK_DEBIAN_PARQUET_PACKAGE_DEPENDS "tenon (= ${PROJECT_VERSION})")

include(CPack)
