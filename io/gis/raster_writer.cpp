#include "io/gis/raster_writer.hpp"

#include <algorithm>
#include <array>

#include "io/gis/cell_types.hpp"
#include "io/gis/gdal.hpp"

namespace mulbul::gis {
namespace {

constexpr std::size_t kTile = 256;

CPLStringList creation_options(const RasterLayout& layout, const WriteOptions& options,
                               CellType type) {
  CPLStringList list;
  list.AddString("TILED=YES").AddString("INTERLEAVE=BAND").AddString("BIGTIFF=IF_SAFER");
  if (type == CellType::int8 && stored_type(type) == GDT_Byte)
    list.AddString("PIXELTYPE=SIGNEDBYTE");
  if (options.compression == Compression::none) return list;
  // Level 1 and integer differences: anything more costs several times what the engine does.
  if (options.compression == Compression::deflate)
    list.AddString("COMPRESS=DEFLATE").AddString("ZLEVEL=1");
  if (options.compression == Compression::zstd)
    list.AddString("COMPRESS=ZSTD").AddString("ZSTD_LEVEL=1");
  // Differences of 64-bit cells need a libtiff from 2021 to read.
  if (layout.smooth)
    list.AddString(type >= CellType::float64
                       ? (type == CellType::float64 ? "PREDICTOR=3" : "PREDICTOR=1")
                       : "PREDICTOR=2");
  list.SetNameValue("NUM_THREADS",
                    options.threads == 0 ? "ALL_CPUS" : std::to_string(options.threads).c_str());
  return list;
}

void describe(GDALRasterBand& target, const Band& band, const std::vector<draw::Class>& classes) {
  if (band.nodata && target.GetRasterDataType() == GDT_Int64) {
    target.SetNoDataValueAsInt64(*band.nodata < 0x1p63 ? static_cast<std::int64_t>(*band.nodata)
                                                       : INT64_MAX);
  } else if (band.nodata && target.GetRasterDataType() == GDT_UInt64) {
    target.SetNoDataValueAsUInt64(*band.nodata < 0x1p64 ? static_cast<std::uint64_t>(*band.nodata)
                                                        : UINT64_MAX);
  } else if (band.nodata) {
    target.SetNoDataValue(*band.nodata);
  }
  target.SetUnitType(band.unit.c_str());
  target.SetDescription(band.description.c_str());
  if (band.scale != 1 || band.offset != 0) {
    target.SetScale(band.scale);
    target.SetOffset(band.offset);
  }
  if (classes.empty()) return;
  GDALColorTable colours;
  CPLStringList names;
  for (const auto& [name, colour] : classes) {
    const GDALColorEntry entry{colour.red, colour.green, colour.blue, 255};
    colours.SetColorEntry(names.size(), &entry);
    // GeoTIFF keeps category names in a sidecar, so they go in its metadata too.
    target.SetMetadataItem(("CLASS_" + std::to_string(names.size())).c_str(), name.c_str());
    names.AddString(name.c_str());
  }
  target.SetColorTable(&colours);
  target.SetCategoryNames(names.List());
}

void write_mask(const std::filesystem::path& path, GDALDataset& dataset, const BitGrid& mask) {
  check_written(path, dataset.CreateMaskBand(GMF_PER_DATASET) == CE_None);
  GDALRasterBand& target = *dataset.GetRasterBand(1)->GetMaskBand();
  std::vector<std::uint8_t> bytes(mask.columns());
  const auto width = static_cast<int>(mask.columns());
  for (std::size_t row = 0; row < mask.rows(); ++row) {
    for (std::size_t column = 0; column < bytes.size(); ++column)
      bytes[column] = mask[{row, column}] ? 0 : 255;
    check_written(path, target.RasterIO(GF_Write, 0, static_cast<int>(row), width, 1, bytes.data(),
                                        width, 1, GDT_Byte, 0, 0, nullptr) == CE_None);
  }
}

}  // namespace

void write_raster(const std::filesystem::path& path, const Frame& frame, const RasterLayout& layout,
                  const WriteOptions& options, CellType type, const CellSource& source) {
  const CellType file_type = layout.type.value_or(type);
  GDALDriver& driver = driver_named("GTiff");
  take_failure();
  GDALDatasetUniquePtr dataset(
      driver.Create(path.c_str(), static_cast<int>(frame.columns), static_cast<int>(frame.rows),
                    static_cast<int>(layout.bands.size()), stored_type(file_type),
                    creation_options(layout, options, file_type).List()));
  check_written(path, dataset != nullptr);
  if (auto transform = frame.transform) dataset->SetGeoTransform(transform->data());
  if (!frame.crs.empty()) dataset->SetProjection(frame.crs.c_str());
  for (std::size_t band = 0; band < layout.bands.size(); ++band) {
    describe(*dataset->GetRasterBand(static_cast<int>(band) + 1), layout.bands[band],
             layout.classes);
  }

  const auto cell_bytes = static_cast<std::size_t>(GDALGetDataTypeSizeBytes(stored_type(type)));
  std::vector<std::byte> tile(kTile * kTile * cell_bytes);
  const auto write_tile = [&](std::size_t band, Cell corner) {
    const std::size_t rows = std::min(kTile, frame.rows - corner.row);
    const std::size_t columns = std::min(kTile, frame.columns - corner.column);
    if (rows < kTile || columns < kTile) std::ranges::fill(tile, std::byte{});
    for (std::size_t row = 0; row < rows; ++row) {
      source(band, {corner.row + row, corner.column}, columns, &tile[row * kTile * cell_bytes]);
    }
    if (file_type != type) {  // doubles back to 64-bit integers
      const std::vector<std::byte> held = tile;
      GDALCopyWords(held.data(), GDT_Float64, 8, tile.data(), stored_type(file_type), 8,
                    kTile * kTile);
    }
    GDALRasterBand& target = *dataset->GetRasterBand(static_cast<int>(band) + 1);
    check_written(path,
                  target.WriteBlock(static_cast<int>(corner.column / kTile),
                                    static_cast<int>(corner.row / kTile), tile.data()) == CE_None);
  };
  for (std::size_t band = 0; band < layout.bands.size(); ++band) {
    for (std::size_t row = 0; row < frame.rows; row += kTile) {
      if (options.progress) {
        options.progress(static_cast<double>(band * frame.rows + row) /
                         static_cast<double>(layout.bands.size() * frame.rows));
      }
      for (std::size_t column = 0; column < frame.columns; column += kTile)
        write_tile(band, {row, column});
    }
  }
  if (layout.mask != nullptr) write_mask(path, *dataset, *layout.mask);
  dataset.reset();  // a full disk may show only now
  check_written(path);
}

void write_png(const std::filesystem::path& path, const draw::Canvas& canvas) {
  const GDALDatasetUniquePtr pixels(
      driver_named("MEM").Create("", canvas.width(), canvas.height(), 3, GDT_Byte, nullptr));
  check_written(path, pixels != nullptr);
  static_assert(sizeof(draw::Colour) == 3);
  auto* const colours = const_cast<draw::Colour*>(canvas.pixels().data());
  check_written(path, pixels->RasterIO(GF_Write, 0, 0, canvas.width(), canvas.height(), colours,
                                       canvas.width(), canvas.height(), GDT_Byte, 3, nullptr, 3, 0,
                                       1, nullptr) == CE_None);
  const MemoryFile file(path);
  CPLStringList options;
  options.AddString("ZLEVEL=3");
  GDALClose(driver_named("PNG").CreateCopy(file.name(), pixels.get(), FALSE, options.List(),
                                           nullptr, nullptr));
  file.save();
}

}  // namespace mulbul::gis
