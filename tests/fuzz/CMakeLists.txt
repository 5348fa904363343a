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
get_target_property(readers mulbul_maps SOURCES)
list(FILTER readers EXCLUDE REGEX "writer|deflate|basemap|network|pack")
set_target_properties(mulbul_maps PROPERTIES SOURCES "${readers}")

foreach(name floor_maps heights labels places plans quantities road_fields sidecars storms tables
    text_grids weather)
  add_executable(${name} ${name}.cpp)
  target_include_directories(${name} PRIVATE ../..)
  target_link_libraries(${name} PRIVATE mulbul::text)
endforeach()
find_package(GDAL REQUIRED)
foreach(name labels places sidecars text_grids)
  target_link_libraries(${name} PRIVATE mulbul_maps GDAL::GDAL)
endforeach()
