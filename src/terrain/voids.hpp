// A terrain's nodata, and how much of it is sea.
#pragma once

#include "mulbul/terrain.hpp"

namespace mulbul::detail {

BitGrid nodata_of(const Terrain& terrain);

/// Returns the nodata that joins the sea's `cells`, with findings on it and on the rest. Throws
/// `Refusal` if there is no cell.
BitGrid check_sea(const Places& sea, const BitGrid& cells, BitGrid nodata, Neighbours neighbours,
                  Findings& findings);

}  // namespace mulbul::detail
