#include <algorithm>
#include <vector>

#include "mulbul/fill.hpp"
#include "mulbul/rain.hpp"
#include "src/water/exact_water.hpp"

namespace mulbul {

std::int64_t rain(GridView<const std::int64_t> heights, const Execution& execution) {
  // Filling only compares heights, so their ranks do as well, and fit the engine's doubles exactly.
  std::vector<std::int64_t> sorted(heights.begin(), heights.end());
  std::ranges::sort(sorted);
  sorted.erase(std::unique(sorted.begin(), sorted.end()), sorted.end());
  Grid<double> ranks(heights.rows(), heights.columns());
  std::transform(heights.begin(), heights.end(), ranks.begin(), [&](std::int64_t height) {
    return static_cast<double>(std::ranges::lower_bound(sorted, height) - sorted.begin());
  });

  const Grid<double> levels = fill(ranks, {.neighbours = Neighbours::four, .execution = execution});
  detail::Water water = 0;
  for (std::size_t cell = 0; cell < heights.size(); ++cell) {
    water += detail::depth(sorted[static_cast<std::size_t>(levels[cell])], heights[cell]);
  }
  return detail::total(water);
}

}  // namespace mulbul
