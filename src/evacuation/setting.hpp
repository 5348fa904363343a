// The first half of an evacuation on a grid: everything put in its place.
#pragma once

#include "src/crowd/ways.hpp"
#include "src/evacuation/exits.hpp"

namespace mulbul::detail {

struct Setting {
  PlacedExits exits;
  std::vector<Traveller> travellers;
  std::vector<double> capacities;  ///< Empty, or for each of the exits.
  Places spread_out;  ///< The parts of more than one cell whose people start in the middle.
};

/// Fills the study's `scene` and `fire`, and what it has on placing.
Setting set_out(const Site& site, EvacuationOptions options, Evacuation& study);

}  // namespace mulbul::detail
