// What the reports are made of: facts as JSON, and layers with a number for each pixel.
#pragma once

#include <cmath>
#include <functional>
#include <map>
#include <nlohmann/json.hpp>
#include <span>
#include <string>
#include <vector>

#include "io/draw/relief.hpp"
#include "io/report/subject.hpp"
#include "mulbul/places.hpp"
#include "mulbul/table.hpp"

namespace mulbul::report {

using Json = nlohmann::json;

/// Whole numbers, each kept as its difference from the last in as few bytes as it needs.
class Layer {
 public:
  /// Rounds. What is not finite becomes "none".
  void add(double value);

  [[nodiscard]] std::size_t size() const { return size_; }
  [[nodiscard]] const std::string& bytes() const { return bytes_; }

 private:
  std::string bytes_;
  std::size_t size_ = 0;
  std::int32_t last_ = 0;
};

using Layers = std::map<std::string, Layer>;

/// Facts, and layers that have a number for each thing, or for each thing and stop.
struct Marks {
  Json facts;
  Layers layers;
};

/// `mark(count)`, for a count that is lowered until they take `most_bytes` of the page.
Marks fitted(std::size_t count, std::size_t most_bytes,
             const std::function<Marks(std::size_t)>& mark);

/// A pixel stands for `step` by `step` cells, and shows one of them.
struct Picture {
  std::size_t step = 1;
  std::vector<Cell> cells;  ///< For each pixel, in row order; at first the middle one.
  Layers layers{};

  /// Makes a layer of `value(cell)`.
  template <class Value>
  void fill(const std::string& name, Value value) {
    Layer& layer = layers[name];
    for (const Cell cell : cells) layer.add(value(cell));
  }
};

/// The cells that a pixel stands for. Showing the worst of them loses no narrow danger.
struct Square {
  Cell first, last;
};

inline Square square_of(Cell cell, std::size_t step, const Frame& frame) {
  const Cell first{cell.row / step * step, cell.column / step * step};
  return {first,
          {std::min(first.row + step, frame.rows) - 1,
           std::min(first.column + step, frame.columns) - 1}};
}

template <class Visit>
void for_each_in(Square square, const Visit& visit) {
  for (std::size_t row = square.first.row; row <= square.last.row; ++row) {
    for (Cell cell{row, square.first.column}; cell.column <= square.last.column; ++cell.column)
      visit(cell);
  }
}

/// With no layers yet.
Picture sample(const Frame& frame, std::size_t step);
/// Of the finest picture that a page may have.
std::size_t least_step(const Frame& frame);
/// The next that a page tries.
inline std::size_t coarser(std::size_t step) { return step + (step + 2) / 3; }

/// The whole page, with the finest picture that keeps it small enough to mail. `paint` fills the
/// layers, or returns false to be given a coarser picture.
std::string make_page(const Subject& subject, Json facts,
                      const std::function<bool(Picture&)>& paint);

/// Bytes that are not UTF-8 are replaced.
std::string text_of(const Json& facts);

/// Whole, and at least 1 if there is any water.
inline double millimetres_of(double depth) {
  return depth > 0 ? std::max(1.0, std::rint(1000 * depth)) : 0;
}

/// As the page takes a place: column, then row.
inline Json to_json(Cell cell) { return {cell.column, cell.row}; }

/// The least n for which one in every n of `count` things are at most `most`.
inline std::size_t stride_for(std::size_t count, std::size_t most) {
  return std::max<std::size_t>(1, (count + most - 1) / most);
}

/// As CSS has it.
std::string hex_of(draw::Colour colour);
Json list_grades(std::span<const draw::Grade> scale);

/// The most buildings that a page marks, and the most bytes that it gives them.
inline constexpr std::size_t kMostBuildings = 20'000;
inline constexpr std::size_t kMostBuildingBytes = 2'800'000;

/// Those `facts`, ready for `add_building`. `own` has the user's fields.
Marks building_marks(Json facts, const Table& own, const Column* label);
/// Adds its footprint, its number and its name, which is its `row` of `label` if there is one. The
/// first few thousand also get a row of the page's table.
void add_building(const Place& footprint, std::size_t row, const Table& own, const Column* label,
                  Marks& marks);

/// Fills the layers "shade" and "height".
void paint_relief(const Subject& subject, const draw::Field& height, Picture& picture);

/// `mark(i)` of all `count` places, or of one in `every` if they are too many to draw at once.
Json list_marks(std::size_t count, const std::function<Json(std::size_t)>& mark);

/// A user's text, cut to what a table can show.
std::string shown(const std::string& text);
/// The first few of a user's fields, which are text; and their names.
Json own_fields(const Table& fields, std::size_t row);
Json own_columns(const Table& fields);

/// Six digits are more than the page shows, and keep it small.
double shortened(double value);

/// The multiples of `step` from 0 until they reach `last`, with
/// `extra` among them.
std::vector<double> slider_stops(double step, double last, std::span<const double> extra);

/// How many of the stops are before `value`.
inline std::size_t stops_before(std::span<const double> stops, double value) {
  return static_cast<std::size_t>(std::ranges::lower_bound(stops, value) - stops.begin());
}

}  // namespace mulbul::report
