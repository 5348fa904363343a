#pragma once

#include "io/draw/relief.hpp"
#include "mulbul/bit_grid.hpp"

namespace mulbul::draw {

/// Water in blues, on relief.
MapPicture draw_water(const MapShape& shape, const Field& height, const Field& depth,
                      double deepest, const BitGrid* buildings = nullptr);

}  // namespace mulbul::draw
