// From a terrain and its places to what the model takes.
#pragma once

#include "mulbul/flood_study.hpp"
#include "src/terrain/height_types.hpp"

namespace mulbul::detail {

/// The options that the terrain, the footprints that `with_cut_outs` gives, and the sea make. Sets
/// the culvert that each line is part of.
FloodOptions options_for(const Terrain& terrain, const Places& footprints, const Places& sea,
                         const Execution& execution, std::vector<std::size_t>& culvert_of_line,
                         Findings& findings);

/// Calls `visit` with the heights as floats or doubles.
template <class Visit>
auto visit_as_reals(const Terrain& terrain, const Visit& visit) {
  const auto widen = [&]<class T>(GridView<const T> heights) {
    if constexpr (std::is_floating_point_v<T>) {
      return visit(heights);
    } else {
      Grid<FloatFor<T>> wide(heights.rows(), heights.columns());
      std::ranges::copy(heights, wide.begin());
      return visit(wide.view());
    }
  };
  return std::visit(widen, terrain.heights);
}

/// Gives `flood` the study's losses. Returns the grids that it had to make, which `flood` views.
std::vector<Grid<double>> add_losses(const Terrain& terrain, const FloodStudyOptions& options,
                                     FloodOptions& flood, Findings& findings);

}  // namespace mulbul::detail
