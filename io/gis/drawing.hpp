#pragma once

#include <optional>
#include <string>

#include "mulbul/bit_grid.hpp"

namespace mulbul::gis {

/// The floor of a PNG, JPEG, GIF or BMP that has no georeference: what is light, laid on white
/// paper. Nothing if the raster is not such a drawing. `cell_bytes` is the memory that the caller
/// will need for each pixel.
std::optional<BitGrid> read_drawing(const std::string& name, double cell_bytes);

}  // namespace mulbul::gis
