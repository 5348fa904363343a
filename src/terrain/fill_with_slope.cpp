#include <fmt/format.h>

#include "mulbul/error.hpp"
#include "mulbul/fill.hpp"
#include "src/terrain/fill_rule.hpp"
#include "src/terrain/height_types.hpp"

namespace mulbul {
namespace {

using detail::Direction;

template <class T>
class SlopeRule : public detail::FillRule<T, double> {
 public:
  using Base = detail::FillRule<T, double>;
  using Workspace = sweep::SteppedWorkspace;

  SlopeRule(const Base& base, double slope, const CellSizes& sizes)
      : Base(base), slope_(slope), sizes_(&sizes) {}

  [[nodiscard]] double offer(Cell from, std::size_t index, double level, Direction way) const {
    return Base::offer(from, index, level + slope_ * way.length(*sizes_, from.row), way);
  }

  void load(const sweep::Extent& patch, Workspace& workspace) const {
    Base::load(patch, workspace);
    for (std::size_t i = 0; i < 4; ++i) {
      for (std::size_t row = 0; row < patch.rows; ++row) {
        const double length = detail::kDirections[4 + i].length(*sizes_, patch.origin.row + row);
        std::fill_n(patch.row(workspace.steps.forward[i], row), patch.columns, slope_ * length);
      }
    }
  }

 private:
  double slope_;
  const CellSizes* sizes_;
};

/// A step that rounds away would leave a flat, which is what the slope is there to prevent.
void check_steps_count(const Grid<double>& levels, const BitGrid& nodata, double slope,
                       const CellSizes& sizes) {
  double shortest = std::numeric_limits<double>::infinity();
  double largest = 0;
  for (std::size_t row = 0; row < levels.rows(); ++row) {
    shortest = std::min({shortest, sizes.width(row), sizes.down(row)});
    for (std::size_t column = 0; column < levels.columns(); ++column) {
      const double size = std::abs(levels[Cell{row, column}]);
      if (size > largest && (nodata.empty() || !nodata[{row, column}])) largest = size;
    }
  }
  if (!std::isfinite(largest)) throw InputError("with that slope, some heights are infinite");
  const double spacing = std::nextafter(largest, sweep::kUnreached<double>) - largest;
  if (slope * shortest > spacing / 2) return;
  throw InputError(
      fmt::format("the slope is too small to change a height of {} over {:.3g} m, even "
                  "in float64; make it at least {:.2g} times as steep",
                  largest, shortest, spacing / shortest / slope));
}

}  // namespace

template <Height T>
Grid<double> fill_with_slope(GridView<const T> heights, double slope, const CellSizes& sizes,
                             const FillOptions& options) {
  if (!(slope > 0) || !std::isfinite(slope)) {
    throw InputError(fmt::format("the slope must be a number above 0, not {}", slope));
  }
  detail::check_fit(sizes, heights.rows());
  Grid<double> levels = detail::fill_by<double>(
      heights, options, [&](const auto& rule) { return SlopeRule<T>(rule, slope, sizes); });
  check_steps_count(levels, options.nodata, slope, sizes);
  return levels;
}

#define MULBUL_INSTANTIATE(T)                                                        \
  template Grid<double> fill_with_slope(GridView<const T>, double, const CellSizes&, \
                                        const FillOptions&);
MULBUL_EACH_HEIGHT(MULBUL_INSTANTIATE)
#undef MULBUL_INSTANTIATE

}  // namespace mulbul
