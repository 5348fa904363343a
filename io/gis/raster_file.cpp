#include "io/gis/raster_file.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "io/gis/axes.hpp"
#include "io/gis/cell_types.hpp"
#include "io/gis/drawing.hpp"
#include "io/gis/layers.hpp"
#include "io/gis/open.hpp"
#include "io/gis/table_sidecars.hpp"
#include "io/gis/text_grids.hpp"
#include "io/gis/wrapped.hpp"
#include "io/gis/xyz_header.hpp"
#include "mulbul/error.hpp"

namespace mulbul::gis {
namespace {

namespace fs = std::filesystem;

std::string list_datasets(GDALDataset& dataset) {
  const CPLStringList entries(static_cast<CSLConstList>(dataset.GetMetadata("SUBDATASETS")));
  std::string list;
  for (int i = 0; i < entries.size(); ++i) {
    const std::string_view entry = entries[i];
    const std::size_t equals = entry.find('=');
    if (entry.substr(0, equals).ends_with("_NAME"))
      list += fmt::format("\n  '{}'", entry.substr(equals + 1));
  }
  return list;
}

std::string list_bands(GDALDataset& dataset) {
  constexpr int kMostListed = 20;
  std::string list;
  for (int i = 1; i <= std::min(dataset.GetRasterCount(), kMostListed); ++i) {
    const std::string_view description = dataset.GetRasterBand(i)->GetDescription();
    if (!description.empty()) list += fmt::format("\n  {}: {}", i, description);
  }
  return list;
}

std::optional<CellType> type_of(GDALRasterBand& band) {
  const char* const flag = band.GetMetadataItem("PIXELTYPE", "IMAGE_STRUCTURE");
  if (flag != nullptr && std::string_view(flag) == "SIGNEDBYTE") return CellType::int8;
#if GDAL_VERSION_NUM >= GDAL_COMPUTE_VERSION(3, 11, 0)
  // Earlier versions give such cells as Float32 themselves.
  if (band.GetRasterDataType() == GDT_Float16) return CellType::float32;
#endif
  const auto found =
      std::find(kStoredTypes.rbegin(), kStoredTypes.rend(), band.GetRasterDataType());
  if (found == kStoredTypes.rend()) return std::nullopt;
  return static_cast<CellType>(kStoredTypes.rend() - found - 1);
}

/// Of the file's first band.
double decoded_block_bytes(GDALDataset& dataset) {
  GDALRasterBand& band = *dataset.GetRasterBand(1);
  int columns = 0;
  int rows = 0;
  band.GetBlockSize(&columns, &rows);
  const char* const layout = dataset.GetMetadataItem("INTERLEAVE", "IMAGE_STRUCTURE");
  const bool is_shared = layout != nullptr && std::string_view(layout) == "PIXEL";
  return static_cast<double>(columns) * rows * GDALGetDataTypeSizeBytes(band.GetRasterDataType()) *
         (is_shared ? dataset.GetRasterCount() : 1);
}

/// As GDAL masks by it.
std::optional<double> nodata_of(GDALRasterBand& band) {
  int declared = 0;
  const double nodata = band.GetNoDataValue(&declared);
  if (declared == 0) return std::nullopt;
  const bool is_cut = GDALDataTypeIsInteger(band.GetRasterDataType()) != 0 &&
                      (band.GetMaskFlags() & GMF_NODATA) != 0;
  return is_cut ? std::trunc(nodata) : nodata;
}

}  // namespace

RasterFile::RasterFile(std::string name, ReadOptions options)
    : name_(std::move(name)),
      options_(std::move(options)),
      dataset_(open_raster_layer(name_, options_.threads)) {
  const AxisUnits axes = axis_units(*dataset_);
  dataset_ = with_axes_placed(std::move(dataset_), axes);
  choose_band();
  describe(axes);
  take_failure();  // of a sidecar, perhaps; it must not be blamed on the read
}

void RasterFile::fail(std::string_view message) const {
  throw InputError(fmt::format("{}: {}", name_, message));
}

void RasterFile::note(std::string_view predicate) const {
  if (options_.note) options_.note(fmt::format("{} {}", name_, predicate));
}

std::string_view RasterFile::format() const { return dataset_->GetDriverName(); }

std::vector<fs::path> RasterFile::files() const {
  std::vector<fs::path> all = files_of(*dataset_);
  all.emplace_back(split_layer(name_).file);
  return all;
}

std::vector<text::BandLabels> RasterFile::band_labels() const {
  std::vector<text::BandLabels> all;
  for (GDALRasterBand* const band : dataset_->GetBands()) {
    if (band != source_ && band->GetColorInterpretation() == GCI_AlphaBand) continue;
    text::BandLabels& labels =
        all.emplace_back(text::BandLabels{band->GetDescription(), {}, band->GetScale() != 1});
    const CPLStringList items(static_cast<CSLConstList>(band->GetMetadata()));
    for (int i = 0; i < items.size(); ++i) {
      const std::string item = items[i];
      labels.metadata[item.substr(0, item.find('='))] = item.substr(item.find('=') + 1);
    }
  }
  return all;
}

std::size_t RasterFile::cell_bytes() const {
  return static_cast<std::size_t>(GDALGetDataTypeSizeBytes(stored_type(type_)));
}

double RasterFile::decoding_bytes(unsigned threads) const {
  constexpr double kCopies = 3;      // as stored, as decoded, and in the cache
  constexpr double kMostOpen = 100;  // GDAL keeps sources open, each with its last block
  double largest = decoded_block_bytes(*dataset_);
  double kept = 0;
  for_each_source(*dataset_, [&](GDALDataset& source) {
    largest = std::max(largest, decoded_block_bytes(source));
    kept += decoded_block_bytes(source);
  });
  return threads * kCopies * largest + std::min(kept, kMostOpen * largest);
}

bool RasterFile::is_masked() const {
  const int flags = source_->GetMaskFlags();
  return flags != GMF_ALL_VALID && flags != GMF_NODATA;
}
bool RasterFile::has_palette() const { return source_->GetColorTable() != nullptr; }
bool RasterFile::is_colour() const {
  return dataset_->GetRasterCount() >= 3 &&
         dataset_->GetRasterBand(1)->GetColorInterpretation() == GCI_RedBand;
}

void RasterFile::choose_band() {
  const int count = dataset_->GetRasterCount();
  if (count == 0) {
    const std::string list = list_datasets(*dataset_);
    fail(list.empty() ? "it has no raster band"
                      : "it holds several datasets; choose one with FILE:NAME, or --layer NAME for "
                        "the first input, or name one of these in its place:" +
                            list);
  }
  if (options_.band > count)
    fail(fmt::format("there is no band {}; it has {}", options_.band, count));
  const bool has_alpha = dataset_->GetRasterBand(count)->GetColorInterpretation() == GCI_AlphaBand;
  if (options_.band == 0 && is_colour()) {
    fail(
        "it is a colour picture, whose pixels are colours and not values; use the raster that it "
        "was drawn from");
  }
  if (options_.band == 0 && count - (has_alpha ? 1 : 0) > 1) {
    fail(
        fmt::format("it has {} bands; choose one with --band for the first input, or "
                    "gdal_translate -b for another{}",
                    count, list_bands(*dataset_)));
  }
  source_ = dataset_->GetRasterBand(std::max(options_.band, 1));
}

void RasterFile::describe(const AxisUnits& axes) {
  frame_.rows = static_cast<std::size_t>(dataset_->GetRasterYSize());
  frame_.columns = static_cast<std::size_t>(dataset_->GetRasterXSize());
  if (std::array<double, 6> t{}; dataset_->GetGeoTransform(t.data()) == CE_None) {
    if (!std::isnormal(t[1] * t[5] - t[2] * t[4])) fail("its cells have no size");
    frame_.transform = t;
  }
  if (!frame_.transform && dataset_->GetGCPCount() > 0) {
    note(
        "is placed only by control points, which are not used or kept; gdalwarp puts it on a grid");
  }
  frame_.crs = wkt_of(dataset_->GetSpatialRef());
  if (std::string_view(dataset_->GetDescription()).starts_with(kPastMark)) frame_.crs.clear();
  if (frame_.crs.empty() && (is_ascii_grid(format()) || format() == "XYZ"))
    frame_.crs = crs_beside(main_file_of(*dataset_), options_.note);
  heed_axes(*dataset_, axes, frame_, name_, options_.note);
  frame_.period = period_of(frame_.crs);
  window_ = {{}, frame_.rows, frame_.columns};
  describe_cells();
}

void RasterFile::describe_cells() {
  const std::optional<CellType> type = type_of(*source_);
  if (!type)
    fail(fmt::format("its cells are {}, not real numbers",
                     GDALGetDataTypeName(source_->GetRasterDataType())));
  type_ = *type;

  meaning_ = meaning_of(*source_, name_, [this](std::string_view predicate) { note(predicate); });
  own_nodata_ = nodata_of(*source_);
  band_ = {own_nodata_ ? own_nodata_ : options_.nodata, meaning_.unit, source_->GetDescription(),
           source_->GetScale(), source_->GetOffset()};

  if (const std::string doubt = format() == "XYZ" ? xyz_columns(main_file_of(*dataset_)).doubt : "";
      !doubt.empty())
    note("has " + doubt);
  if (orientation_of(*dataset_) != 1)
    note("has an EXIF rotation, which is not applied, so it is not read as a viewer shows it");
}

}  // namespace mulbul::gis
