// The units that netCDF and Zarr declare for their x and y, which GDAL may leave out of the CRS.
// Only the sources of io/gis include this.
#pragma once

#include <memory>
#include <string>

#include "io/note.hpp"
#include "mulbul/frame.hpp"

class GDALDataset;

namespace mulbul::gis {

/// The dataset again, if GDAL did not take its axes for x and y though they have such units, or if
/// it may have converted them.
std::shared_ptr<GDALDataset> with_axes_placed(std::shared_ptr<GDALDataset> dataset);

/// Gives the frame a CRS in the units of its axes, if they have any. Its coordinates stay the
/// file's. Throws `InputError` if its rows run along meridians.
void heed_axes(GDALDataset& dataset, Frame& frame, const std::string& name, const Note& note);

}  // namespace mulbul::gis
