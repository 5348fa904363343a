#pragma once

#include <filesystem>
#include <functional>
#include <vector>

#include "io/draw/canvas.hpp"
#include "io/gis/frame.hpp"
#include "io/gis/raster.hpp"
#include "io/note.hpp"

namespace mulbul::gis {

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
  const BitGrid* mask = nullptr;       ///< Cells to mask out.
  std::vector<draw::Class> classes{};  ///< The name and colour of each value from 0.
};

/// Puts `count` cells of one band, from `first` rightward, at `out`. The bands are asked for in
/// turn, each starting at its first cell.
using CellSource = std::function<void(std::size_t band, Cell first, std::size_t count, void* out)>;

/// Writes a tiled GeoTIFF a tile at a time, so that no grid need be held for it.
void write_raster(const std::filesystem::path& path, const Frame& frame, const RasterLayout& layout,
                  const WriteOptions& options, CellType type, const CellSource& source);

/// The same for cells of type `T` that `cell(band, place)` gives.
template <class T, class CellAt>
void write_raster(const std::filesystem::path& path, const Frame& frame, const RasterLayout& layout,
                  const WriteOptions& options, const CellAt& cell) {
  write_raster(path, frame, layout, options, cell_type_of<T>(),
               [&](std::size_t band, Cell first, std::size_t count, void* out) {
                 T* __restrict const cells = static_cast<T*>(out);
                 for (std::size_t i = 0; i < count; ++i)
                   cells[i] = static_cast<T>(cell(band, Cell{first.row, first.column + i}));
               });
}

void write_png(const std::filesystem::path& path, const draw::Canvas& canvas);

}  // namespace mulbul::gis
