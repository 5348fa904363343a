#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "mulbul/findings.hpp"
#include "mulbul/ground.hpp"
#include "mulbul/places.hpp"

namespace mulbul {

/// A usual walking speed, in metres a second.
inline constexpr double kWalkingSpeed = 1.22;

/// Members that `Ground` has too mean the same.
struct SiteOptions {
  bool cost = false;  ///< The values are costs a metre, and not speeds.
  /// If given, the values are classes of land cover, and this has the relative speed of each.
  std::optional<std::map<double, double>> speed_table{};
  double speed = 1;
  CellSizes sizes{};
  Neighbours neighbours = Neighbours::eight;
  bool cut_corners = false;
  GridView<const double> heights{};

  Places open{};   ///< Walls here get a value of 1: doors and bridges.
  Places block{};  ///< These become walls, after `open`.
  /// The metres that a place on a wall may move; three cells if not given.
  std::optional<double> snap{};

  /// The ground is from `draw_roads`, with this `RoadOptions::width`. A point then blocks the
  /// whole width of a road within the snap, and a road's own line blocks it between its junctions.
  bool roads = false;
  std::optional<double> road_width{};

  Execution execution{};
};

/// Places that have been put on open ground.
struct Placed {
  Places places;  ///< Each has only its open cells, or a blocked road's; none if it could not be
                  ///< placed.
  std::vector<std::string> unplaced;  ///< How findings call those.
  /// Of people who were moved out of an area that is all walls, as a blocked house is: its cells,
  /// by the index of the place and of its part.
  std::map<std::pair<std::size_t, std::size_t>, std::vector<Run>> houses{};
};

/// The ground of a study of travel, with its doors opened and its closures made.
class Site {
 public:
  /// `values` are relative speeds, costs or classes, with NaN for nodata, which is a wall. It keeps
  /// a view only of `heights`. Throws `InputError`, as for a negative value.
  explicit Site(GridView<const float> values, const SiteOptions& options = {});
  explicit Site(GridView<const double> values, const SiteOptions& options = {});

  [[nodiscard]] const Ground& ground() const { return ground_; }
  [[nodiscard]] const Findings& findings() const { return findings_; }
  [[nodiscard]] bool is_cost() const { return is_cost_; }
  [[nodiscard]] bool is_roads() const { return is_roads_; }
  /// The cells that were open until they were blocked; empty if nothing was edited.
  [[nodiscard]] const BitGrid& blocked() const { return blocked_; }
  [[nodiscard]] std::optional<double> road_width() const { return road_width_; }
  [[nodiscard]] double snap() const { return snap_; }
  /// The least and the most speed on the level, or cost; nothing if it is all walls.
  [[nodiscard]] std::optional<std::pair<double, double>> range() const;

  /// The same with those places blocked too. Its findings are only of them.
  [[nodiscard]] Site blocking(Places places) const;

  /// What a place is for decides how much of it moves off the walls, so that each errs safely.
  enum class Role {
    /// With no open cell, it moves to the nearest one. On roads it moves to the nearest road, open
    /// or
    /// blocked, and stays cut off on a blocked one unless open road is within three cells.
    people,
    /// Each cell of its rim that is on a wall moves to the nearest open one, unless that is across
    /// a wall from its own open cells.
    source,
    /// The same, but it never grows: an area with open cells keeps only those, and a line gains
    /// only ground that runs on from its own, further than the snap from it.
    target,
    /// A target, placed as if nothing were blocked. The cells that are blocked are then closed.
    exit,
  };

  /// Puts each part of each place on open ground within the snap. Those that move, and those that
  /// cannot, are added to `findings` under the name `input`. Throws `Refusal` if none of a source's
  /// can be placed.
  [[nodiscard]] Placed place(Places places, std::string_view input, Findings& findings,
                             Role role = Role::people) const;

 private:
  template <class T>
  Ground ground_of(GridView<const T> values, const SiteOptions& options);

  bool is_cost_, is_roads_;
  Findings findings_;
  BitGrid blocked_;
  Ground ground_;
  double snap_;
  std::optional<double> road_width_;
};

}  // namespace mulbul
