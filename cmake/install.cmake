# The library, its headers and the files behind find_package(kentron).
include(CMakePackageConfigHelpers)

set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/kentron)
install(TARGETS kentron EXPORT kentron-targets COMPONENT development
  INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY include/kentron TYPE INCLUDE COMPONENT development)
install(EXPORT kentron-targets NAMESPACE kentron:: DESTINATION ${package_dir} COMPONENT development)

configure_file(cmake/kentron-config.cmake.in kentron-config.cmake @ONLY)
write_basic_package_version_file(kentron-config-version.cmake COMPATIBILITY SameMinorVersion)
install(
  FILES ${PROJECT_BINARY_DIR}/kentron-config.cmake ${PROJECT_BINARY_DIR}/kentron-config-version.cmake
  DESTINATION ${package_dir} COMPONENT development)
