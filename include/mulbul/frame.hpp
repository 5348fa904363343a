#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <functional>
#include <optional>
#include <string>

#include "mulbul/grid.hpp"

namespace mulbul {

/// On the map, or on a grid, where x counts columns and y rows from the first cell's outer corner.
struct Point {
  double x = 0;
  double y = 0;
};

/// From one CRS to another; not finite where there is no way. Empty if they are the same.
using Conversion = std::function<Point(Point)>;

/// Some of a grid's rows and columns.
struct Window {
  Cell first;
  std::size_t rows = 0;
  std::size_t columns = 0;
};

/// Where a grid lies.
struct Frame {
  std::size_t rows = 0;
  std::size_t columns = 0;
  /// GDAL's six coefficients. Without them, the map's coordinates are the grid's.
  std::optional<std::array<double, 6>> transform{};
  std::string crs{};  ///< As WKT; empty if unknown. The library only carries it.
  /// The x of one turn round the earth, after which the map repeats: 360 in degrees. It is 0 unless
  /// the meridians are upright lines; see `period_of`.
  double period = 0;

  [[nodiscard]] Point to_map(Point on_grid) const;
  [[nodiscard]] Point to_grid(Point on_map) const;
  [[nodiscard]] std::optional<Cell> cell_at(Point on_grid) const;
  /// That which holds a point of the map, or else the nearest on the edge.
  [[nodiscard]] Cell nearest_cell(Point on_map) const;
  [[nodiscard]] Point centre(Cell cell) const {
    return to_map({static_cast<double>(cell.column) + 0.5, static_cast<double>(cell.row) + 0.5});
  }
  /// That of a window of it. It must have a transform.
  [[nodiscard]] Frame part(const Window& window) const;
  [[nodiscard]] bool is_south_up() const { return transform && (*transform)[5] > 0; }
  /// "x 0 to 10 and y 5 to 8", for messages.
  [[nodiscard]] std::string describe_extent() const;
};

namespace detail {
/// A coordinate on a grid, rounded down and brought within 0 to `most`. NaN gives 0.
inline std::size_t clamped(double at, std::size_t most) {
  return at > 0 ? static_cast<std::size_t>(std::min(at, static_cast<double>(most))) : 0;
}
}  // namespace detail

}  // namespace mulbul
