#include "io/gis/axes.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>
#include <vector>

#include "io/gis/gdal.hpp"
#include "io/text/quantity.hpp"
#include "mulbul/error.hpp"
#include "mulbul/wording.hpp"

namespace mulbul::gis {
namespace {

bool has_axes(GDALDataset& dataset) {
  const std::string_view format = dataset.GetDriverName();
  return format == "netCDF" || format == "Zarr";
}

/// Only GDAL's multidimensional view tells which axis is which.
AxisUnits from_arrays(GDALDataset& dataset) {
  const CPLStringList files(dataset.GetFileList());
  const std::array<const char*, 2> drivers{dataset.GetDriverName(), nullptr};
  const GDALDatasetUniquePtr whole(
      GDALDataset::Open(files.empty() ? dataset.GetDescription() : files[0],
                        GDAL_OF_MULTIDIM_RASTER, drivers.data()));
  const std::shared_ptr<GDALGroup> root = whole ? whole->GetRootGroup() : nullptr;
  if (!root) return {};
  const char* const own = dataset.GetRasterBand(1)->GetMetadataItem("NETCDF_VARNAME");
  for (const std::string& name :
       own != nullptr ? std::vector<std::string>{own} : root->GetMDArrayNames()) {
    const std::shared_ptr<GDALMDArray> array = root->ResolveMDArray(name, "/");
    if (!array || array->GetDimensionCount() < 2) continue;
    const GDALDimension& x = *array->GetDimensions().back();
    const GDALDimension& y = *array->GetDimensions()[array->GetDimensionCount() - 2];
    if (std::cmp_not_equal(x.GetSize(), dataset.GetRasterXSize()) ||
        std::cmp_not_equal(y.GetSize(), dataset.GetRasterYSize()))
      continue;
    const auto unit_of = [](const GDALDimension& axis) {
      const std::shared_ptr<GDALMDArray> values = axis.GetIndexingVariable();
      return values ? lower_case(values->GetUnit()) : "";
    };
    double first = 0;
    double step = 0;
    if (const auto values = x.GetIndexingVariable()) values->IsRegularlySpaced(first, step);
    return {unit_of(x), unit_of(y), std::abs(step)};
  }
  return {};
}

/// A copy made by gdal_translate keeps them as metadata.
AxisUnits from_metadata(GDALDataset& dataset) {
  const auto unit_of = [&](std::initializer_list<std::string_view> names) {
    for (const std::string_view name : names) {
      if (const char* unit = dataset.GetMetadataItem(fmt::format("{}#units", name).c_str()))
        return lower_case(unit);
    }
    return std::string();
  };
  return {unit_of({"x", "lon", "longitude"}), unit_of({"y", "lat", "latitude"})};
}

/// CF gives a projection's false easting in the unit of the axes; WKT has its own.
bool declares_wkt(GDALDataset& dataset) {
  const char* const mapping = dataset.GetRasterBand(1)->GetMetadataItem("grid_mapping");
  const auto has = [&](const char* key) {
    return dataset.GetMetadataItem(fmt::format("{}#{}", mapping, key).c_str()) != nullptr;
  };
  return mapping == nullptr || has("crs_wkt") || has("spatial_ref");
}

/// Whether the frame's coordinates are still in the axes' unit, though its CRS is in metres. Newer
/// versions of GDAL convert some, and a program that did so may have left the unit behind.
bool is_unconverted(const Frame& frame, const AxisUnits& units) {
  constexpr double kFarthest = 4e7;  // metres
  const std::array<double, 6>& t = *frame.transform;
  return std::abs(std::abs(t[1]) / units.step - 1) < 0.1 &&
         std::max(std::abs(t[0]), std::abs(t[3])) * *units.metres() < kFarthest;
}

}  // namespace

bool AxisUnits::are_degrees() const { return x.starts_with("deg") && y.starts_with("deg"); }

bool AxisUnits::are_swapped() const {
  // CF has degrees_north, degree_N, degreesN and more.
  return are_degrees() && (x.ends_with("north") || x.ends_with('n'));
}

std::optional<double> AxisUnits::metres() const {
  const std::optional<double> size = text::unit_size(x, text::Dimension::length);
  return size == text::unit_size(y, text::Dimension::length) ? size : std::nullopt;
}

AxisUnits axis_units(GDALDataset& dataset) {
  if (dataset.GetRasterCount() == 0) return {};
  AxisUnits units = has_axes(dataset) ? from_arrays(dataset) : from_metadata(dataset);
  take_failure();
  return units;
}

std::shared_ptr<GDALDataset> with_axes_placed(std::shared_ptr<GDALDataset> dataset,
                                              const AxisUnits& units) {
  if (std::string_view(dataset->GetDriverName()) != "netCDF") return dataset;
  if (!units.are_degrees() && !units.metres()) return dataset;
  std::array<double, 6> transform{};
  if (dataset->GetGeoTransform(transform.data()) == CE_None && units.metres().value_or(1) == 1)
    return dataset;
  const std::array<const char*, 2> drivers{"netCDF", nullptr};
  // Without the second, newer versions turn km into metres, but not those of the false easting.
  const std::array<const char*, 3> options{"IGNORE_XY_AXIS_NAME_CHECKS=YES",
                                           "@PRESERVE_AXIS_UNIT_IN_CRS=YES", nullptr};
  GDALDatasetUniquePtr again(
      GDALDataset::Open(dataset->GetDescription(), GDAL_OF_RASTER, drivers.data(), options.data()));
  return again ? std::move(again) : dataset;
}

void heed_axes(GDALDataset& dataset, const AxisUnits& units, Frame& frame, const std::string& name,
               const Note& note) {
  // A copy's metadata may be older than its CRS.
  if (!frame.crs.empty() && !has_axes(dataset)) return;
  const std::optional<double> metres = units.metres();
  if (!units.are_degrees() && !metres) return;
  const auto tell = [&](std::string_view what) {
    if (note)
      note(fmt::format("{} has its axes in {}, {}", name, metres ? units.x : "degrees", what));
  };
  if (!frame.transform) return tell("but they make no even grid; resample it");
  if (units.are_swapped()) {
    throw InputError(fmt::format(
        "{}: its last axis is latitude, so its rows run north and south; transpose it, as with "
        "ncpdq -a lat,lon",
        name));
  }
  if (frame.crs.empty() && !metres) {
    tell("and no CRS, so WGS 84 is assumed");
    const OGRSpatialReference wgs84 = crs_from(SRS_WKT_WGS84_LAT_LONG);
    frame.crs = wkt_of(&wgs84);
  }
  OGRSpatialReference crs = crs_from(frame.crs);
  if (!metres || *metres == 1 || crs.IsGeographic() != 0 || crs.GetLinearUnits() != 1) return;
  if (frame.crs.empty()) {
    crs.SetLocalCS("Local");
    crs.SetLinearUnits(units.x.c_str(), *metres);
  } else {
    if (!is_unconverted(frame, units)) return;
    tell("so its CRS is taken to be in those, and not in metres");
    const double easting = crs.GetProjParm(SRS_PP_FALSE_EASTING);
    const double northing = crs.GetProjParm(SRS_PP_FALSE_NORTHING);
    crs.SetLinearUnitsAndUpdateParameters(units.x.c_str(), *metres);
    if (!declares_wkt(dataset)) {
      crs.SetProjParm(SRS_PP_FALSE_EASTING, easting);
      crs.SetProjParm(SRS_PP_FALSE_NORTHING, northing);
    }
  }
  frame.crs = wkt_of(&crs);
}

}  // namespace mulbul::gis
