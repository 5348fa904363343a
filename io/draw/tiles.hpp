// What the terminal drawings share: a window on a grid, printed a few characters to a cell.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <string>
#include <string_view>

#include "mulbul/grid.hpp"

namespace mulbul::draw {

inline constexpr std::size_t kLineWidth = 80;

/// Two of the 256 colours that every terminal numbers alike. Both are set, so that it reads on
/// light and dark themes; a `paper` of 0 leaves the terminal's own.
struct Style {
  std::uint8_t ink = 0;
  std::uint8_t paper = 0;
};

/// Keep the text to ASCII: Korean terminals print arrows and blocks at twice the width.
struct Tile {
  std::string text;
  Style style{};
  char padding = ' ';

  /// Aligned to the right of `width` characters.
  [[nodiscard]] std::string print(std::size_t width, bool colour) const;
};

/// Neighbouring rows, or columns.
struct Range {
  std::size_t first = 0;
  std::size_t count = 0;

  /// Up to `most` of `total`, with `centre` as near their middle as may be.
  static Range around(std::size_t centre, std::size_t most, std::size_t total);

  [[nodiscard]] std::size_t end() const { return first + count; }
  [[nodiscard]] bool holds(std::size_t index) const { return index >= first && index < end(); }
};

/// A line of the columns' numbers, or of as many as have room, after `indent` spaces.
std::string ruler(Range columns, std::size_t width, std::size_t indent);

/// As much of a grid around one cell as fits a screen.
class Window {
 public:
  using Tiles = std::function<Tile(Cell)>;

  Window(std::size_t rows, std::size_t columns, Cell centre, Tiles tiles);

  [[nodiscard]] bool holds(Cell cell) const {
    return rows_.holds(cell.row) && columns_.holds(cell.column);
  }
  /// With numbered rows and columns. If cropped, it starts by saying that it is around `what`.
  [[nodiscard]] std::string print(std::string_view what, bool colour) const;

 private:
  [[nodiscard]] bool tiles_fit() const;

  Tiles tiles_;
  std::size_t all_rows_;
  std::size_t all_columns_;
  Range rows_;
  Range columns_;
  std::size_t indent_;
  std::size_t width_ = 3;  // of a tile, with the space before it
};

}  // namespace mulbul::draw
