find_path(UTFCPP_INCLUDE_DIR utf8.h PATH_SUFFIXES utf8cpp REQUIRED)

add_library(mulbul_text STATIC
  text/characters.cpp
  text/heights.cpp
  text/number_scanner.cpp
  text/pack_row.cpp
  text/plan_builder.cpp
  text/plan_reader.cpp
  text/text_input.cpp)
add_library(mulbul::text ALIAS mulbul_text)
target_include_directories(mulbul_text PRIVATE ${PROJECT_SOURCE_DIR})
target_include_directories(mulbul_text SYSTEM PRIVATE ${UTFCPP_INCLUDE_DIR})
target_link_libraries(mulbul_text PUBLIC mulbul PRIVATE fmt::fmt hwy::hwy)
