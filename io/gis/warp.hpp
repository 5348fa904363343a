#pragma once

#include "io/gis/frame.hpp"
#include "io/note.hpp"
#include "mulbul/bit_grid.hpp"
#include "mulbul/grid.hpp"

namespace mulbul::gis {

enum class Resampling {
  nearest,
  bilinear,
  minimum,  ///< Of every cell that overlaps.
};

struct Warped {
  Grid<double> values;  ///< NaN for nodata, and outside the source.
  BitGrid outside;      ///< Cells whose centre the source does not cover.
};

/// Whether the two are georeferenced, and their cells are the same places.
bool is_same_grid(const Frame& source, const Frame& target);

/// Brings the values of the raster called `name` from their frame onto `target`, with a note unless
/// they are on it already. Throws `InputError` if the two do not overlap.
Warped warp(Grid<double> values, const Frame& source, const Frame& target, Resampling resampling,
            std::string_view name, const Note& note);

}  // namespace mulbul::gis
