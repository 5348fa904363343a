add_library(mulbul_text STATIC
  characters.cpp
  floor_map.cpp
  heights.cpp
  number_scanner.cpp
  pack_row.cpp
  plan_builder.cpp
  plan_reader.cpp
  quantity.cpp
  speed_table.cpp
  table.cpp
  text_input.cpp
  wording.cpp)
add_library(mulbul::text ALIAS mulbul_text)
# Highway includes this file again for each processor.
set_source_files_properties(pack_row.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
target_include_directories(mulbul_text PRIVATE ${PROJECT_SOURCE_DIR})
target_include_directories(mulbul_text SYSTEM PRIVATE ${UTFCPP_INCLUDE_DIR})
target_link_libraries(mulbul_text PUBLIC mulbul PRIVATE fmt::fmt hwy::hwy)
