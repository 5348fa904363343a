#include "src/routes/window_steps.hpp"

namespace mulbul::detail {
namespace {

constexpr std::size_t kCells = kWindowSide * kWindowSide;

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
  const bool is_level = scene.ground.heights.size() == 0;
  auto& backward = is_level ? steps_.forward : steps_.backward;
  for (std::size_t i = 0; i < 4; ++i) {
    const Direction way = kDirections[4 + i];
    if (!way.among(walker.neighbours())) continue;
    add(way, steps_.forward[i].row(0) - way.offset(kWindowSide), nullptr);
    add(-way, backward[i].row(0), nullptr);
    planes_.push_back(steps_.forward[i].row(0));
    if (!is_level) planes_.push_back(backward[i].row(0));
  }
  for (const Direction way : walker.ways()) {
    if (way.span() > 1) strides_.push_back({.way = way});
  }
  for (Stride& stride : strides_) {
    add(stride.way, stride.seconds.row(0), hazard_.size() > 0 ? stride.deadlines.row(0) : nullptr);
    planes_.push_back(stride.seconds.row(0));
  }
  is_slow_ = !is_level || !strides_.empty();
}

void WindowSteps::remember(std::size_t bytes) {
  if (is_slow_) room_ = bytes / (planes_.size() * kCells * sizeof(double));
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
  if (room_ == 0 || heading != Heading::outward) return work_out(extent, heading);
  const std::size_t origin = walker_.pace().index_of(extent.origin);
  if (const auto found = places_.find(origin); found != places_.end()) {
    for (std::size_t i = 0; i < planes_.size(); ++i)
      std::copy_n(&kept_[found->second].seconds[i * kCells], kCells, planes_[i]);
    return;
  }
  work_out(extent, heading);
  const std::size_t place = worked_out_++ % room_;  // the oldest, once it is full
  if (place < kept_.size()) {
    places_.erase(std::exchange(kept_[place].origin, origin));
  } else {
    kept_.push_back({origin, std::vector<double>(planes_.size() * kCells)});
  }
  places_[origin] = place;
  for (std::size_t i = 0; i < planes_.size(); ++i)
    std::copy_n(planes_[i], kCells, &kept_[place].seconds[i * kCells]);
}

void WindowSteps::work_out(const sweep::Extent& extent, Heading heading) {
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
