#pragma once

#include <functional>
#include <span>
#include <string>
#include <string_view>

#include "io/draw/canvas.hpp"
#include "mulbul/cell_sizes.hpp"
#include "mulbul/grid.hpp"

namespace mulbul::draw {

/// The grid that a picture shows, and how many threads may paint it.
struct MapShape {
  std::size_t rows = 0;
  std::size_t columns = 0;
  CellSizes sizes;
  bool south_up = false;
  unsigned threads = 1;
};

/// A class of a scale, for values up to the next one's `from`.
struct Grade {
  double from = 0;
  Colour colour;
  int width = 0;  ///< Of a line, in pixels; 0 for an area.
};

/// A grid drawn north-up in its true proportions, over a legend and a scale bar. Its longer side
/// has 900 to 2000 pixels, however many cells there are.
class MapPicture {
 public:
  explicit MapPicture(const MapShape& shape, int legend_lines = 2);

  /// Where cells are smaller than pixels, it averages a few. Rows are painted side by side.
  void paint(const std::function<Colour(Cell)>& colour_of);
  /// The same over a `backdrop`, which is asked for once a pixel.
  void paint(const std::function<Colour(Cell)>& backdrop,
             const std::function<Colour(Cell, Colour)>& colour_over);
  /// Along its side, and at least 1.
  [[nodiscard]] std::size_t cells_to_a_pixel() const;
  void mark(Cell cell, Colour colour, int radius);
  void trace(std::span<const Cell> route, Colour colour, int width = 2);

  /// Each adds to the legend, from the left.
  void key(const Class& entry);
  void key_mark(const Class& entry);
  void key_ramp(std::string_view title, std::span<const Colour> ramp, std::string_view low,
                std::string_view high);
  void key_scale(std::string_view title, std::span<const Grade> scale);
  /// On the legend's last line, which the keys must leave free.
  void caption(std::string_view text);

  [[nodiscard]] const Canvas& canvas() const { return canvas_; }

 private:
  struct Pixel {
    int x, y;
  };

  [[nodiscard]] Pixel pixel_of(Cell cell) const;
  void draw_scale_bar();
  /// Where the next entry of the legend starts.
  Pixel make_room(int width);

  MapShape shape_;
  Pixel size_;  // of the map
  int left_;    // of the map, which is centred if narrow
  Canvas canvas_;
  Pixel next_key_;
};

}  // namespace mulbul::draw
