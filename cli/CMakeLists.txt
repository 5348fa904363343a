find_package(CLI11 REQUIRED)
find_package(nlohmann_json REQUIRED)

# What the commands share.
add_library(mulbul_cli STATIC console.cpp description.cpp misspelling.cpp options.cpp program.cpp)
mulbul_may_include(mulbul_cli PUBLIC cli io)
target_compile_definitions(mulbul_cli PRIVATE MULBUL_VERSION="${PROJECT_VERSION}")
target_link_libraries(mulbul_cli PUBLIC mulbul::text CLI11::CLI11 fmt::fmt TBB::tbb)
# The hot loops are all in src and io, and CLI11 is slow to optimise.
target_compile_options(mulbul_cli PUBLIC $<IF:$<CONFIG:Debug>,-O0,-O1>)

add_executable(mulbul_program main.cpp
  check.cpp check_printer.cpp check_usage.cpp
  fire.cpp fire_batches.cpp fire_gif.cpp fire_printer.cpp rain.cpp)
target_link_libraries(mulbul_program PRIVATE
  mulbul_check mulbul_cli mulbul_draw mulbul_files nlohmann_json::nlohmann_json)
set_target_properties(mulbul_program PROPERTIES
  OUTPUT_NAME mulbul RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

if(GDAL_FOUND)
  add_executable(mulbul_maps_program maps_main.cpp
    drainage.cpp escape.cpp fill.cpp flood.cpp inundate.cpp spread.cpp wildfire.cpp
    maps/band_filler.cpp
    maps/conditioning.cpp
    maps/crowd.cpp
    maps/drainage_bands.cpp
    maps/drainage_files.cpp
    maps/escape_grid.cpp
    maps/escape_network.cpp
    maps/estimates.cpp
    maps/fill_outputs.cpp
    maps/fire_weather.cpp
    maps/flood_layers.cpp
    maps/flood_maps.cpp
    maps/folder.cpp
    maps/ground_source.cpp
    maps/hazard.cpp
    maps/inundation_inputs.cpp
    maps/job.cpp
    maps/landscape_file.cpp
    maps/map_options.cpp
    maps/progress_bar.cpp
    maps/rainfall.cpp
    maps/site_map.cpp
    maps/summary.cpp
    maps/stream_outputs.cpp
    maps/terrain_file.cpp
    maps/town.cpp)
  # These convert every cell on its way to a file.
  set_source_files_properties(maps/drainage_files.cpp maps/fill_outputs.cpp maps/flood_maps.cpp
    PROPERTIES COMPILE_OPTIONS $<$<CONFIG:Release>:-O3>)
  target_link_libraries(mulbul_maps_program PRIVATE mulbul_cli mulbul_report nlohmann_json::nlohmann_json)
  set_target_properties(mulbul_maps_program PROPERTIES
    OUTPUT_NAME mulbul-maps RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/libexec/mulbul)
endif()
