#include "src/evacuation/window_steps.hpp"

namespace mulbul::detail {
namespace {

/// Calls `visit(first, ends)` for each row of strides that stay in the window: with the cell that
/// the first leaves, and the part of `plane` where they end.
template <class Visit>
void for_each_row_of(Direction way, const sweep::Extent& extent, sweep::Plane<double>& plane,
                     const Visit& visit) {
  const auto across = static_cast<std::size_t>(std::abs(way.right));
  if (across >= extent.columns) return;
  for (Cell from{0, way.right < 0 ? across : 0}; from.row < extent.rows; ++from.row) {
    const Cell to = way.from(from);
    if (to.row >= extent.rows) continue;
    visit(Cell{extent.origin.row + from.row, extent.origin.column + from.column},
          std::span(plane.row(to.row) + to.column, extent.columns - across));
  }
}

}  // namespace

WindowSteps::WindowSteps(const Scene& scene, const Walker& walker)
    : walker_(walker), hazard_(scene.hazard) {
  const auto& backward = scene.ground.heights.size() == 0 ? steps_.forward : steps_.backward;
  for (std::size_t i = 0; i < 4; ++i) {
    const Direction way = kDirections[4 + i];
    if (!way.among(walker.neighbours())) continue;
    add(way, steps_.forward[i].row(0) - way.offset(kWindowSide), nullptr);
    add(-way, backward[i].row(0), nullptr);
  }
  for (const Direction way : walker.ways()) {
    if (way.span() > 1) strides_.push_back({.way = way});
  }
  for (const Stride& stride : strides_)
    add(stride.way, stride.seconds.row(0), hazard_.size() > 0 ? stride.deadlines.row(0) : nullptr);
}

void WindowSteps::add(Direction way, const double* seconds, const double* deadlines) {
  if (way.down == 0) {
    (way.right > 0 ? rightward_ : leftward_) = seconds;
    return;
  }
  auto fan = std::ranges::find(fans_, way.down, &Fan::down);
  if (fan == fans_.end()) fan = fans_.insert(fan, {way.down, {}});
  fan->ways.push_back({way.right, seconds, deadlines});
}

void WindowSteps::load(const sweep::Extent& extent, Heading heading) {
  walker_.load_steps(extent, heading, pace_, steps_);
  // A step off one side would come back in at the other.
  for (std::size_t i = 0; i < 4; ++i) {
    const int right = kDirections[4 + i].right;
    if (right == 0) continue;
    const std::size_t column = right > 0 ? kWindowSide - 1 : 0;
    for (std::size_t row = 0; row < kWindowSide; ++row) {
      steps_.forward[i].row(row)[column] = kNever;
      if (!steps_.symmetric) steps_.backward[i].row(row)[column] = kNever;
    }
  }
  for (Stride& stride : strides_) {
    stride.seconds.fill(kNever);
    for_each_row_of(stride.way, extent, stride.seconds, [&](Cell first, std::span<double> ends) {
      walker_.strides().time(first, stride.way, heading, ends);
    });
  }
}

void WindowSteps::load_deadlines(const sweep::Extent& extent) {
  if (hazard_.size() == 0) return;
  for (Stride& stride : strides_) {
    for_each_row_of(stride.way, extent, stride.deadlines, [&](Cell first, std::span<double> ends) {
      walker_.strides().first_hazard(first, stride.way, hazard_, ends);
    });
  }
}

}  // namespace mulbul::detail
