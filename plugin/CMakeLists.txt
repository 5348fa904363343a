# The QGIS plugin: a zip for the plugin manager, and a folder among QGIS's own plugins.
file(GLOB_RECURSE plugin_sources CONFIGURE_DEPENDS mulbul_qgis/*.py mulbul_qgis/*.svg)
add_custom_command(OUTPUT mulbul_qgis.zip
  COMMAND ${CMAKE_COMMAND} -DVERSION=${PROJECT_VERSION} "-DDESCRIPTION=${PROJECT_DESCRIPTION}"
          -P ${CMAKE_CURRENT_SOURCE_DIR}/pack.cmake
  DEPENDS ${plugin_sources} metadata.txt.in pack.cmake VERBATIM)
add_custom_target(mulbul_plugin ALL DEPENDS mulbul_qgis.zip)

install(DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/mulbul_qgis
  DESTINATION ${CMAKE_INSTALL_DATADIR}/qgis/python/plugins COMPONENT program
  PATTERN __pycache__ EXCLUDE)
