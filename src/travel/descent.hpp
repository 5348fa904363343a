#pragma once

#include <functional>
#include <optional>
#include <unordered_map>

#include "mulbul/error.hpp"
#include "src/travel/walker.hpp"

namespace mulbul::detail {

/// Follows a field back from `start`, which it reached, to the seed that it grew from. Returns the
/// cells in that order. `seed_value` is infinite for a cell that is no seed.
std::vector<Cell> descend(const Walker& walker, GridView<const double> field, Heading grew,
                          Cell start, const std::function<double(Cell)>& seed_value);

/// The same for a field that is kept in any way. It has these members:
///
///     double value(cell)
///     bool   is_seed(cell)
///     bool   gave(cell, way, value, next_value)  if the neighbour accounts for the cell's value
template <class Field>
class Descent {
 public:
  Descent(const Walker& walker, Field field) : walker_(walker), field_(std::move(field)) {}

  [[nodiscard]] std::vector<Cell> from(Cell start) const {
    std::vector<Cell> cells{start};
    while (extend(cells)) {
    }
    return cells;
  }

  /// Adds a cell or more, unless the last is a seed.
  bool extend(std::vector<Cell>& cells) const {
    if (field_.is_seed(cells.back())) return false;
    if (const std::optional<Cell> lower = step_down(cells.back())) {
      cells.push_back(*lower);
    } else {
      cross_level(cells);
    }
    return true;
  }

 private:
  /// A lower neighbour that gave this cell its value.
  [[nodiscard]] std::optional<Cell> step_down(Cell cell) const {
    const double value = field_.value(cell);
    for (const Direction way : walker_.ways()) {
      const Cell next = way.from(cell);
      if (!contains(walker_.pace(), next)) continue;
      const double next_value = field_.value(next);
      if (next_value < value && field_.gave(cell, way, value, next_value)) return next;
    }
    return std::nullopt;
  }

  /// Where steps are free there is no way down, so this searches outward for the nearest cell with
  /// one.
  void cross_level(std::vector<Cell>& cells) const {
    const GridView<const double> grid = walker_.pace();
    const Cell start = cells.back();
    const double value = field_.value(start);
    std::vector<Cell> reached{start};
    std::unordered_map<std::size_t, Cell> came_from{{grid.index_of(start), start}};
    for (std::size_t i = 0; i < reached.size(); ++i) {
      const Cell cell = reached[i];
      if (field_.is_seed(cell) || step_down(cell)) {
        const std::size_t before = cells.size();
        for (Cell back = cell; back != start; back = came_from.at(grid.index_of(back)))
          cells.push_back(back);
        std::reverse(cells.begin() + static_cast<std::ptrdiff_t>(before), cells.end());
        return;
      }
      for (const Direction way : walker_.ways()) {
        const Cell next = way.from(cell);
        if (contains(grid, next) && field_.value(next) == value &&
            field_.gave(cell, way, value, value) &&
            came_from.emplace(grid.index_of(next), cell).second)
          reached.push_back(next);
      }
    }
    throw InputError("the field was not worked out on this ground from these places");
  }

  const Walker& walker_;
  Field field_;
};

/// A field of the engine's, for `Descent`.
template <class SeedValue>
struct SettledField {
  const Walker& walker;
  GridView<const double> values;
  Heading grew = Heading::outward;
  SeedValue seed_value;

  [[nodiscard]] double value(Cell cell) const { return values[cell]; }
  [[nodiscard]] bool is_seed(Cell cell) const { return seed_value(cell) == values[cell]; }
  [[nodiscard]] bool gave(Cell cell, Direction way, double value, double next_value) const {
    return next_value + walker.step_or_stride(cell, way, opposite(grew)) == value;
  }
};

}  // namespace mulbul::detail
