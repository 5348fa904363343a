#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "mulbul/crowd.hpp"
#include "mulbul/hazard_tags.hpp"
#include "mulbul/outcomes.hpp"
#include "mulbul/site.hpp"
#include "mulbul/table.hpp"

namespace mulbul {

/// The ways out, of which there must be one.
struct Exits {
  Places places{};                 ///< One that a block covers is closed, and does not move.
  bool edge = false;               ///< See `Scene::edge_is_exit`.
  bool unreached = false;          ///< Patches of ground that the hazard never gets to are refuges.
  std::optional<double> refuge{};  ///< The least area of such a patch, in square metres.
};

struct EvacuationOptions {
  Exits exits{};
  /// As `Scene::hazard`; no arrival may be negative. The caller keeps the cells alive.
  GridView<const double> hazard{};
  /// Empty, or the cells for which the hazard is not known: `Resampled::outside`.
  BitGrid outside_hazard{};
  /// Or a front that starts at these and crosses everything but walls, at `fire_speed` metres a
  /// second. A speed with no place is a fire that never comes.
  Places fire{};
  std::optional<double> fire_speed{};
  double delay = 0;    ///< The seconds before people set off.
  Places people{};     ///< Each part starts at the cell that stands for it.
  bool routes = true;  ///< Otherwise each route keeps only its last cell.
  Execution execution{};
  Tags hazard_tags{};  ///< The hazard's metadata, which may tell what it leaves out.

  /// In place of `hazard`: places that it covers, each from its `start`.
  Places hazard_areas{};
  CrowdOptions crowd{};  ///< A person's own speed stands in for the site's.
  Places rank{};         ///< Each is blocked in turn, with no queues, for `Crowd::ranking`.
  Places candidates{};  ///< The cells on which a new exit may stand; by default, all that are open.
  /// Whether a route keeps only its ends and the cells at which it turns, to save memory.
  bool only_turns = false;
};

struct Evacuation : Outcomes {
  Scene scene;      ///< It has views of the site's heights, and of the caller's hazard or `fire`.
  Escape fields{};  ///< For the site's speed and all the exits, with no queues.
  Grid<double> fire{};  ///< The arrival of the options' fire, or over their hazard's areas.

  std::vector<std::optional<Route>> routes{};  ///< For each of `people`: the fastest safe one.
  std::size_t refuges = 0;

  /// As `exits`, but each stretch of open edge is a row, and every row has a point.
  Table exits_by_stretch{};
  Grid<double> load{};  ///< The heads whose route crosses each cell; empty with no people.

  /// An `Outcome` as a number, or 0 for a wall.
  [[nodiscard]] std::uint8_t outcome_at(Cell cell) const {
    if (!scene.ground.is_open(cell)) return 0;
    return static_cast<std::uint8_t>(outcome_of(fields.latest_departure[cell], delay));
  }
  /// In square metres.
  [[nodiscard]] ByOutcome areas() const;
  /// For each cell, the slowest of `speeds` that gets out in time, or infinity. Each stands in for
  /// the site's speed, and costs a `latest_departure`.
  [[nodiscard]] Grid<double> speed_needed(std::span<const double> speeds,
                                          const Execution& execution = {}) const;
};

/// The earliest `start` of the places over each cell, or infinity. Throws `InputError` for one that
/// is negative or NaN.
[[nodiscard]] Grid<double> arrival_over(const Places& areas, std::size_t rows, std::size_t columns);

/// Who gets out, by which exit, and how late they can leave: `escape` and `safe_routes`, once all
/// the places are put on open ground. Throws `InputError`.
[[nodiscard]] Evacuation evacuate(const Site& site, EvacuationOptions options);

}  // namespace mulbul
