# All text that is read without GDAL. The Python package needs this part of io, and no other.
add_library(mulbul_text STATIC
  puzzles/floor_map.cpp
  puzzles/heights.cpp
  puzzles/number_scanner.cpp
  puzzles/pack_row.cpp
  puzzles/plan_builder.cpp
  puzzles/plan_reader.cpp
  text/characters.cpp
  text/columns.cpp
  text/csv_writer.cpp
  text/fire_weather.cpp
  text/landscape_bands.cpp
  text/quantity.cpp
  text/road_fields.cpp
  text/series.cpp
  text/speed_table.cpp
  text/csv_reader.cpp
  text/text_input.cpp)
add_library(mulbul::text ALIAS mulbul_text)
# Highway includes this file again for each processor.
set_source_files_properties(puzzles/pack_row.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
mulbul_may_include(mulbul_text PRIVATE io src/grid)
target_include_directories(mulbul_text SYSTEM PRIVATE ${UTFCPP_INCLUDE_DIR})
target_link_libraries(mulbul_text PUBLIC mulbul PRIVATE fmt::fmt hwy::hwy)
# Under the sanitizers, GCC 12 sees unset values in <regex> that are not there.
target_compile_options(mulbul_text PRIVATE
  $<$<AND:$<CONFIG:Debug>,$<CXX_COMPILER_ID:GNU>>:-Wno-maybe-uninitialized>)
