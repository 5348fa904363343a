// GDAL reads a word, a gap or a missing value in a text grid as 0, so these are checked here.
#pragma once

#include <filesystem>
#include <functional>

#include "io/gis/frame.hpp"
#include "io/gis/raster.hpp"

namespace mulbul::gis {

/// Calls `take(index, value)` for each cell of an ESRI ASCII grid. Throws `InputError` unless it
/// has exactly a number for each.
void scan_ascii_grid(const std::filesystem::path& path, const Frame& frame,
                     const std::function<void(std::size_t, double)>& take);

/// The narrowest of int32, float32 and float64 that keeps every digit that the grid was written
/// with.
CellType type_of_ascii_grid(const std::filesystem::path& path, const Frame& frame);

/// Throws `InputError` if a line is not all numbers, or if cells have no line and `has_nodata` is
/// false.
void check_xyz(const std::filesystem::path& path, const Frame& frame, bool has_nodata);

}  // namespace mulbul::gis
