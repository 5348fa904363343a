#pragma once

#include <memory>
#include <vector>

#include "mulbul/bit_grid.hpp"
#include "mulbul/cell_sizes.hpp"
#include "mulbul/execution.hpp"
#include "mulbul/grid.hpp"

namespace mulbul {

/// What is walked on. Copies share the cells, so the same ground at another speed costs nothing.
///
/// A step between neighbours takes `distance * (1 / speed_a + 1 / speed_b) / 2`, with the distance
/// between their centres. With 24 neighbours, a longer step takes each cell's speed for its share
/// of the way, and may touch no wall, even at a corner.
class Ground {
 public:
  /// From each cell's speed, relative to `speed`. 0 or NaN is a wall. Throws `InputError` for a
  /// negative or infinite value.
  [[nodiscard]] static Ground of_speeds(GridView<const float> speeds,
                                        const Execution& execution = {});
  [[nodiscard]] static Ground of_speeds(GridView<const double> speeds,
                                        const Execution& execution = {});

  /// From each cell's cost a metre, which stands in for `1 / speed`: 0 is free, and NaN or infinity
  /// is a wall. Throws `InputError` for a negative value.
  [[nodiscard]] static Ground of_costs(GridView<const float> costs,
                                       const Execution& execution = {});
  [[nodiscard]] static Ground of_costs(GridView<const double> costs,
                                       const Execution& execution = {});

  double speed = 1;  ///< In metres a second; it multiplies every cell's.
  CellSizes sizes{};
  Neighbours neighbours = Neighbours::eight;
  /// Otherwise a diagonal step needs both cells beside it open.
  bool cut_corners = false;
  /// In metres; empty for level ground. The caller keeps the cells alive. On a slope `s`, rise over
  /// run in the direction walked, speed is multiplied by Tobler's `exp(-3.5 * (|s + 0.05| -
  /// 0.05))`. A step to or from NaN is level.
  GridView<const double> heights{};

  [[nodiscard]] std::size_t rows() const { return pace_->rows(); }
  [[nodiscard]] std::size_t columns() const { return pace_->columns(); }
  /// Each cell's seconds a metre when `speed` is 1; infinite for a wall.
  [[nodiscard]] GridView<const double> pace() const { return *pace_; }
  [[nodiscard]] bool is_open(Cell cell) const { return (*pace_)[cell] <= kSlowestPace; }

  /// A copy in which those cells are walls. They must be of its size.
  [[nodiscard]] Ground walling(const BitGrid& cells) const;

  /// How open cells join into patches: without cut corners, those that touch only at one do not.
  [[nodiscard]] Neighbours connectivity() const {
    return cut_corners ? std::min(neighbours, Neighbours::eight) : Neighbours::four;
  }

  /// Anything slower is a wall, so that no sum of steps overflows.
  static constexpr double kSlowestPace = 1e100;

 private:
  explicit Ground(Grid<double> pace)
      : pace_(std::make_shared<const Grid<double>>(std::move(pace))) {}

  std::shared_ptr<const Grid<double>> pace_;
};

/// A way over the ground. Each cell is one step from the one before.
struct Route {
  std::vector<Cell> cells;
  double seconds = 0;  ///< From setting off to getting there.
};

}  // namespace mulbul
