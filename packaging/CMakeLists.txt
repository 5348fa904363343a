# Two components, which are also the two Debian packages: `library` and `program`.
include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/mulbul)
set_target_properties(mulbul_text PROPERTIES EXPORT_NAME text)
install(TARGETS mulbul mulbul_text EXPORT mulbul-targets COMPONENT library
  INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY ${PROJECT_SOURCE_DIR}/include/mulbul TYPE INCLUDE COMPONENT library)
install(EXPORT mulbul-targets NAMESPACE mulbul:: DESTINATION ${package_folder} COMPONENT library)
write_basic_package_version_file(mulbul-config-version.cmake COMPATIBILITY AnyNewerVersion)
install(FILES mulbul-config.cmake ${CMAKE_CURRENT_BINARY_DIR}/mulbul-config-version.cmake
  DESTINATION ${package_folder} COMPONENT library)
install(FILES ${PROJECT_SOURCE_DIR}/LICENSE RENAME copyright
  DESTINATION ${CMAKE_INSTALL_DATAROOTDIR}/doc/libmulbul-dev COMPONENT library)

if(MULBUL_PROGRAM)
  include(program.cmake)
endif()
include(deb.cmake)
