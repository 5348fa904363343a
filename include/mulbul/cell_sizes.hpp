#pragma once

#include <cstddef>
#include <span>
#include <vector>

namespace mulbul {

/// The default is WGS 84.
struct Ellipsoid {
  double semi_major = 6378137.0;
  double flattening = 1 / 298.257223563;
};

/// The size on the ground of a grid's cells, in metres. It may change from row to row.
class CellSizes {
 public:
  /// Square cells of 1 m.
  CellSizes() : CellSizes(1, 1) {}
  /// Throws `InputError` unless both are positive and finite.
  CellSizes(double width, double height);

  /// For rows that follow parallels. `edges` are the latitudes that bound them, one more than the
  /// rows, and `step` is a cell's width in longitude; all in degrees.
  static CellSizes between_parallels(std::span<const double> edges, double step, Ellipsoid = {});

  [[nodiscard]] bool is_uniform() const { return !by_row_; }
  /// Whether it describes a grid of that many rows.
  [[nodiscard]] bool fits(std::size_t rows) const { return !by_row_ || rows == rows_.size(); }

  [[nodiscard]] double width(std::size_t row) const { return at(row).width; }
  [[nodiscard]] double height(std::size_t row) const { return at(row).height; }
  [[nodiscard]] double area(std::size_t row) const { return at(row).area; }
  /// From a centre in `row` to the one straight below it.
  [[nodiscard]] double down(std::size_t row) const { return at(row).down; }
  /// From a centre in `row` to one diagonally below it.
  [[nodiscard]] double diagonal(std::size_t row) const { return at(row).diagonal; }

 private:
  struct Row {
    double width, height, area, down, diagonal;
  };

  [[nodiscard]] const Row& at(std::size_t row) const { return rows_[by_row_ ? row : 0]; }

  std::vector<Row> rows_;
  bool by_row_ = false;
};

}  // namespace mulbul
