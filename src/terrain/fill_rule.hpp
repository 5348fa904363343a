// Filling as a rule of the sweep engine: the floor is the ground, and a step costs nothing, or the
// least slope times its length.
#pragma once

#include <algorithm>
#include <cmath>
#include <limits>
#include <vector>

#include "mulbul/fill.hpp"
#include "src/grid/regions.hpp"
#include "src/sweep/copy.hpp"
#include "src/sweep/engine.hpp"
#include "src/terrain/outlets.hpp"

namespace mulbul::detail {

/// Levels are kept in the result's own type, and widened only inside a window. An unreached level
/// is the highest of its type: ground of that height cannot be raised, so nothing is confused.
template <class T, class Level>
class FillRule {
 public:
  using Value =
      std::conditional_t<sizeof(Level) <= 2 || std::is_same_v<Level, float>, float, double>;
  static constexpr Level kTop = std::numeric_limits<Level>::has_infinity
                                    ? std::numeric_limits<Level>::infinity()
                                    : std::numeric_limits<Level>::max();

  struct Workspace {
    sweep::Window<Value> window;

    void settle(Neighbours neighbours, std::size_t few) { sweep::settle(window, neighbours, few); }
  };

  /// `nodata` is null if there is none.
  FillRule(GridView<const T> heights, GridView<Level> levels, const BitGrid* nodata)
      : heights_(heights), levels_(levels), nodata_(nodata) {}

  /// Adding 0 turns -0 into +0, which every processor orders alike.
  static Value widen(T height) { return static_cast<Value>(height) + Value{0}; }

  [[nodiscard]] std::size_t columns() const { return heights_.columns(); }
  [[nodiscard]] Value value(std::size_t index) const { return levels_[index]; }

  [[nodiscard]] Value offer(Cell, std::size_t index, Value level, Direction way) const {
    return std::max(static_cast<Value>(heights_[index + way.offset(heights_.columns())]), level);
  }

  [[nodiscard]] bool lower(Cell cell, std::size_t index, Value level) const {
    if (nodata_ != nullptr && (*nodata_)[cell]) return false;
    levels_[index] = static_cast<Level>(level + Value{0});
    return true;
  }

  template <class AnyWorkspace>
  void load(const sweep::Extent& extent, AnyWorkspace& workspace) const {
    sweep::Window<Value>& window = workspace.window;
    sweep::load(extent, heights_, window.floor);
    sweep::load(extent, GridView<const Level>(levels_), window.value);
    if (nodata_ == nullptr) return;
    for (std::size_t row = 0; row < extent.rows; ++row) {
      const std::uint64_t bits =
          bits_from(*nodata_, {extent.origin.row + row, extent.origin.column});
      for_each_run({&bits, 1}, extent.columns, [&](std::size_t begin, std::size_t end) {
        std::fill(extent.row(window.floor, row) + begin, extent.row(window.floor, row) + end,
                  sweep::kUnreached<Value>);
      });
    }
  }

  template <class AnyWorkspace>
  void store(const sweep::Extent& extent, AnyWorkspace& workspace) const {
    sweep::store(extent, workspace.window.value, levels_);
  }

 private:
  GridView<const T> heights_;
  GridView<Level> levels_;
  const BitGrid* nodata_;
};

/// Fills `heights` by the rule that `make_rule` makes of a `FillRule`.
template <class Level, class T, class MakeRule>
Grid<Level> fill_by(GridView<const T> heights, const FillOptions& options,
                    const MakeRule& make_rule) {
  using Rule = FillRule<T, Level>;
  const std::size_t rows = heights.rows();
  const std::size_t columns = heights.columns();
  BitGrid nodata = declared_nodata(rows, columns, options);
  Grid<Level> levels(rows, columns);
  if (levels.size() == 0) return levels;

  std::vector<std::uint8_t> is_odd(rows);  // has bits that the engine does not carry
  for_each_row(options.execution, rows, columns, [&](std::size_t row) {
    std::ranges::fill(levels.row(row), Rule::kTop);
    is_odd[row] = mark_nans(heights.row(row), row, nodata);
  });
  const Boundary drainage = find_boundary(std::move(nodata), options);
  const bool has_nodata = any(drainage.nodata);

  sweep::Engine engine(
      make_rule(Rule(heights, levels.mutable_view(), has_nodata ? &drainage.nodata : nullptr)),
      rows, columns);
  engine.seed(
      drainage.outlets, [&](Cell cell) { return Rule::widen(heights[cell]); }, options.execution);
  engine.run(options.neighbours, options.execution);

  for_each_row(options.execution, rows, columns, [&](std::size_t row) {
    const std::span<const T> ground = heights.row(row);
    const std::span<Level> level = levels.row(row);
    if (!options.nodata.empty()) {
      for_each_run(options.nodata.row(row), columns, [&](std::size_t begin, std::size_t end) {
        std::copy(ground.data() + begin, ground.data() + end, level.data() + begin);
      });
    }
    if (is_odd[row] == 0) return;
    for (std::size_t column = 0; column < ground.size(); ++column) {
      level[column] = level[column] > ground[column] ? level[column] : ground[column];
    }
  });
  return levels;
}

}  // namespace mulbul::detail
