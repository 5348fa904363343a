// Who gets out along a network's roads. It follows "mulbul/evacuation.hpp" where it is silent.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "mulbul/crowd.hpp"
#include "mulbul/hazard_tags.hpp"
#include "mulbul/network.hpp"
#include "mulbul/outcomes.hpp"

namespace mulbul {

/// A `Place`, but in the map's coordinates.
struct MapPlace {
  Geometry geometry{};  ///< Empty if it is nowhere.
  std::string name{};
  std::string where{};
  std::optional<std::size_t> source = 0;
  double heads = 1;
  double start = 0;
};

using MapPlaces = std::vector<MapPlace>;

[[nodiscard]] MapPlace map_place_at(Point point, std::string name = {});

/// A point attaches to the nearest point of a road within the snap. People walk straight to it, and
/// from it to their exit, and meet the hazard on those ways too.
struct NetworkEvacuationOptions {
  MapPlaces exits{};       ///< A line or an area is an exit on every road that it covers.
  bool unreached = false;  ///< So is every road that the hazard never gets to.

  /// The arrival in each cell, in seconds; infinite or NaN where it never comes. One must be out of
  /// each cell that a road crosses or touches before then.
  GridView<const double> hazard{};
  Frame hazard_frame{};
  Conversion to_hazard{};  ///< From the roads' CRS.
  Tags hazard_tags{};
  MapPlaces hazard_areas{};  ///< Or areas that it covers, each from its `start`.

  double delay = 0;
  MapPlaces people{};
  CrowdOptions crowd{};  ///< By car, a person's own speed is only of their walk.

  /// A point cuts the nearest road there. A line or an area closes whatever road is under it, but a
  /// road's own line leaves the junctions at its ends open.
  MapPlaces block{};
  MapPlaces rank{};           ///< Each is blocked in turn.
  bool rank_bridges = false;  ///< So is each road that `is_bridge`.
  /// Where a new exit may stand: at these points, and on the roads under these lines and areas. By
  /// default on any road. Roads are tried every 10 m.
  MapPlaces candidates{};

  bool routes = true;
  Execution execution{};
};

/// A piece of a road, between junctions, along which neither the outcome nor the load changes.
struct RoadPiece {
  std::size_t road = 0;
  std::vector<Point> line;
  /// At each point of the line, as in `Escape`. Both change evenly in between.
  std::vector<double> walk_time, latest_departure;
  double metres = 0;
};

struct NetworkEvacuation : Outcomes {
  bool has_hazard = false;

  std::vector<RoadPiece> pieces{};
  /// A row for each piece: `walk_time` at its worse end, `latest_departure` at its worst point,
  /// `outcome`, `people` (whose routes use it) and `closed` (1 or 0).
  Table roads{};
  ByOutcome metres_by_outcome{};
  std::vector<std::size_t> closed{};  ///< The roads that are blocked anywhere, rising.

  std::vector<std::vector<Point>> routes{};  ///< For each of `people`; empty if there is none.
};

/// Times are exact, and take n log n in the vertices and the hazard's cells that roads cross.
/// Throws `InputError`.
[[nodiscard]] NetworkEvacuation evacuate(const Network& network,
                                         const NetworkEvacuationOptions& options);

}  // namespace mulbul
