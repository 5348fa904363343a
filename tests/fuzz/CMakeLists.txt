# A project of its own, since libFuzzer needs Clang. ./scripts/fuzz builds and runs it.
cmake_minimum_required(VERSION 3.22)
project(mulbul_fuzz LANGUAGES CXX)

set(CMAKE_CXX_STANDARD 20)
set(sanitizers -fsanitize=address,undefined -fno-sanitize-recover=all)
add_compile_options(-g1 -O1 -D_GLIBCXX_ASSERTIONS -fsanitize=fuzzer-no-link ${sanitizers})
add_link_options(-fsanitize=fuzzer ${sanitizers})

set(MULBUL_PROGRAM ON)
add_subdirectory(../.. mulbul EXCLUDE_FROM_ALL)

# The parsers call no kernel, and the kernels are slow to instrument.
function(keep_sources target pattern)
  get_target_property(sources ${target} SOURCES)
  list(FILTER sources INCLUDE REGEX ${pattern})
  set_target_properties(${target} PROPERTIES SOURCES "${sources}")
endfunction()
keep_sources(mulbul "^(grid|places|study)/|roads|highways|wildfire/(fuels)")
keep_sources(mulbul_draw "canvas")
keep_sources(mulbul_maps "^gis/")

foreach(name floor_maps heights places plans quantities road_fields storms tables text_grids)
  add_executable(${name} ${name}.cpp)
  target_include_directories(${name} PRIVATE ../..)
  target_link_libraries(${name} PRIVATE mulbul::text)
endforeach()
target_link_libraries(places PRIVATE mulbul_maps)
find_package(GDAL REQUIRED)
target_link_libraries(text_grids PRIVATE mulbul_maps GDAL::GDAL)
