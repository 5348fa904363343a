#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>

#include "mulbul/bit_grid.hpp"
#include "mulbul/cell_sizes.hpp"
#include "mulbul/execution.hpp"
#include "mulbul/grid.hpp"

namespace mulbul {

template <class T>
concept Height = std::same_as<T, std::int8_t> || std::same_as<T, std::uint8_t> ||
    std::same_as<T, std::int16_t> || std::same_as<T, std::uint16_t> ||
    std::same_as<T, std::int32_t> || std::same_as<T, std::uint32_t> || std::same_as<T, float> ||
    std::same_as<T, double>;

template <class Level, class T>
concept LevelOf = std::same_as<Level, T> || std::same_as<Level, double>;

/// What nodata enclosed by terrain does. Nodata that reaches the edge always drains.
enum class Holes { drain, hold };

/// Where water leaves a terrain: by its edge cells, by the neighbours of nodata that drains, and by
/// `outlets`. Those cells keep their height.
struct FillOptions {
  Neighbours neighbours = Neighbours::eight;
  Holes holes = Holes::drain;
  BitGrid nodata{};   ///< Empty, or of the terrain's size. NaN is nodata whatever this says.
  BitGrid outlets{};  ///< Empty, or of the terrain's size.
  Execution execution{};
};

/// Raises every hollow to the level at which it spills: for each cell, the minimum over paths to an
/// outlet of the highest ground on the path.
///
/// Cells not raised keep their bits, and so do nodata and terrain with no way to an outlet. A
/// raised cell gets a copy of another's height. Time is at worst n log n in the cells; memory
/// beyond the result is under one byte a cell. Throws `InputError` if the options do not fit the
/// terrain.
template <Height T>
[[nodiscard]] Grid<T> fill(GridView<const T> heights, const FillOptions& options = {});

/// The same for a `Grid`, or a view that may write. The functions below take their `view()`.
template <class Heights>
[[nodiscard]] auto fill(const Heights& heights, const FillOptions& options = {})
    -> Grid<std::remove_cvref_t<decltype(*heights.view().data())>> {
  return fill(heights.view(), options);
}

/// As `fill`, but leaves at least `slope` (height units a metre) from each cell down to a neighbour
/// on its way out. Throws `InputError` if the slope is too small to change a height.
template <Height T>
[[nodiscard]] Grid<double> fill_with_slope(GridView<const T> heights, double slope,
                                           const CellSizes& sizes = {},
                                           const FillOptions& options = {});

/// The cells that `fill` leaves alone for having no way to an outlet: islands in held holes.
template <Height T>
[[nodiscard]] std::size_t count_stranded(GridView<const T> heights, const FillOptions& options);

/// The water between a terrain and its filled levels. Depths are in the unit of the heights.
struct FillSummary {
  std::size_t cells = 0;  ///< Those that are not nodata.
  std::size_t cells_raised = 0;
  std::size_t ponds = 0;  ///< Connected sets of raised cells.
  double volume = 0;      ///< Depth times square metres.
  double deepest = 0;
};

template <Height T, LevelOf<T> Level>
[[nodiscard]] FillSummary summarise_fill(GridView<const T> heights, GridView<const Level> levels,
                                         const CellSizes& sizes = {},
                                         const FillOptions& options = {});

}  // namespace mulbul
