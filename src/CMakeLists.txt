add_library(mulbul STATIC
  fire/block_search.cpp
  fire/descent.cpp
  fire/escape.cpp
  fire/fire.cpp
  fire/ground.cpp
  fire/passage_search.cpp
  fire/race.cpp
  fire/route_search.cpp
  fire/safe_routes.cpp
  fire/spread.cpp
  fire/travel.cpp
  fire/walker.cpp
  fire/ways.cpp
  grid/allocate.cpp
  grid/cell_sizes.cpp
  grid/regions.cpp
  grid/workers.cpp
  sweep/passes.cpp
  sweep/scheduler.cpp
  water/bands.cpp
  water/blocks.cpp
  water/drainage.cpp
  water/fill.cpp
  water/fill_summary.cpp
  water/fill_with_slope.cpp
  water/flood/basins.cpp
  water/flood/borders.cpp
  water/flood/by_height.cpp
  water/flood/culverts.cpp
  water/flood/flood.cpp
  water/flood/follow.cpp
  water/flood/hollows.cpp
  water/flood/labels.cpp
  water/flood/pond_groups.cpp
  water/flood/ponds.cpp
  water/flood/replay.cpp
  water/flood/saddles.cpp
  water/flood/steepest.cpp
  water/flood/storage.cpp
  water/flood/surface.cpp
  water/join_blocks.cpp
  water/rain.cpp
  water/rain_depths.cpp)
add_library(mulbul::mulbul ALIAS mulbul)
# What is inlined in a kernel must not depend on which files are compiled with it.
set_target_properties(mulbul PROPERTIES UNITY_BUILD OFF)
target_compile_features(mulbul PUBLIC cxx_std_20)
target_include_directories(mulbul
  PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> PRIVATE ${PROJECT_SOURCE_DIR})
# The sweeps hold a row as an array of vectors, which vectors of no fixed size cannot be. Processors
# with only SSSE3 are too rare for its compile time, and get the one-lane kernels.
target_compile_definitions(mulbul PRIVATE
  "HWY_DISABLED_TARGETS=(HWY_SSSE3|HWY_SVE|HWY_SVE2|HWY_SVE_256|HWY_SVE2_128|HWY_RVV)")
target_link_libraries(mulbul PRIVATE fmt::fmt hwy::hwy hwy::hwy_contrib TBB::tbb)
