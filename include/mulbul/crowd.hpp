// People as they differ and as they crowd, on a grid or on a network.
#pragma once

#include <cstddef>
#include <limits>
#include <string>
#include <vector>

#include "mulbul/findings.hpp"
#include "mulbul/outcomes.hpp"
#include "mulbul/storm.hpp"
#include "mulbul/table.hpp"

namespace mulbul {

/// `departures`, `scatter` and `queues` take a head count person by person, or car by car. No study
/// takes more of those than this.
inline constexpr std::size_t kMostTravellers = 50'000'000;

struct CrowdOptions {
  /// Each of these two is empty, or has an item for each place of people, which stands in for the
  /// common one unless it is NaN. Each different speed costs a solution of the whole map.
  std::vector<double> speeds{};
  std::vector<double> delays{};

  /// Empty, or the share that has left by each time after their delay, rising to 1. A place's
  /// people take evenly spaced quantiles. Those are staggered from place to place, so that a town
  /// of small households follows the curve to its end.
  Series departures{};

  /// An area's people start evenly over its open ground or its roads, and not in its middle.
  bool scatter = false;

  /// Empty, or the heads that each place of exit takes; NaN is any number. The most people get out
  /// that can, with the least travel in all. Each exit that has one costs two solutions.
  std::vector<double> capacities{};

  /// The SFPE Handbook's hydraulic model. A gate W metres wide admits 1.3 max(W - 0.3, W / 2)
  /// people a second, first come first served. Queues take no space, and nobody changes route.
  bool queues = false;

  /// How many new exits to site, one after another, each where it saves the most people. Ties go to
  /// the first place. It leaves queues and capacities out.
  std::size_t add_exits = 0;
};

/// Each table's `point` is a cell. On a network it is one of `Network::frame`, and `x` and `y`
/// follow it.
struct Crowd {
  /// Whether everyone has one speed and one delay, and nobody is held up or turned away. The fields
  /// of the map then tell each person's outcome.
  bool is_uniform = true;

  double isolated = 0;     ///< Heads that are too late, but whose own place is never reached.
  double turned_away = 0;  ///< Heads that are too late because the exits are full.
  /// When the last of those who get out is out; NaN if nobody does.
  double clearance = std::numeric_limits<double>::quiet_NaN();
  Series heads_out{};  ///< At 201 times, up to the clearance.

  /// Those of a place who start together and fare alike: `point`, `people`, `latest_departure` and
  /// `outcome`, as its number. Those who could not be placed are left out.
  Table groups{};
  /// The gates at which anyone waits, worst first: `name` (a road's), `point`, `width`, `people`
  /// (who pass it or wait there), `waited` (by all of them together) and `longest_wait`.
  Table queues{};
  /// Each place that was closed in turn, worst first: `name`, `point` and `people_lost`, which is
  /// NaN if it closes nothing.
  Table ranking{};
  /// In the order of choosing: `point` and `people_saved`. It ends where no more can be saved.
  Table new_exits{};

  /// How many of the `queues` cause a fiftieth of the worst one's waiting, and are worth showing.
  [[nodiscard]] std::size_t long_queues() const;
};

/// What an evacuation finds of its people, on a grid or on a network.
struct Outcomes {
  double delay = 0;

  /// A row for each place of people: `point`, `outcome` (its name, or "unplaced"), `travel`,
  /// `latest_departure`, `margin` (that, less the delay), `exit` (empty if none), `moved` (from its
  /// middle to the start), `speed_needed` (to stay ahead on that route, or on the shortest if none
  /// is safe) and `reached` (the hazard's arrival at the place itself). Where its people differ,
  /// the outcome, the speed and the arrival are the worst, the rest are of whoever has the least
  /// time, and the totals count each person.
  ///
  /// With queues, the latest departure and the margin count the waiting, and no speed is given.
  /// With queues, departures, scattering or capacities, `people_out` follows, and then `waited` and
  /// `out_at` for the last of those.
  Table people{};

  ByOutcome heads_by_outcome{};
  double heads_unplaced = 0;
  Crowd crowd{};

  /// A row for each exit that was placed, then each refuge, then a grid's edge: `name`, `point` (on
  /// a grid, only for the first kind), `people` (the heads that leave by it) and `last_out`. On a
  /// network, `x` and `y` follow the point.
  Table exits{};
  std::vector<std::size_t> exits_placed{};  ///< For each row of the first kind, the place's index.

  std::vector<std::string> unplaced{};  ///< How findings call those exits and people.
  Findings findings{};                  ///< A site's come first.
};

}  // namespace mulbul
