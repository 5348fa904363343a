#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <vector>

#include "io/gis/gdal.hpp"

namespace mulbul::gis {

/// Opens a raster, or throws `InputError` with the cause.
GDALDatasetUniquePtr open_raster(const std::string& name, unsigned threads);

/// Null if the file is not one of vector layers. Throws `InputError` if it is missing or damaged.
GDALDatasetUniquePtr open_vectors(const std::string& name);

/// Opens each raster that a VRT draws on, however deep.
void for_each_source(GDALDataset& dataset, const std::function<void(GDALDataset&)>& visit);

/// Every file that the dataset reads.
std::vector<std::filesystem::path> files_of(GDALDataset& dataset);

}  // namespace mulbul::gis
