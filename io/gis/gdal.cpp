#include "io/gis/gdal.hpp"

#include <fmt/format.h>
#include <sys/statvfs.h>

#include <array>
#include <mutex>
#include <utility>

#include "io/files/last_resort.hpp"
#include "io/files/outputs.hpp"
#include "io/gis/offline.hpp"
#include "mulbul/error.hpp"

namespace mulbul::gis {
namespace {

std::mutex failure_mutex;
std::optional<std::string> first_failure;

void CPL_STDCALL record(CPLErr level, CPLErrorNum, const char* message) {
  if (level >= CE_Failure) files::give_up_if_out_of_memory();
  if (level == CE_Fatal) files::give_up(message);  // GDAL would abort
  const std::scoped_lock lock(failure_mutex);
  if (level >= CE_Failure && !first_failure) first_failure = message;
}

void configure() {
  constexpr GIntBig kCacheBytes = GIntBig{32} << 20U;  // the default would keep a second copy
  CPLSetErrorHandler(record);
  GDALSetCacheMax64(kCacheBytes);
  CPLSetConfigOption("GDAL_ERROR_ON_LIBJPEG_WARNING", "TRUE");
  CPLSetConfigOption("GTIFF_DIRECT_IO", "YES");  // uncompressed cells skip the cache
  CPLSetConfigOption("GDAL_TIFF_INTERNAL_MASK", "YES");
  CPLSetConfigOption("GTIFF_REPORT_COMPD_CS", "YES");
  CPLSetConfigOption("CPL_VSIL_GZIP_WRITE_PROPERTIES", "NO");  // a file beside the user's
  register_local_drivers();
}

}  // namespace

void start_gdal() {
  static std::once_flag once;
  std::call_once(once, configure);
}

GDALDriver& driver_named(const char* name) {
  start_gdal();
  GDALDriver* const driver = GetGDALDriverManager()->GetDriverByName(name);
  if (driver == nullptr) throw std::runtime_error(fmt::format("this GDAL has no {} driver", name));
  return *driver;
}

std::optional<std::string> take_failure() {
  const std::scoped_lock lock(failure_mutex);
  return std::exchange(first_failure, std::nullopt);
}

void check_written(const std::filesystem::path& path, bool succeeded) {
  const std::optional<std::string> failure = take_failure();
  if (succeeded && !failure) return;
  // GDAL often keeps this cause to itself.
  struct statvfs disk {};
  const bool is_full = ::statvfs(path.parent_path().c_str(), &disk) == 0 &&
                       (disk.f_bavail == 0 || (disk.f_files > 0 && disk.f_favail == 0));
  throw std::runtime_error(
      fmt::format("{}: cannot write: {}", files::destination_of(path),
                  is_full ? "the disk is full" : failure.value_or("it came out incomplete")));
}

OGRSpatialReference crs_from(const std::string& wkt) {
  OGRSpatialReference crs(wkt.c_str());
  crs.SetAxisMappingStrategy(OAMS_TRADITIONAL_GIS_ORDER);
  return crs;
}

std::string wkt_of(const OGRSpatialReference* crs) {
  if (crs == nullptr || crs->IsEmpty()) return {};
  // A GeoPackage's ways to say that it has none, and what they become in a .prj.
  for (const char* none : {"Undefined geographic SRS", "GCS_Undefined_geographic_SRS",
                           "Undefined Cartesian SRS", "Undefined_Cartesian_SRS", "Undefined SRS"}) {
    if (crs->GetName() != nullptr && EQUAL(crs->GetName(), none)) return {};
  }
  char* text = nullptr;
  const std::array<const char*, 2> options{"FORMAT=WKT2_2019", nullptr};
  crs->exportToWkt(&text, options.data());
  std::string wkt = text != nullptr ? text : "";
  CPLFree(text);
  return wkt;
}

std::unique_ptr<OGRCoordinateTransformation> transformation(const std::string& from,
                                                            const std::string& to) {
  if (from.empty() || to.empty() || from == to) return nullptr;
  OGRSpatialReference source = crs_from(from);
  OGRSpatialReference target = crs_from(to);
  if (source.IsLocal() != 0 || target.IsLocal() != 0) return nullptr;
  source.DemoteTo2D(nullptr);
  target.DemoteTo2D(nullptr);
  if (source.IsSame(&target) != 0) return nullptr;
  std::unique_ptr<OGRCoordinateTransformation> way(
      OGRCreateCoordinateTransformation(&source, &target));
  take_failure();
  if (!way)
    throw InputError(fmt::format("there is no way to convert from {} to {}", source.GetName(),
                                 target.GetName()));
  return way;
}

GDALDatasetUniquePtr dataset_over(const void* cells, std::size_t rows, std::size_t columns,
                                  GDALDataType type) {
  GDALDatasetUniquePtr raster(driver_named("MEM").Create("", static_cast<int>(columns),
                                                         static_cast<int>(rows), 0, type, nullptr));
  CPLStringList shared;
  shared.SetNameValue("DATAPOINTER", fmt::format("{}", cells).c_str());
  if (!raster || raster->AddBand(type, shared.List()) != CE_None) throw std::bad_alloc();
  return raster;
}

void MemoryFile::save() const {
  vsi_l_offset size = 0;
  const GByte* const bytes = VSIGetMemFileBuffer(name(), &size, FALSE);
  check_written(destination_, bytes != nullptr);
  files::write_file(destination_,
                    {reinterpret_cast<const char*>(bytes), static_cast<std::size_t>(size)});
}

}  // namespace mulbul::gis
