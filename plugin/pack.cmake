# Makes the QGIS plugin in the current folder: mulbul_qgis/, and the same as mulbul_qgis.zip.
# Usage: cmake -DVERSION=... -DDESCRIPTION=... -P pack.cmake
set(folder ${CMAKE_CURRENT_BINARY_DIR}/mulbul_qgis)
if(CMAKE_CURRENT_BINARY_DIR STREQUAL CMAKE_CURRENT_LIST_DIR)
  message(FATAL_ERROR "Run this in another folder: here it would replace the sources.")
endif()

file(REMOVE_RECURSE ${folder})
file(COPY ${CMAKE_CURRENT_LIST_DIR}/mulbul_qgis/ ${CMAKE_CURRENT_LIST_DIR}/../LICENSE
  DESTINATION ${folder} PATTERN __pycache__ EXCLUDE)
configure_file(${CMAKE_CURRENT_LIST_DIR}/metadata.txt.in ${folder}/metadata.txt @ONLY)
file(ARCHIVE_CREATE OUTPUT mulbul_qgis.zip PATHS mulbul_qgis FORMAT zip)
