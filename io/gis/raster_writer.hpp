#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <vector>

#include "io/draw/canvas.hpp"
#include "io/gis/frame.hpp"
#include "io/gis/raster.hpp"
#include "io/note.hpp"

class GDALDataset;

namespace mulbul::gis {

class DeflatedTiles;

enum class Compression { none, deflate, zstd };

/// The nodata of rasters that mulbul computes.
inline constexpr double kNodata = -9999;

struct WriteOptions {
  Compression compression = Compression::deflate;
  unsigned threads = 0;
  Progress progress{};
};

struct RasterLayout {
  std::vector<Band> bands;
  bool smooth = true;  ///< Neighbours are alike, so their differences compress better than they do.
  std::optional<CellType> type{};      ///< In the file, if not that of the cells given.
  std::vector<draw::Class> classes{};  ///< The name and colour of each value from 0.
  bool masked = false;                 ///< `mask_rows` will be called.
};

/// Puts `count` cells, from `first` rightward, at `out`. It is called on several threads at once.
using CellSource = std::function<void(Cell first, std::size_t count, void* out)>;

/// Cells of type `T`, from `cell(place)`, which must outlive the result.
template <class T, class CellAt>
CellSource cells_from(const CellAt& cell) {
  return [&cell](Cell first, std::size_t count, void* out) {
    T* __restrict const cells = static_cast<T*>(out);
    for (std::size_t i = 0; i < count; ++i)
      cells[i] = static_cast<T>(cell(Cell{first.row, first.column + i}));
  };
}

/// Writes a tiled GeoTIFF a tile at a time, so that no grid need be held for it.
class RasterWriter {
 public:
  static constexpr std::size_t kTile = 256;

  /// `type` is that of the cells that it will be given.
  RasterWriter(std::filesystem::path path, const Frame& frame, const RasterLayout& layout,
               WriteOptions options, CellType type);

  /// Each takes whole rows of tiles. The source's rows count from `first`.
  void write_rows(std::size_t first, std::size_t count, const CellSource& source,
                  std::size_t band = 0);
  void mask_rows(std::size_t first, const BitGrid& masked_out);
  /// A full disk may show only now.
  void close();

 private:
  std::filesystem::path path_;
  WriteOptions options_;
  CellType type_;
  CellType file_type_;
  std::size_t rows_, columns_, bands_;
  // The cells go to one of these.
  std::shared_ptr<GDALDataset> dataset_;
  std::shared_ptr<DeflatedTiles> tiles_;
};

/// The whole of a raster of one band, with cells of type `T` that `cell(place)` gives.
template <class T, class CellAt>
void write_raster(const std::filesystem::path& path, const Frame& frame, const RasterLayout& layout,
                  const WriteOptions& options, const CellAt& cell) {
  RasterWriter writer(path, frame, layout, options, cell_type_of<T>());
  writer.write_rows(0, frame.rows, cells_from<T>(cell));
  writer.close();
}

/// One band of `field` times `factor`, with the band's nodata where it is not finite.
void write_field(const std::filesystem::path& path, const Frame& frame, const RasterLayout& layout,
                 const WriteOptions& options, GridView<const double> field, double factor = 1);

void write_png(const std::filesystem::path& path, const draw::Canvas& canvas);

}  // namespace mulbul::gis
