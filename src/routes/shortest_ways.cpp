#include "src/routes/shortest_ways.hpp"

#include "src/travel/descent.hpp"

namespace mulbul::detail {

std::optional<Route> ShortestWays::if_safe(Cell start, double delay) {
  follow(start);
  Route route;
  for (auto leg = way_.rbegin() + 1; leg != way_.rend(); ++leg) {
    route.seconds += leg->seconds;
    if (delay + route.seconds >= leg->deadline) return std::nullopt;
  }
  route.seconds += exit_time(scene_, walker_, way_.front().cell);
  route.cells.reserve(way_.size());
  std::transform(way_.rbegin(), way_.rend(), std::back_inserter(route.cells),
                 [](const Leg& leg) { return leg.cell; });
  return route;
}

void ShortestWays::follow(Cell start) {
  const auto seed_value = [&](Cell cell) { return exit_time(scene_, walker_, cell); };
  const Descent descent(walker_, SettledField<decltype(seed_value)>{walker_, walk_time_,
                                                                    Heading::homeward, seed_value});
  // Both ways fall, so they can meet only at the same time. They join where the old one came down
  // to it, as a way across level ground depends on where it began.
  const auto joins = [&](const Leg& leg) {
    while (!way_.empty() && way_.back().walk_time > leg.walk_time) way_.pop_back();
    return !way_.empty() && way_.back().cell == leg.cell;
  };
  cells_.assign(1, start);
  fresh_.assign(1, {start, walk_time_[start]});
  while (!joins(fresh_.back())) {
    if (!descent.extend(cells_)) {
      way_.clear();
      break;
    }
    for (std::size_t i = fresh_.size(); i < cells_.size(); ++i)
      fresh_.push_back(leg_between(cells_[i - 1], cells_[i]));
  }
  if (!way_.empty()) way_.pop_back();
  way_.insert(way_.end(), fresh_.rbegin(), fresh_.rend());
}

ShortestWays::Leg ShortestWays::leg_between(Cell from, Cell to) const {
  const Direction way = way_between(from, to);
  const bool has_hazard = scene_.hazard.size() > 0;
  // Each row is another cache line, and a way mostly keeps its direction.
  constexpr int kAhead = 8;
  if (const Cell ahead = Direction{kAhead * way.down, kAhead * way.right}.from(to);
      contains(walk_time_, ahead)) {
    __builtin_prefetch(&walk_time_[ahead]);
    __builtin_prefetch(&walker_.pace()[ahead]);
    if (has_hazard) __builtin_prefetch(&scene_.hazard[ahead]);
  }
  return {to, walk_time_[to], walker_.step_or_stride(from, way, Heading::outward),
          has_hazard ? walker_.deadline(from, way, scene_.hazard) : kNever};
}

}  // namespace mulbul::detail
