// The units that netCDF and Zarr declare for their x and y, which GDAL may leave out of the CRS.
// Only the sources of io/gis include this.
#pragma once

#include <memory>
#include <optional>
#include <string>

#include "io/note.hpp"
#include "mulbul/frame.hpp"

class GDALDataset;

namespace mulbul::gis {

struct AxisUnits {
  std::string x, y;  ///< In lower case; empty if none is declared.
  double step = 0;   ///< From one x to the next, if known.

  [[nodiscard]] bool are_degrees() const;
  [[nodiscard]] bool are_swapped() const;
  /// In one of them, if both are the same length.
  [[nodiscard]] std::optional<double> metres() const;
};

AxisUnits axis_units(GDALDataset& dataset);

/// The dataset again, if GDAL did not take its axes for x and y though they have such units, or if
/// it may have converted them.
std::shared_ptr<GDALDataset> with_axes_placed(std::shared_ptr<GDALDataset> dataset,
                                              const AxisUnits& units);

/// Gives the frame a CRS in the units of its axes, if they have any. Its coordinates stay the
/// file's. Throws `InputError` if its rows run along meridians.
void heed_axes(GDALDataset& dataset, const AxisUnits& units, Frame& frame, const std::string& name,
               const Note& note);

}  // namespace mulbul::gis
