include(text.cmake)
if(NOT MULBUL_PROGRAM)
  return()
endif()

add_library(mulbul_files STATIC
  files/folder_record.cpp
  files/last_resort.cpp
  files/litter.cpp
  files/memory.cpp
  files/outputs.cpp
  files/pipes.cpp
  files/unrecorded.cpp)
mulbul_may_include(mulbul_files PUBLIC io)
mulbul_may_include(mulbul_files PRIVATE src/grid)
target_link_libraries(mulbul_files PUBLIC mulbul PRIVATE mulbul::text fmt::fmt)

add_library(mulbul_draw STATIC
  draw/canvas.cpp
  draw/fire_drawing.cpp
  draw/fire_film.cpp
  draw/gif.cpp
  draw/rain_drawing.cpp
  draw/tiles.cpp)
mulbul_may_include(mulbul_draw PUBLIC io)
mulbul_may_include(mulbul_draw PRIVATE src/grid)
target_link_libraries(mulbul_draw PUBLIC mulbul PRIVATE fmt::fmt GIF::GIF)

if(GDAL_FOUND)
  find_package(TIFF 4.5 REQUIRED)
  find_library(ISAL_LIBRARY isal REQUIRED)
  find_path(ISAL_INCLUDE_DIR isa-l/igzip_lib.h REQUIRED)
  add_library(mulbul_maps STATIC
    draw/drainage_picture.cpp
    draw/map_picture.cpp
    draw/network_picture.cpp
    draw/relief.cpp
    draw/travel_picture.cpp
    draw/water_picture.cpp
    draw/wildfire_picture.cpp
    gis/axes.cpp
    gis/basemap.cpp
    gis/completeness.cpp
    gis/coverage.cpp
    gis/deflate.cpp
    gis/deflated_tiles.cpp
    gis/drawing.cpp
    gis/features.cpp
    gis/frame.cpp
    gis/gdal.cpp
    gis/layer_features.cpp
    gis/layer_name.cpp
    gis/layers.cpp
    gis/marks.cpp
    gis/meaning.cpp
    gis/network.cpp
    gis/offline.cpp
    gis/open.cpp
    gis/own_fields.cpp
    gis/pack.cpp
    gis/place_fields.cpp
    gis/places.cpp
    gis/png_writer.cpp
    gis/raster_cells.cpp
    gis/raster_file.cpp
    gis/raster_writer.cpp
    gis/reproject.cpp
    gis/roads.cpp
    gis/shapes.cpp
    gis/sources.cpp
    gis/table_features.cpp
    gis/table_sidecars.cpp
    gis/tables.cpp
    gis/text_grids.cpp
    gis/vector_writer.cpp
    gis/warp.cpp
    gis/wrapped.cpp
    gis/xyz.cpp
    gis/xyz_header.cpp)
  mulbul_may_include(mulbul_maps PUBLIC io)
  mulbul_may_include(mulbul_maps PRIVATE src/grid)
  target_link_libraries(mulbul_maps
    PUBLIC mulbul::text mulbul_draw mulbul_files PRIVATE fmt::fmt GDAL::GDAL TIFF::TIFF ${ISAL_LIBRARY})
  target_include_directories(mulbul_maps SYSTEM PRIVATE ${ISAL_INCLUDE_DIR})
  add_subdirectory(report)
endif()
