find_package(nlohmann_json REQUIRED)

file(GLOB page_sources CONFIGURE_DEPENDS page/*)
add_custom_command(OUTPUT page_source.cpp page.js
  COMMAND ${CMAKE_COMMAND} -DOUT=page_source.cpp -DSCRIPT=page.js -P ${CMAKE_CURRENT_SOURCE_DIR}/embed.cmake
  DEPENDS embed.cmake ${page_sources})

add_library(mulbul_report STATIC
  drainage_report.cpp escape_marks.cpp escape_people.cpp escape_report.cpp flood_marks.cpp flood_report.cpp
  inundation_report.cpp page.cpp page_source.cpp wildfire_report.cpp)
# It is not there for the linter, which builds nothing. Its one string is longer than the standard
# promises, but within what GCC and Clang take.
set_source_files_properties(page_source.cpp PROPERTIES
  SKIP_UNITY_BUILD_INCLUSION ON COMPILE_OPTIONS -Wno-overlength-strings)
target_link_libraries(mulbul_report PUBLIC mulbul_maps nlohmann_json::nlohmann_json PRIVATE fmt::fmt)
