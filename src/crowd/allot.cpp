// A flow of least cost, by successive shortest paths. The parties come in one at a time. A path
// runs from shelter to shelter, each step moving on the party there who loses least by it, so it is
// sought among the shelters alone.
#include "src/crowd/allot.hpp"

#include <algorithm>
#include <cmath>
#include <queue>

#include "src/grid/workers.hpp"

namespace mulbul::detail {
namespace {

class Allotter {
 public:
  Allotter(std::vector<double> capacities, GridView<const double> seconds)
      : seconds_(seconds),
        count_(capacities.size() + 1),
        room_(std::move(capacities)),
        prices_(count_),
        held_(seconds.rows(), count_, 0),
        moves_(count_ * count_) {
    // Staying out is a last shelter, dearer than any chain of moves.
    room_.push_back(INFINITY);
    for (const double time : seconds)
      longest_ = std::isinf(time) ? longest_ : std::max(longest_, time);
  }

  void add(std::size_t party, double heads) {
    while (heads > 0) {
      const std::size_t last = find_path(party);
      double moved = std::min(heads, room_[last]);
      for (std::size_t at = last; steps_[at].from != at; at = steps_[at].from)
        moved = std::min(moved, held_[Cell{steps_[at].party, steps_[at].from}]);
      room_[last] -= moved;
      heads -= moved;
      for (std::size_t at = last;; at = steps_[at].from) {
        hold(steps_[at].party, at, moved);
        if (steps_[at].from == at) break;
        held_[Cell{steps_[at].party, steps_[at].from}] -= moved;
      }
    }
  }

  [[nodiscard]] std::span<const double> held(std::size_t party) const { return held_.row(party); }

  /// For one with no heads: the nearest that has room.
  [[nodiscard]] std::size_t nearest_with_room(std::size_t party) const {
    std::size_t best = count_ - 1;
    for (std::size_t shelter = 0; shelter < count_; ++shelter) {
      if (room_[shelter] > 0 && cost(party, shelter) < cost(party, best)) best = shelter;
    }
    return best;
  }

 private:
  using Move = std::pair<double, std::size_t>;  // what it costs, and the party
  struct Step {
    double cost;
    std::size_t from;  // itself, for the party that is new
    std::size_t party;
    bool is_settled;
  };

  [[nodiscard]] double cost(std::size_t party, std::size_t shelter) const {
    return shelter + 1 < count_ ? seconds_[Cell{party, shelter}]
                                : longest_ * static_cast<double>(count_);
  }

  void hold(std::size_t party, std::size_t shelter, double heads) {
    double& held = held_[Cell{party, shelter}];
    // No path goes on from a shelter that is never full.
    for (std::size_t other = 0; held == 0 && std::isfinite(room_[shelter]) && other < count_;
         ++other) {
      if (other != shelter && std::isfinite(cost(party, other)))
        moves_[shelter * count_ + other].emplace(cost(party, other) - cost(party, shelter), party);
    }
    held += heads;
  }

  /// Dijkstra's search, to a shelter with room. The prices of the full ones keep each step from
  /// being negative.
  std::size_t find_path(std::size_t party) {
    steps_.clear();
    for (std::size_t shelter = 0; shelter < count_; ++shelter)
      steps_.push_back({cost(party, shelter) + prices_[shelter], shelter, party, false});
    for (;;) {
      const auto nearest = std::ranges::min_element(
          steps_, {}, [](const Step& step) { return step.is_settled ? INFINITY : step.cost; });
      const auto at = static_cast<std::size_t>(nearest - steps_.begin());
      if (room_[at] > 0) {
        for (std::size_t full = 0; full < count_; ++full)
          prices_[full] += steps_[full].is_settled ? nearest->cost - steps_[full].cost : 0;
        return at;
      }
      nearest->is_settled = true;
      for (std::size_t other = 0; other < count_; ++other) {
        auto& moves = moves_[at * count_ + other];
        while (!moves.empty() && held_[Cell{moves.top().second, at}] == 0) moves.pop();
        if (moves.empty() || steps_[other].is_settled) continue;
        const double onward = nearest->cost + moves.top().first + prices_[other] - prices_[at];
        if (onward < steps_[other].cost) steps_[other] = {onward, at, moves.top().second, false};
      }
    }
  }

  GridView<const double> seconds_;
  std::size_t count_;
  double longest_ = 1;
  std::vector<double> room_, prices_;
  Grid<double> held_;
  std::vector<std::priority_queue<Move, std::vector<Move>, std::greater<>>> moves_;
  std::vector<Step> steps_;
};

}  // namespace

std::vector<Allotment> allot(std::span<const double> heads, std::vector<double> capacities,
                             GridView<const double> seconds, const Execution& execution) {
  constexpr std::size_t kBetweenReports = 1024;
  Allotter shelters(std::move(capacities), seconds);
  for (std::size_t party = 0; party < heads.size(); ++party) {
    if (party % kBetweenReports == 0)
      report(execution, static_cast<double>(party) / static_cast<double>(heads.size()));
    shelters.add(party, heads[party]);
  }
  std::vector<Allotment> allotments;
  for (std::size_t party = 0; party < heads.size(); ++party) {
    if (heads[party] == 0) allotments.push_back({party, shelters.nearest_with_room(party), 0});
    for (std::size_t shelter = 0; const double held : shelters.held(party)) {
      // Less is what rounding left over, and must not make a place too late.
      if (held > 1e-9 * heads[party]) allotments.push_back({party, shelter, held});
      ++shelter;
    }
  }
  return allotments;
}

}  // namespace mulbul::detail
