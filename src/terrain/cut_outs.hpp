#pragma once

#include "mulbul/terrain.hpp"

namespace mulbul::detail {

/// The terrain's buildings, each with the nodata just around it where it is cut out of the terrain.
/// A cut-out is seldom its footprint to the cell, and the rest would be a moat that drains.
Places with_cut_outs(const Terrain& terrain, const Places& sea, Findings& findings);

/// The edge, the outlets and the sea. Nodata that has a cell of these is no enclosed hole.
BitGrid meant_to_drain(const Terrain& terrain, const Places& sea);

}  // namespace mulbul::detail
