#include "io/gis/open.hpp"

#include <fmt/format.h>

#include <array>
#include <set>
#include <utility>

#include "io/files/pipes.hpp"
#include "io/gis/offline.hpp"
#include "io/gis/wrapped.hpp"
#include "io/gis/xyz.hpp"
#include "io/text/characters.hpp"
#include "io/text/text_input.hpp"
#include "mulbul/error.hpp"
#include "mulbul/execution.hpp"

namespace mulbul::gis {
namespace {

namespace fs = std::filesystem;

constexpr const char* kNotGeoJson =
    "it is not GeoJSON, which starts with { and has no title or comments";

/// GDAL's names for a part of a file, such as NETCDF:"dem.nc":height, and for files in archives.
bool is_gdal_name(const std::string& name) {
  return name.starts_with("/vsi") || name.find(':') != std::string::npos;
}

void check_local(const std::string& name) {
  if (is_remote(name)) throw InputError(fmt::format("{}: {}; download it first", name, kOnlyLocal));
  std::error_code error;
  const fs::file_status status = fs::status(name, error);
  if (error && !is_gdal_name(name)) throw InputError(fmt::format("{}: {}", name, error.message()));
  if (fs::is_regular_file(status) && text::TextInput(name).peek(1).empty()) {
    throw InputError(fmt::format("{}: the file is empty", name));
  }
}

GDALDatasetUniquePtr try_open(const std::string& name, unsigned kind, unsigned threads) {
  const std::string workers = std::to_string(worker_count({.threads = threads}));
  const std::string thread_option = "@NUM_THREADS=" + workers;
  const std::array<const char*, 3> options{"@DATATYPE=Float64", thread_option.c_str(), nullptr};
  take_failure();
  return GDALDatasetUniquePtr(
      GDALDataset::Open(name.c_str(), kind | GDAL_OF_READONLY, nullptr, options.data()));
}

/// GDAL cannot see past a byte-order mark, so it is shown the rest of the file.
GDALDatasetUniquePtr open_past_mark(const std::string& name) {
  if (!size_of_file(name) || !open_text(name).had_byte_order_mark()) return nullptr;
  return try_open(std::string(kPastMark) + name, GDAL_OF_RASTER, 1);
}

bool has_wide_integers(GDALDataset& dataset) {
  if (dataset.GetRasterCount() == 0) return false;
  const GDALDataType type = dataset.GetRasterBand(1)->GetRasterDataType();
  return type == GDT_Int64 || type == GDT_UInt64;
}

bool is_xyz(const std::string& name) {
  const std::string lower = text::lower_case(name);
  constexpr std::array<const char*, 2> kDrivers{"XYZ", nullptr};
  if (!size_of_file(name)) return false;
  if (lower.ends_with(".xyz") || lower.ends_with(".xyz.gz")) return true;
  if (lower.ends_with(".csv")) {  // GDAL looks neither below a title, nor past a column of words
    const XyzColumns columns = xyz_columns(name);
    if (columns.doubt.empty() && (columns.header_line > 1 || columns.count > 3)) return true;
  }
  const std::string start =
      open_text(name).had_byte_order_mark() ? std::string(kPastMark) + name : name;
  return GDALIdentifyDriverEx(start.c_str(), GDAL_OF_RASTER, kDrivers.data(), nullptr) != nullptr;
}

/// Some builds of GDAL have these formats only as plugins. Empty if the file needs none that this
/// one lacks.
std::string missing_plugin(const std::string& name) {
  struct Plugin {
    const char *driver, *extensions, *package;
  };
  constexpr std::array kPlugins{Plugin{"netCDF", "|.nc|.nc4|.cdf|", "netcdf"},
                                Plugin{"HDF5", "|.h5|.hdf5|.he5|.bag|", "hdf5"},
                                Plugin{"HDF4", "|.hdf|", "hdf4"},
                                Plugin{"GRIB", "|.grb|.grb2|.grib|.grib2|", "grib"},
                                Plugin{"JP2OpenJPEG", "|.jp2|", "jp2openjpeg"}};
  const std::string lower = text::lower_case(name);
  const std::string extension = fmt::format("|{}|", fs::path(lower).extension().string());
  for (const auto& [driver, extensions, package] : kPlugins) {
    if (std::string_view(extensions).find(extension) == std::string_view::npos &&
        !lower.starts_with(text::lower_case(driver) + ':'))
      continue;
    GDALDriverH found = GDALGetDriverByName(driver);
    if (found != nullptr && GDALGetMetadataItem(found, "MISSING_PLUGIN_FILENAME", "") == nullptr)
      continue;
    return fmt::format(
        "this GDAL has no {} driver; install its plugin, which conda-forge calls libgdal-{}",
        driver, package);
  }
  return {};
}

std::string why_unreadable(const std::string& name, const std::optional<std::string>& failure) {
  constexpr const char* kUnknown = "it is in no raster format that GDAL knows, or is truncated";
  const fs::path lower = text::lower_case(name);
  const fs::path extension = (lower.extension() == ".gz" ? lower.stem() : lower).extension();
  const bool is_known =
      GDALIdentifyDriverEx(name.c_str(), GDAL_OF_RASTER, nullptr, nullptr) != nullptr;
  const bool has_vectors = try_open(name, GDAL_OF_VECTOR, 1) != nullptr;
  if (failure && failure->find(kOnlyLocal) != std::string::npos)
    return fmt::format("it draws on the network, but {}; download its sources first", kOnlyLocal);
  if (std::string cause = missing_plugin(name); !cause.empty()) return cause;
  if (extension == ".zip" && !has_vectors) return "it holds no raster, or is truncated";
  if (extension == ".hgt") {
    return "an .hgt file must be whole, not truncated, and keep its name, such as N45E006.hgt, "
           "which gives its position";
  }
  // Newer versions of GDAL take any .csv for a table, whatever its bytes.
  if (!is_known && (!has_vectors || extension == ".csv") && size_of_file(name)) {
    text::TextInput input = open_text(name);
    // A shorter rest may be a character that the end of the buffer cuts.
    if (const std::string_view odd = text::find_not_utf8(input.peek(1)); odd.size() > 3)
      return fmt::format("{}; read as text, it has {}", kUnknown, text::describe_character(odd));
  }
  if (extension == ".xyz" || (failure && is_xyz(name))) {
    check_xyz(name, 0);
    return fmt::format(
        "an XYZ file has the points of a regular grid sorted by y and then x, and no title unless "
        "a header such as x,y,z follows it{}",
        failure ? fmt::format(" ({})", *failure) : "");
  }
  if (extension == ".asc" && !failure) {
    return R"(an ASCII grid starts with a line such as "ncols 100", with no title or indent, and )"
           "only spaces or tabs part its words";
  }
  // GDAL tries any .map as a MapInfo or OziExplorer file, and fails in words that would mislead.
  if (extension == ".map" && !is_known)
    return R"(a MovingAI map is a GROUND, and starts with the line "type octile", with no title)";
  if (extension == ".geojson" && !has_vectors) return kNotGeoJson;
  if (failure) return fmt::format("it may be truncated or damaged ({})", *failure);
  return has_vectors ? "it holds vector features or a table, not a raster" : kUnknown;
}

}  // namespace

GDALDatasetUniquePtr open_raster(const std::string& name, unsigned threads) {
  start_gdal();
  std::string file = files::rereadable(name);
  check_local(file);
  // Unpacked first: beside a header of its name, an archive would itself pass for raw cells.
  const std::string given = std::exchange(file, raster_within(file));
  GDALDatasetUniquePtr dataset = try_open(file, GDAL_OF_RASTER, threads);
  std::optional<std::string> failure = take_failure();
  // On several threads, GDAL 3.6 reads their sparse blocks as 0, whatever the nodata value.
  if (dataset && has_wide_integers(*dataset)) dataset = try_open(file, GDAL_OF_RASTER, 1);
  if (!dataset) dataset = open_past_mark(file);
  if (!dataset && given != file && !is_xyz(file))
    dataset = try_open(given, GDAL_OF_RASTER, threads);
  const std::string_view format = dataset ? dataset->GetDriverName() : "";
  if (dataset ? format == "XYZ" : is_xyz(file)) {
    if (dataset) file = main_file_of(*dataset);
    // Under a header, GDAL may have failed on no more than a spreadsheet's empty rows.
    if (const XyzColumns columns = xyz_columns(file);
        !columns.is_plain || (!dataset && columns.header_line > 0)) {
      dataset = open_xyz_columns(file, columns);
      failure = take_failure();
    }
  }
  // HDF5's driver reads a netCDF file too, but upside down and with no georeference.
  if (format.starts_with("HDF5") && !missing_plugin(file).empty()) dataset.reset();
  if (!dataset)
    throw InputError(fmt::format("{}: cannot open: {}", name, why_unreadable(file, failure)));
  return dataset;
}

GDALDatasetUniquePtr open_source(const MosaicSource& source) {
  GDALDatasetUniquePtr dataset = try_open(source.name, GDAL_OF_RASTER, 1);
  take_failure();
  if (dataset && (source.band < 1 || source.band > dataset->GetRasterCount())) dataset.reset();
  return dataset;
}

GDALDatasetUniquePtr open_vectors(const std::string& name) {
  start_gdal();
  const std::string file = files::rereadable(name);
  check_local(file);
  GDALDatasetUniquePtr dataset = try_open(file, GDAL_OF_VECTOR, 1);
  const std::optional<std::string> failure = take_failure();
  if (dataset && dataset->GetLayerCount() > 0) return dataset;
  if (fs::path(name).extension() == ".map") return nullptr;  // see `why_unreadable`
  if (failure && GDALIdentifyDriverEx(file.c_str(), GDAL_OF_RASTER, nullptr, nullptr) == nullptr) {
    throw InputError(fmt::format("{}: cannot open: {}", name, *failure));
  }
  if (!dataset && text::lower_case(name).ends_with(".geojson"))
    throw InputError(fmt::format("{}: cannot open: {}", name, kNotGeoJson));
  return nullptr;
}

void for_each_source(GDALDataset& dataset, const std::function<void(GDALDataset&)>& visit) {
  std::set<std::string> seen;
  std::vector<MosaicSource> waiting;
  const auto queue_sources = [&](GDALDataset& mosaic) {
    for (MosaicSource& source : sources_of(mosaic)) {
      if (is_remote(source.name)) {
        throw InputError(fmt::format("{}: it draws on {}, but {}; download that first",
                                     dataset.GetDescription(), source.name, kOnlyLocal));
      }
      source.band = 1;
      if (seen.insert(source_key(source)).second) waiting.push_back(std::move(source));
    }
  };
  for (queue_sources(dataset); !waiting.empty();) {
    const GDALDatasetUniquePtr source = open_source(waiting.back());
    waiting.pop_back();
    if (!source) continue;  // reading the cells will say so
    visit(*source);
    queue_sources(*source);
  }
  take_failure();
}

std::vector<fs::path> files_of(GDALDataset& dataset) {
  std::vector<fs::path> files;
  const auto list = [&](GDALDataset& part) {
    const CPLStringList names(part.GetFileList());
    files.insert(files.end(), names.List(), names.List() + names.size());
  };
  list(dataset);
  for_each_source(dataset, list);
  return files;
}

}  // namespace mulbul::gis
