#pragma once

#include <cmath>
#include <cstdint>
#include <functional>
#include <limits>
#include <optional>
#include <span>

#include "mulbul/bit_grid.hpp"
#include "mulbul/execution.hpp"
#include "mulbul/ground.hpp"

namespace mulbul {

/// Ground, a hazard that comes over it, and the ways out.
///
/// A route is safe if it reaches every one of its cells, the first and the exit included, strictly
/// before the hazard does. A step that is longer than a cell must end before the hazard reaches any
/// cell that it touches.
struct Scene {
  Ground ground;
  /// The hazard's arrival at each cell, in seconds; infinite or NaN where it never comes, and empty
  /// if there is none. The caller keeps the cells alive.
  GridView<const double> hazard{};
  BitGrid exits{};  ///< Empty, or of the ground's size. Exits on walls do not count.
  /// Whether one may leave by the grid's edge. That takes one more straight step, at that cell's
  /// speed, and is always safe.
  bool edge_is_exit = false;

  /// Infinite where it never comes.
  [[nodiscard]] double hazard_at(Cell cell) const {
    return hazard.size() == 0 || std::isnan(hazard[cell]) ? INFINITY : hazard[cell];
  }
};

struct Escape {
  /// Seconds to the nearest exit with the hazard ignored; infinite where there is no way.
  Grid<double> walk_time;
  /// The time before which a safe route from the cell exists: infinite if there always is one, and
  /// minus infinity on walls and where they cut the cell off.
  Grid<double> latest_departure;
};

/// Time is at worst n log n in the cells, and memory that of the result. Throws `InputError` if
/// the scene's grids differ in size.
[[nodiscard]] Escape escape(const Scene& scene, const Execution& execution = {});

/// That one field of `escape`.
[[nodiscard]] Grid<double> latest_departure(const Scene& scene, const Execution& execution = {});

/// Numbered as in `outcome.tif`, where 0 is a wall.
enum class Outcome : std::uint8_t { safe = 1, escapes, too_late, cut_off };

/// For someone who sets off at `delay`.
[[nodiscard]] constexpr Outcome outcome_of(double latest_departure, double delay) {
  constexpr double kInfinity = std::numeric_limits<double>::infinity();
  if (latest_departure == kInfinity) return Outcome::safe;
  if (latest_departure == -kInfinity) return Outcome::cut_off;
  return latest_departure > delay ? Outcome::escapes : Outcome::too_late;
}

/// Calls `take(i, route)` with the fastest safe route of each `starts[i]` whose outcome is `safe`
/// or `escapes`. The calls come in any order and from any thread, but one at a time.
///
/// A latest departure is summed backwards and a route forwards, so where only rounding parts them a
/// route may tie with the hazard, to 1e-9 of the time. A route costs its length where the
/// shortest way is safe. One that must skirt a moving front costs a search of a band around it, and
/// at worst of the whole grid. Such searches take about 3 bytes a cell for each thread, or 10 on
/// slopes. With 24 neighbours they take about 15, and more if the cells are far from square.
void safe_routes(const Scene& scene, const Escape& fields, std::span<const Cell> starts,
                 double delay, const std::function<void(std::size_t, Route)>& take,
                 const Execution& execution = {});

/// The same with a delay for each start.
void safe_routes(const Scene& scene, const Escape& fields, std::span<const Cell> starts,
                 std::span<const double> delays,
                 const std::function<void(std::size_t, Route)>& take,
                 const Execution& execution = {});

/// The open cells that the hazard never reaches, in connected patches of at least `least_area`
/// square metres.
[[nodiscard]] BitGrid refuges(const Ground& ground, GridView<const double> hazard,
                              double least_area);

}  // namespace mulbul
