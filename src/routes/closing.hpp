// Bounds on a search that know of the hazard. Suppose that the exits close at some time, and take a
// cell's latest departure then. One who is there before it can be out by that time. One who is
// there some seconds after it is out at least that many seconds late.
#pragma once

#include <memory>

#include "src/routes/tile_solver.hpp"

namespace mulbul::detail {

struct Person {
  std::size_t number = 0;
  Cell start;
  double delay = 0;
};

struct Closing {
  double time = 0;
  /// Negated. They are over ground that holds the fastest safe routes of some people, and so bound
  /// only those.
  Seams<double> departures;
};

/// When someone gets out: no sooner than one closing, and before another. Either may be null.
struct Bracket {
  std::shared_ptr<const Closing> missed{};
  std::shared_ptr<const Closing> made{};
};

/// Whether one who is on a seam at `time` may be in time for a closing that has that `departure`.
inline bool may_make(double departure, double time) {
  return time - kTie * std::abs(time) < -departure;
}

struct Cut {
  std::shared_ptr<const Closing> closing;
  std::vector<double> latest;  ///< Each person's departure.
  std::size_t visits = 0;      ///< To tiles, in working it out.
};

/// Closes the exits at `time`, for people who are all in time for `made`, unless it is null.
/// `pulse` is called often, and may throw.
Cut close_exits(const TiledScene& tiled, double time, std::span<const Person> people,
                const Closing* made, const std::function<void()>& pulse);

}  // namespace mulbul::detail
