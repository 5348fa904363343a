#include "io/gis/raster_writer.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>
#include <limits>

#include "io/files/last_resort.hpp"
#include "io/gis/cell_types.hpp"
#include "io/gis/deflated_tiles.hpp"
#include "io/gis/gdal.hpp"
#include "mulbul/execution.hpp"

namespace mulbul::gis {
namespace {

/// Whether GDAL is to write only the description. It alone knows how to keep a mask.
bool leaves_sparse(const RasterLayout& layout, const WriteOptions& options) {
  return options.compression == Compression::deflate && !layout.masked;
}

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
  if (leaves_sparse(layout, options)) return list.AddString("SPARSE_OK=YES");
  list.SetNameValue("NUM_THREADS",
                    std::to_string(worker_count({.threads = options.threads})).c_str());
  return list;
}

/// From a double, in which the type's largest value has been rounded past it. NaN gives that too.
template <class Integer>
Integer as_wide_integer(double held) {
  constexpr Integer kMost = std::numeric_limits<Integer>::max();
  constexpr auto kLeast = static_cast<double>(std::numeric_limits<Integer>::min());
  return held < static_cast<double>(kMost) ? static_cast<Integer>(std::max(held, kLeast)) : kMost;
}

template <class Integer>
void to_wide_integers(std::span<std::byte> doubles) {
  for (std::size_t at = 0; at < doubles.size(); at += sizeof(double)) {
    double held = 0;
    std::memcpy(&held, &doubles[at], sizeof held);
    const auto whole = as_wide_integer<Integer>(held);
    std::memcpy(&doubles[at], &whole, sizeof whole);
  }
}

void describe(GDALRasterBand& target, const Band& band, const std::vector<draw::Class>& classes) {
  if (band.nodata && target.GetRasterDataType() == GDT_Int64) {
    target.SetNoDataValueAsInt64(as_wide_integer<std::int64_t>(*band.nodata));
  } else if (band.nodata && target.GetRasterDataType() == GDT_UInt64) {
    target.SetNoDataValueAsUInt64(as_wide_integer<std::uint64_t>(*band.nodata));
  } else if (band.nodata) {
    target.SetNoDataValue(*band.nodata);
  }
  target.SetUnitType(band.unit.c_str());
  target.SetDescription(band.description.c_str());
  for (const auto& [key, value] : band.tags) target.SetMetadataItem(key.c_str(), value.c_str());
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

/// Where the last of a band's tiles ends in its file, by the TIFF's directory.
std::uintmax_t end_of_tiles(GDALRasterBand& band) {
  int width = 0;
  int height = 0;
  band.GetBlockSize(&width, &height);
  std::uintmax_t end = 0;
  for (int row = 0; row <= (band.GetYSize() - 1) / height; ++row) {
    for (int column = 0; column <= (band.GetXSize() - 1) / width; ++column) {
      const auto tile = [&](const char* item) {
        const char* const text =
            band.GetMetadataItem(fmt::format("BLOCK_{}_{}_{}", item, column, row).c_str(), "TIFF");
        return text == nullptr ? 0 : std::stoull(text);
      };
      end = std::max<std::uintmax_t>(end, tile("OFFSET") + tile("SIZE"));
    }
  }
  return end;
}

/// When the last write to a TIFF fails, GDAL 3.12 prints a line and reports success.
bool is_whole(const std::filesystem::path& path) {
  constexpr std::array<const char*, 2> kDrivers{"GTiff", nullptr};
  const GDALDatasetUniquePtr file(GDALDataset::Open(path.c_str(), GDAL_OF_RASTER, kDrivers.data()));
  if (!file) return false;
  std::uintmax_t end = 0;
  for (GDALRasterBand* band : file->GetBands()) end = std::max(end, end_of_tiles(*band));
  GDALRasterBand& first = *file->GetRasterBand(1);
  if (first.GetMaskFlags() == GMF_PER_DATASET)
    end = std::max(end, end_of_tiles(*first.GetMaskBand()));
  return end > 0 && end <= std::filesystem::file_size(path);
}

}  // namespace

RasterWriter::RasterWriter(std::filesystem::path path, const Frame& frame,
                           const RasterLayout& layout, WriteOptions options, CellType type)
    : path_(std::move(path)),
      options_(std::move(options)),
      type_(type),
      file_type_(layout.type.value_or(type)),
      rows_(frame.rows),
      columns_(frame.columns),
      bands_(layout.bands.size()) {
  GDALDriver& driver = driver_named("GTiff");
  take_failure();
  dataset_ = GDALDatasetUniquePtr(
      driver.Create(path_.c_str(), static_cast<int>(frame.columns), static_cast<int>(frame.rows),
                    static_cast<int>(layout.bands.size()), stored_type(file_type_),
                    creation_options(layout, options_, file_type_).List()));
  check_written(path_, dataset_ != nullptr);
  if (auto transform = frame.transform) dataset_->SetGeoTransform(transform->data());
  if (!frame.crs.empty()) dataset_->SetProjection(frame.crs.c_str());
  for (std::size_t band = 0; band < layout.bands.size(); ++band) {
    describe(*dataset_->GetRasterBand(static_cast<int>(band) + 1), layout.bands[band],
             layout.classes);
  }
  if (!leaves_sparse(layout, options_)) return;
  dataset_.reset();
  check_written(path_, true);
  tiles_ = std::make_shared<DeflatedTiles>(path_, options_.threads);
}

void RasterWriter::write_rows(std::size_t first, std::size_t count, const CellSource& source,
                              std::size_t band) {
  const auto tiles_in = [](std::size_t cells) { return (cells + kTile - 1) / kTile; };
  const std::size_t across = tiles_in(columns_);
  const auto cell_bytes = static_cast<std::size_t>(GDALGetDataTypeSizeBytes(stored_type(type_)));
  const auto make = [&](std::size_t number, std::span<std::byte> tile) {
    const Cell corner{number / across * kTile, number % across * kTile};
    const std::size_t rows = std::min(kTile, count - corner.row);
    const std::size_t columns = std::min(kTile, columns_ - corner.column);
    if (rows < kTile || columns < kTile) std::ranges::fill(tile, std::byte{});
    for (std::size_t row = 0; row < rows; ++row)
      source({corner.row + row, corner.column}, columns, &tile[row * kTile * cell_bytes]);
    if (file_type_ == CellType::int64) to_wide_integers<std::int64_t>(tile);
    if (file_type_ == CellType::uint64) to_wide_integers<std::uint64_t>(tile);
  };

  files::give_up_if_out_of_memory();  // GDAL would wait for ever on a thread that could not start
  const std::size_t all = tiles_in(count) * across;
  // Tiles that are done before their turn wait in memory.
  const std::size_t at_once = std::size_t{8} * worker_count({.threads = options_.threads});
  std::vector<std::byte> tile(tiles_ ? 0 : kTile * kTile * cell_bytes);
  for (std::size_t done = 0; done < all; done += at_once) {
    if (options_.progress)
      options_.progress(static_cast<double>(band * all + done) / static_cast<double>(bands_ * all));
    const std::size_t end = std::min(all, done + at_once);
    if (tiles_) {
      tiles_->write((band * tiles_in(rows_) + first / kTile) * across + done, end - done,
                    [&](std::size_t i, std::span<std::byte> cells) { make(done + i, cells); });
      continue;
    }
    GDALRasterBand& target = *dataset_->GetRasterBand(static_cast<int>(band) + 1);
    for (std::size_t i = done; i < end; ++i) {
      make(i, tile);
      check_written(path_, target.WriteBlock(static_cast<int>(i % across),
                                             static_cast<int>(first / kTile + i / across),
                                             tile.data()) == CE_None);
    }
  }
}

void RasterWriter::mask_rows(std::size_t first, const BitGrid& masked_out) {
  if (first == 0) check_written(path_, dataset_->CreateMaskBand(GMF_PER_DATASET) == CE_None);
  GDALRasterBand& target = *dataset_->GetRasterBand(1)->GetMaskBand();
  const auto width = static_cast<int>(masked_out.columns());
  for (std::size_t row = 0; row < masked_out.rows(); row += kTile) {
    Grid<std::uint8_t> bytes(std::min(kTile, masked_out.rows() - row), masked_out.columns(), 255);
    for (std::size_t i = 0; i < bytes.rows(); ++i) {
      for_each_column(masked_out.row(row + i), [&](std::size_t column) {
        bytes[Cell{i, column}] = 0;
      });
    }
    const auto height = static_cast<int>(bytes.rows());
    check_written(path_,
                  target.RasterIO(GF_Write, 0, static_cast<int>(first + row), width, height,
                                  bytes.data(), width, height, GDT_Byte, 0, 0, nullptr) == CE_None);
  }
  // Left in the cache, they would be written by a later read, which would get the blame.
  check_written(path_, target.FlushCache(false) == CE_None);
}

void RasterWriter::close() {
  if (tiles_) tiles_->flush();
  tiles_.reset();
  dataset_.reset();
  check_written(path_, is_whole(path_));
}

void write_field(const std::filesystem::path& path, const Frame& frame, const RasterLayout& layout,
                 const WriteOptions& options, GridView<const double> field, double factor) {
  write_raster<double>(path, frame, layout, options,
                       [=, nodata = layout.bands.at(0).nodata.value()](Cell cell) {
                         return std::isfinite(field[cell]) ? field[cell] * factor : nodata;
                       });
}

}  // namespace mulbul::gis
