set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The mulbul project")
set(CPACK_PACKAGE_DIRECTORY ${PROJECT_BINARY_DIR})
set(CPACK_STRIP_FILES ON)
set(CPACK_VERBATIM_VARIABLES ON)
set(CPACK_DEB_COMPONENT_INSTALL ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_PRE_BUILD_SCRIPTS ${CMAKE_CURRENT_LIST_DIR}/deb-layout.cmake)

set(CPACK_DEBIAN_PROGRAM_PACKAGE_NAME mulbul)
set(CPACK_DEBIAN_PROGRAM_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PROGRAM_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PROGRAM_DESCRIPTION
  "A command, with a QGIS plugin, for drainage, floods, moving water, wildfire and
evacuation on real maps. It also solves the judges' fire and rain puzzles.")

set(CPACK_DEBIAN_LIBRARY_PACKAGE_NAME libmulbul-dev)
set(CPACK_DEBIAN_LIBRARY_PACKAGE_SECTION libdevel)
set(CPACK_DEBIAN_LIBRARY_PACKAGE_DEPENDS "libfmt-dev, libhwy-dev, libtbb-dev")
set(CPACK_DEBIAN_LIBRARY_DESCRIPTION
  "The C++20 headers, static libraries and CMake package of mulbul.")

include(CPack)
