#include "mulbul/frame.hpp"

#include <fmt/format.h>

#include "src/places/clip.hpp"

namespace mulbul {

Point Frame::to_map(Point on_grid) const {
  if (!transform) return on_grid;
  const std::array<double, 6>& t = *transform;
  return {t[0] + t[1] * on_grid.x + t[2] * on_grid.y, t[3] + t[4] * on_grid.x + t[5] * on_grid.y};
}

Point Frame::to_grid(Point on_map) const {
  if (!transform) return on_map;
  const std::array<double, 6>& t = *transform;
  const double x = on_map.x - t[0];
  const double y = on_map.y - t[3];
  const double determinant = t[1] * t[5] - t[2] * t[4];
  return {(x * t[5] - y * t[2]) / determinant, (y * t[1] - x * t[4]) / determinant};
}

std::optional<Cell> Frame::cell_at(Point on_grid) const {
  // A map's far edge belongs to it; but where X,Y counts cells, it is one past the last.
  const double slack = transform ? 1e-9 : 0;
  const auto inside = [&](double at, std::size_t size) {
    return at >= -slack && at < static_cast<double>(size) + slack;
  };
  if (!inside(on_grid.x, columns) || !inside(on_grid.y, rows)) return std::nullopt;
  return Cell{std::min(static_cast<std::size_t>(on_grid.y), rows - 1),
              std::min(static_cast<std::size_t>(on_grid.x), columns - 1)};
}

Cell Frame::nearest_cell(Point on_map) const {
  const Point at = to_grid(on_map);
  return {detail::clamped(at.y, rows - 1), detail::clamped(at.x, columns - 1)};
}

Frame Frame::part(const Window& window) const {
  Frame own{window.rows, window.columns, transform, crs, period};
  const Point corner =
      to_map({static_cast<double>(window.first.column), static_cast<double>(window.first.row)});
  own.transform.value()[0] = corner.x;
  own.transform.value()[3] = corner.y;
  return own;
}

std::string Frame::describe_extent() const {
  if (!transform) return fmt::format("columns 0 to {} and rows 0 to {}", columns - 1, rows - 1);
  const auto [least, most] = detail::extent_of(*this);
  return fmt::format("x {:.9g} to {:.9g} and y {:.9g} to {:.9g}", least.x, most.x, least.y, most.y);
}

}  // namespace mulbul
