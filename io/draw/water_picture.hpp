#pragma once

#include <functional>

#include "io/draw/map_picture.hpp"
#include "mulbul/bit_grid.hpp"

namespace mulbul::draw {

/// A value in metres for each cell; NaN for nodata.
using Field = std::function<double(Cell)>;

/// Water in blues, on relief lit from the north-west.
MapPicture draw_water(const MapShape& shape, const Field& height, const Field& depth,
                      double deepest, const BitGrid* buildings = nullptr);

}  // namespace mulbul::draw
