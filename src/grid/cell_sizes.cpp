#include "mulbul/cell_sizes.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numbers>

#include "mulbul/error.hpp"
#include "src/grid/directions.hpp"

namespace mulbul {
namespace {

double radians(double degrees) { return degrees * std::numbers::pi / 180; }

/// The length of one radian along the parallel, and along the meridian.
struct Radii {
  double parallel, meridian;
};

Radii radii_at(double latitude, Ellipsoid ellipsoid) {
  const double e2 = ellipsoid.flattening * (2 - ellipsoid.flattening);
  const double w2 = 1 - e2 * std::sin(latitude) * std::sin(latitude);
  const double normal = ellipsoid.semi_major / std::sqrt(w2);
  return {normal * std::cos(latitude), normal * (1 - e2) / w2};
}

void check_size(double width, double height) {
  if (width > 0 && height > 0 && std::isfinite(width * height) && width * height > 0) return;
  throw InputError(fmt::format("a cell must have a positive size, not {} by {}", width, height));
}

}  // namespace

void detail::check_fit(const CellSizes& sizes, std::size_t rows) {
  if (!sizes.fits(rows)) throw InputError(fmt::format("the cell sizes are not for {} rows", rows));
}

CellSizes::CellSizes(double width, double height)
    : rows_{{width, height, width * height, height, std::hypot(width, height)}} {
  check_size(width, height);
}

CellSizes CellSizes::between_parallels(std::span<const double> edges, double step,
                                       Ellipsoid ellipsoid) {
  if (edges.size() < 2) throw InputError("a row needs two latitudes to bound it");
  CellSizes sizes;
  sizes.by_row_ = true;
  sizes.rows_.clear();
  const double longitude = radians(std::abs(step));
  for (std::size_t row = 0; row + 1 < edges.size(); ++row) {
    // A global grid may centre its first row on the pole.
    const double first = radians(std::clamp(edges[row], -90.0, 90.0));
    const double second = radians(std::clamp(edges[row + 1], -90.0, 90.0));
    if (first == second) {
      throw InputError(fmt::format("a row lies at latitude {}, which is not on Earth", edges[row]));
    }
    const double middle = (first + second) / 2;
    const double span = std::abs(second - first);
    // Two-point Gauss quadrature. The closed form loses its digits on small cells.
    const Radii a = radii_at(middle - span / 2 * std::numbers::inv_sqrt3, ellipsoid);
    const Radii b = radii_at(middle + span / 2 * std::numbers::inv_sqrt3, ellipsoid);
    const double area = longitude * span * (a.parallel * a.meridian + b.parallel * b.meridian) / 2;
    const double width = longitude * radii_at(middle, ellipsoid).parallel;
    const double height = span * (a.meridian + b.meridian) / 2;
    check_size(width, height);
    sizes.rows_.push_back({width, height, area, 0, 0});
  }
  for (std::size_t row = 0; row < sizes.rows_.size(); ++row) {
    Row& here = sizes.rows_[row];
    const Row& below = sizes.rows_[std::min(row + 1, sizes.rows_.size() - 1)];
    here.down = (here.height + below.height) / 2;
    here.diagonal = std::hypot((here.width + below.width) / 2, here.down);
  }
  return sizes;
}

}  // namespace mulbul
