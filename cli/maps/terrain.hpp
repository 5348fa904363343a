// Reading a DEM, and where it drains.
#pragma once

#include <string>
#include <vector>

#include "cli/maps/job.hpp"
#include "mulbul/fill.hpp"

namespace mulbul::cli {

/// The unit of a DEM's heights: its own, else --height-unit, else (with a note) its CRS's or
/// metres. Throws `InputError` if the file is not one of heights.
gis::LinearUnit height_unit_of(const gis::RasterFile& dem, Job& job);

struct TerrainArguments {
  std::string dem;
  Holes holes = Holes::drain;
  std::vector<std::string> outlets;

  /// Adds DEM as the first positional.
  void add_to(CLI::App& command);
};

struct Terrain {
  gis::Frame frame;
  gis::Band band;  ///< Its unit is always set.
  gis::CellType type;
  bool masked;
  double metres_per_step;  ///< The height of a difference of 1 between stored values.
  double metres_at_zero;   ///< The height of a stored 0.
  CellSizes sizes;
  gis::AnyGrid heights;  ///< As stored.
  FillOptions drainage;

  /// In metres; NaN for nodata.
  [[nodiscard]] double height_at(Cell cell) const;
};

/// `bytes_needed` gives the memory that the command needs for each cell, from the size of a height.
Terrain read_terrain(const TerrainArguments& arguments, Job& job,
                     const std::function<double(double)>& bytes_needed);

}  // namespace mulbul::cli
