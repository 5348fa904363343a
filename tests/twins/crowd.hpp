#pragma once

#include <algorithm>
#include <map>
#include <set>

#include "src/crowd/ways.hpp"

namespace mulbul::twin {

/// When each is out, or NaN if the hazard gets them: one leg of the earliest traveller at a time.
inline std::vector<double> times_out(const std::vector<std::vector<detail::Leg>>& routes,
                                     std::vector<double> clocks,
                                     const std::vector<detail::Gate>& gates) {
  std::vector<std::size_t> done(routes.size());
  std::vector<double> free_at(gates.size());
  for (;;) {
    std::size_t who = routes.size();
    for (std::size_t i = 0; i < routes.size(); ++i) {
      if (done[i] == routes[i].size() || std::isnan(clocks[i])) continue;
      if (who == routes.size() || clocks[i] < clocks[who]) who = i;
    }
    if (who == routes.size()) return clocks;
    const detail::Leg& leg = routes[who][done[who]++];
    double& clock = clocks[who];
    clock = std::max(clock, free_at[leg.gate]);
    if (clock < leg.wait_until) free_at[leg.gate] = clock + gates[leg.gate].headway;
    clock =
        clock < leg.wait_until && clock + leg.seconds < leg.deadline ? clock + leg.seconds : NAN;
  }
}

/// The people left out and then the travel, at their least over every way to share people out.
inline std::pair<int, double> best_shelters(GridView<const double> seconds,
                                            const std::vector<double>& capacities) {
  std::map<std::vector<double>, std::pair<int, double>> best{{capacities, {0, 0}}};
  for (std::size_t person = 0; person < seconds.rows(); ++person) {
    decltype(best) next;
    const auto offer = [&](const std::vector<double>& room, std::pair<int, double> cost) {
      auto& known = next.emplace(room, cost).first->second;
      known = std::min(known, cost);
    };
    for (const auto& [room, cost] : best) {
      offer(room, {cost.first + 1, cost.second});
      for (std::size_t shelter = 0; shelter < room.size(); ++shelter) {
        std::vector<double> less = room;
        const double travel = seconds[Cell{person, shelter}];
        if (--less[shelter] >= 0 && std::isfinite(travel))
          offer(less, {cost.first, cost.second + travel});
      }
    }
    best = std::move(next);
  }
  return std::ranges::min_element(best, {}, [](const auto& entry) { return entry.second; })->second;
}

/// The width of a cell's gate on square cells of 1 m, by looking both ways along each direction.
inline double gate_width(const Ground& ground, const BitGrid& exits, Cell cell) {
  const auto is_open = [&](std::size_t row, std::size_t column) {
    return row < ground.rows() && column < ground.columns() && ground.is_open({row, column});
  };
  double least = INFINITY;
  for (const auto& [down, right] : {std::pair(0, 1), {1, 0}, {1, 1}, {1, -1}}) {
    double cells = 1;
    for (const int sign : {1, -1}) {
      for (Cell at = cell;;) {
        const Cell next{at.row + sign * down, at.column + sign * right};
        if (!is_open(next.row, next.column) ||
            !(is_open(at.row, next.column) || is_open(next.row, at.column)))
          break;
        cells += exits[next] ? INFINITY : 1;
        at = next;
      }
    }
    least = std::min(least, cells * std::hypot(down, right));
  }
  return least;
}

}  // namespace mulbul::twin
