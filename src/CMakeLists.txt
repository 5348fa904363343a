add_library(mulbul STATIC
  blocks/band_windows.cpp
  blocks/bands.cpp
  blocks/block_flow.cpp
  blocks/block_ways.cpp
  blocks/blocks.cpp
  blocks/join_blocks.cpp
  crowd/allot.cpp
  crowd/movement.cpp
  crowd/muster.cpp
  crowd/queues.cpp
  crowd/tally.cpp
  crowd/what_ifs.cpp
  drainage/accumulate.cpp
  drainage/breach.cpp
  drainage/codes.cpp
  drainage/conditioning.cpp
  drainage/descents.cpp
  drainage/donors.cpp
  drainage/drainage.cpp
  drainage/flats.cpp
  drainage/levels.cpp
  drainage/links.cpp
  drainage/multiple_flow.cpp
  drainage/network.cpp
  drainage/pour_points.cpp
  drainage/streams.cpp
  drainage/watersheds.cpp
  evacuation/evacuation.cpp
  evacuation/exits.cpp
  evacuation/gates.cpp
  evacuation/grid_ways.cpp
  evacuation/hazard.cpp
  evacuation/outcomes.cpp
  evacuation/ranking.cpp
  evacuation/setting.cpp
  flood/arrival.cpp
  flood/basins.cpp
  flood/borders.cpp
  flood/by_height.cpp
  flood/culvert_flows.cpp
  flood/culverts.cpp
  flood/exposure.cpp
  flood/flood.cpp
  flood/flow.cpp
  flood/flow_paths.cpp
  flood/follow.cpp
  flood/hollows.cpp
  flood/knots.cpp
  flood/labels.cpp
  flood/ladders.cpp
  flood/model.cpp
  flood/onsets.cpp
  flood/pond_tables.cpp
  flood/ponds.cpp
  flood/pouring.cpp
  flood/puddles.cpp
  flood/replay.cpp
  flood/rows.cpp
  flood/runoff.cpp
  flood/saddles.cpp
  flood/sea.cpp
  flood/spills.cpp
  flood/storage.cpp
  flood/study.cpp
  flood/surface.cpp
  flood/town.cpp
  flood/ways_down.cpp
  grid/allocate.cpp
  grid/cell_sizes.cpp
  grid/limits.cpp
  grid/regions.cpp
  grid/stencil.cpp
  grid/workers.cpp
  inundation/bands.cpp
  inundation/boundaries.cpp
  inundation/checks.cpp
  inundation/domain.cpp
  inundation/feeds.cpp
  inundation/forcing.cpp
  inundation/inundation.cpp
  inundation/passes.cpp
  inundation/reach.cpp
  inundation/results.cpp
  inundation/solver.cpp
  inundation/surfaces.cpp
  network/apart.cpp
  network/box_tree.cpp
  network/evacuation.cpp
  network/gaps.cpp
  network/graph.cpp
  network/hazard.cpp
  network/highways.cpp
  network/layout.cpp
  network/lines.cpp
  network/network.cpp
  network/network_ways.cpp
  network/pieces.cpp
  network/placing.cpp
  places/beside.cpp
  places/clip.cpp
  places/earth.cpp
  places/footprint.cpp
  places/frame.cpp
  places/locate.cpp
  places/outlines.cpp
  places/parts.cpp
  places/places.cpp
  places/reproject.cpp
  places/resample.cpp
  places/source_cells.cpp
  places/surroundings.cpp
  places/wrap.cpp
  puzzles/block_search.cpp
  puzzles/fire.cpp
  puzzles/moves.cpp
  puzzles/passage_search.cpp
  puzzles/race.cpp
  puzzles/rain.cpp
  puzzles/rain_depths.cpp
  routes/closing.cpp
  routes/escape.cpp
  routes/relaxation.cpp
  routes/route_search.cpp
  routes/safe_routes.cpp
  routes/seams.cpp
  routes/shortest_ways.cpp
  routes/tile_solver.cpp
  routes/window_steps.cpp
  study/findings.cpp
  study/hazard_tags.cpp
  study/storm.cpp
  study/table.cpp
  study/wording.cpp
  sweep/long_steps.cpp
  sweep/passes.cpp
  sweep/scheduler.cpp
  terrain/cut_outs.cpp
  terrain/fill.cpp
  terrain/fill_summary.cpp
  terrain/fill_with_slope.cpp
  terrain/outlets.cpp
  terrain/steepest.cpp
  terrain/terrain.cpp
  terrain/unlikely_heights.cpp
  terrain/voids.cpp
  travel/closures.cpp
  travel/descent.cpp
  travel/ground.cpp
  travel/nearest.cpp
  travel/placing.cpp
  travel/roads.cpp
  travel/route_room.cpp
  travel/shortcuts.cpp
  travel/site.cpp
  travel/snapping.cpp
  travel/spread.cpp
  travel/spread_study.cpp
  travel/strides.cpp
  travel/travel.cpp
  travel/walker.cpp
  wildfire/behaviour.cpp
  wildfire/changing_front.cpp
  wildfire/checks.cpp
  wildfire/front.cpp
  wildfire/fuels.cpp
  wildfire/headway.cpp
  wildfire/landscape.cpp
  wildfire/paces.cpp
  wildfire/protect.cpp
  wildfire/scenarios.cpp
  wildfire/surface.cpp
  wildfire/wildfire.cpp)
add_library(mulbul::mulbul ALIAS mulbul)
# Reading headers is most of a file's time, so a folder is compiled as one. Highway's files include
# themselves, and what is inlined in the sweep engine must not depend on what is compiled with it.
set_target_properties(mulbul PROPERTIES UNITY_BUILD_MODE GROUP)
get_target_property(sources mulbul SOURCES)
foreach(file ${sources})
  cmake_path(GET file PARENT_PATH folder)
  file(STRINGS ${file} stands_alone REGEX "foreach_target|sweep/engine|fill_rule")
  if(NOT stands_alone)
    set_source_files_properties(${file} PROPERTIES UNITY_GROUP ${folder})
  endif()
endforeach()
# Otherwise each root keeps a branch, to set an errno that nothing reads. GCC takes each file that
# is compiled with others for a header.
target_compile_options(mulbul PRIVATE -fno-math-errno
  $<$<CXX_COMPILER_ID:GNU>:-Wno-subobject-linkage>)
target_compile_features(mulbul PUBLIC cxx_std_20)
target_include_directories(mulbul
  PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> PRIVATE ${PROJECT_SOURCE_DIR})
# The sweeps hold a row as an array of vectors, which vectors of no fixed size cannot be. Processors
# with only SSSE3 are too rare for its compile time, and get the one-lane kernels.
target_compile_definitions(mulbul PRIVATE
  "HWY_DISABLED_TARGETS=(HWY_SSSE3|HWY_SVE|HWY_SVE2|HWY_SVE_256|HWY_SVE2_128|HWY_RVV)")
target_link_libraries(mulbul PRIVATE fmt::fmt hwy::hwy hwy::hwy_contrib TBB::tbb)
