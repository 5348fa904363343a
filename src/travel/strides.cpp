#include "src/travel/strides.hpp"

#include "src/travel/walker.hpp"

namespace mulbul::detail {
namespace {

constexpr Cell kOrigin{0, kLongestStep};

/// Fitting takes milliseconds, and a study asks again for each speed and each closure.
const Stencil& stencil_for(double width, double height) {
  thread_local std::pair<double, double> size;
  thread_local Stencil stencil;
  if (size != std::pair(width, height)) {
    stencil = fit_stencil(width, height);
    size = {width, height};
  }
  return stencil;
}

}  // namespace

Strides::Strides(const Ground& ground) : ground_(ground) {
  if (ground.neighbours != Neighbours::twenty_four) return;
  check_fit(ground.sizes, ground.rows());
  const std::size_t middle = ground.rows() / 2;
  stencil_ = stencil_for(ground.sizes.width(middle), ground.sizes.height(middle));
  places_ = {kLongestStep + 1, 2 * kLongestStep + 1};
  for (std::size_t k = 0; k < stencil_.size(); ++k) {
    if (stencil_[k].way.down > 0)
      places_[stencil_[k].way.from(kOrigin)] = static_cast<std::uint8_t>(k);
  }
}

const Step& Strides::downward(Cell& first, Direction way) const {
  if (way.down < 0) first = way.from(first);
  return stencil_[places_[(way.down < 0 ? -way : way).from(kOrigin)]];
}

void Strides::time(Cell first, Direction way, Heading heading, std::span<double> seconds) const {
  const Step& step = downward(first, way);
  const GridView<const double> pace = ground_.pace();
  const double metres = step.way.length(ground_.sizes, first.row);
  const double level = metres / ground_.speed;
  std::ranges::fill(seconds, 0);
  for (const auto& [cell, share] : step.crossed) {
    const double* const paces = &pace[cell.from(first)];
    const double part = share * level;
    for (std::size_t i = 0; i < seconds.size(); ++i) seconds[i] += part * paces[i];
  }
  for (const Direction cell : step.touched) {
    const double* const paces = &pace[cell.from(first)];
    for (std::size_t i = 0; i < seconds.size(); ++i) seconds[i] += paces[i] == kNever ? kNever : 0;
  }
  if (ground_.heights.size() == 0) return;
  for (std::size_t i = 0; i < seconds.size(); ++i) {
    if (seconds[i] == kNever) continue;
    seconds[i] *= slowing({first.row, first.column + i}, step.way, metres,
                          way.down < 0 ? opposite(heading) : heading);
  }
}

/// The height is taken at each row or column on the way, or a stride would leap a ditch for free.
double Strides::slowing(Cell from, Direction way, double metres, Heading heading) const {
  const int parts = way.span();
  const Direction aside =
      way.down == parts ? Direction{0, way.right < 0 ? -1 : 1} : Direction{1, 0};
  const int across = std::min(way.down, std::abs(way.right));
  double sum = 0;
  double last = ground_.heights[from];
  for (int part = 1; part <= parts; ++part) {
    const Cell near = Direction{way.down * part / parts, way.right * part / parts}.from(from);
    const double share = static_cast<double>(across * part % parts) / parts;
    double height = ground_.heights[near];
    if (share > 0) height += share * (ground_.heights[aside.from(near)] - height);
    const double rise = height - std::exchange(last, height);
    sum += std::isnan(rise)
               ? 1
               : slowing_of((heading == Heading::outward ? rise : -rise) / (metres / parts));
  }
  return sum / parts;
}

void Strides::first_hazard(Cell first, Direction way, GridView<const double> hazard,
                           std::span<double> times) const {
  const Step& step = downward(first, way);
  std::ranges::fill(times, kNever);
  const auto meet = [&](Direction cell) {
    const double* const arrivals = &hazard[cell.from(first)];
    for (std::size_t i = 0; i < times.size(); ++i)
      times[i] = std::min(times[i], arrivals[i]);  // which passes over NaN
  };
  for (const Step::Crossing& crossing : step.crossed) meet(crossing.cell);
  std::ranges::for_each(step.touched, meet);
}

}  // namespace mulbul::detail
