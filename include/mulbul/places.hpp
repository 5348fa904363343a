// Exits, people, buildings and the like, as cells of a grid.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "mulbul/bit_grid.hpp"
#include "mulbul/findings.hpp"
#include "mulbul/frame.hpp"

namespace mulbul {

/// A point, line or area, found on a grid.
struct Place {
  /// One of several, as in a MULTIPOINT. In every role it acts as it would alone.
  struct Part {
    std::size_t runs_end = 0;  ///< Its runs follow those of the part before, up to here.
    std::size_t fringe_end = 0;
    Point anchor{};
    bool is_line = false;
    double share = 1;  ///< Of the heads: by area or by length if all parts have one, else equal.
  };

  std::vector<Run> runs{};  ///< Its cells; none if it is off the grid. A line's are in order.
  Point anchor{};           ///< A point of it, in the grid's coordinates; NaN if it has none.
  bool is_line = false;

  std::string name{};   ///< Without one, tables call it by its number from 1.
  std::string where{};  ///< How findings call it, such as "homes.csv:4"; by default, by its cell.
  /// Places that came together, as from one file, share a source. A study is refused if it can use
  /// none of a source's places, which is a sign of a wrong CRS. A place without one is never that.
  std::optional<std::size_t> source = 0;

  double heads = 1;  ///< As people: how many they are.
  double start = 0;  ///< As a source or a fire: when it starts, in seconds.

  std::vector<Part> parts{};  ///< Empty unless it has several.
  /// The outline of a line or an area that lies just off the grid, as cells beyond its edge, so
  /// that it can move onto the grid whole.
  std::vector<Point> fringe{};

  /// The cell that stands for it, which is the nearest to its anchor. It must have one.
  [[nodiscard]] Cell cell() const;
  /// A line's cells in order, with a new list wherever one is apart from the one before.
  [[nodiscard]] std::vector<std::vector<Cell>> stretches() const;

  template <class Visit>
  void for_each_cell(const Visit& visit) const {
    for (const Run& run : runs) {
      for (std::size_t column = run.begin; column < run.end; ++column) visit(Cell{run.row, column});
    }
  }
};

using Places = std::vector<Place>;

[[nodiscard]] Place place_at(Cell cell, std::string name = {});
/// The cells from one corner to the other, both included.
[[nodiscard]] Place place_over(Cell first, Cell last, std::string name = {});
/// A line from centre to centre, whose cells join side to side.
[[nodiscard]] Place line_through(std::span<const Cell> cells, std::string name = {});
/// All those cells as one place, which has no source.
[[nodiscard]] Place place_of(const BitGrid& cells);
/// A place for each patch, joined by eight neighbours, in the row order of their first cells. Each
/// is anchored at that cell, and has no source.
[[nodiscard]] Places patches_of(BitGrid cells);

/// A point, a line or an area, in the map's coordinates.
struct Shape {
  enum class Kind { point, line, area };

  Kind kind;
  /// One list for a point or a line. An area has its outline, then its holes.
  std::vector<std::vector<Point>> rings;
};

/// The parts of one feature.
using Geometry = std::vector<Shape>;

/// Which cells an area takes.
enum class Cover {
  touched,
  centres,  ///< Those whose centre it covers, or if there are none, those that it touches.
};

/// Sets to 1 the `cells` that an area covers. The area is in the grid's coordinates, and `cells`
/// start at `corner`. It is the caller's GIS library that does this, so that an area takes the
/// cells that it takes there.
using Rasteriser =
    std::function<void(const Shape& area, Cover cover, Cell corner, GridView<std::uint8_t> cells)>;

/// Finds a geometry on a grid. A line's cells join side to side, so it neither leaks as a wall nor
/// breaks as a road. Throws `InputError` for an area if there is no `rasteriser`, and for a shape
/// of which only some vertices are finite.
[[nodiscard]] Place locate(Geometry geometry, const Frame& frame, Cover cover = Cover::touched,
                           const Rasteriser& rasteriser = {});

/// The cells of all the places. Throws `InputError` for one that is not on a grid of that size.
[[nodiscard]] BitGrid cells_of(const Places& places, std::size_t rows, std::size_t columns);

/// For a band of a grid's rows: the places' cells in it, counted from its `first` row, as one
/// place.
[[nodiscard]] Places in_rows(const Places& places, std::size_t first, std::size_t rows);

/// Adds findings for the places and parts that are off the grid, or nowhere. Throws `Refusal` if
/// all of a source's are.
void check_on_map(const Places& places, std::string_view input, Findings& findings);

/// Its name, or else its number from 1.
[[nodiscard]] std::string label_of(const Places& places, std::size_t index);

}  // namespace mulbul
