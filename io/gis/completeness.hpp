// Some formats read as 0 past the end of a file that is cut short, and GDAL says nothing.
#pragma once

#include <cstdint>
#include <string>

#include "io/gis/gdal.hpp"

namespace mulbul::gis {

/// Throws `InputError` if the dataset's file, or one that it draws on, lacks cells that GDAL would
/// make up. If the dataset is itself an ASCII grid, reading it checks that.
void check_complete(GDALDataset& dataset);

/// The least size that the header of a classic netCDF file calls for; 0 for another kind of file.
/// Throws `InputError` if that header is itself cut short or damaged.
std::uint64_t netcdf_bytes_needed(const std::string& name);

}  // namespace mulbul::gis
