// Roads as they join, to be travelled along their own lines.
#pragma once

#include <array>
#include <functional>
#include <limits>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "mulbul/cell_sizes.hpp"
#include "mulbul/places.hpp"

namespace mulbul {

enum class By { foot, car };

struct Road {
  Geometry geometry{};  ///< Only its lines count.
  std::string name{};   ///< Without one, it is "road" and its number from 1.

  // These two hold only by car.
  double speed = std::numeric_limits<double>::quiet_NaN();  ///< In metres a second.
  /// In the direction of its lines, and against it. With none, that way is closed.
  std::array<double, 2> lanes{1, 1};

  double width = std::numeric_limits<double>::quiet_NaN();  ///< In metres, for queues on foot.
  int level = 0;
  bool is_bridge = false;
  /// A bridge, a tunnel or a motorway has none, and takes only places within 5 m of its line.
  bool has_frontage = true;
};

/// Whether a way of that class of OpenStreetMap's `highway` is open, unless its tags say otherwise.
/// One that is not known is.
[[nodiscard]] bool is_open_to(By by, std::string_view highway);
/// By car, in metres a second; NaN for a class that is not known.
[[nodiscard]] double usual_speed(std::string_view highway);

struct NetworkOptions {
  By by = By::foot;
  /// On foot, everyone's (default: `kWalkingSpeed`). By car, that of the roads which have none.
  std::optional<double> speed{};
  double join = 1;    ///< In metres; see `Network`.
  double snap = 250;  ///< How far a place may be from its road, in metres.

  std::optional<double> width{};  ///< Of the roads which have none (default: 3 m).
  double lane_flow = 0.5;         ///< The cars that a lane admits in a second.
  double per_car = 2;             ///< The most people in one. Places do not share cars.

  /// As in `RoadOptions`.
  std::string crs{};
  std::function<CellSizes(const Frame&)> measure{};
  double period = 0;
};

namespace detail {
struct Junctions;
}

/// Lines join where they share a vertex. An end also joins any line on its level that is within
/// `join` of it, and any other end that is. Lines that merely cross do not join. Copies share
/// their lines.
class Network {
 public:
  /// Time is n log n in the vertices. Throws `InputError`, as for a road with no speed by car.
  explicit Network(std::vector<Road> roads, NetworkOptions options = {});

  /// Without their geometries, and each with a name.
  [[nodiscard]] const std::vector<Road>& roads() const;
  [[nodiscard]] const NetworkOptions& options() const;
  /// Around the roads and their snap, which is all that a study reads. Its cells are square, and
  /// only for drawing.
  [[nodiscard]] const Frame& frame() const;
  [[nodiscard]] const CellSizes& sizes() const;
  /// Of all the roads, in metres.
  [[nodiscard]] double length() const;
  /// The least and the most, in metres a second.
  [[nodiscard]] std::pair<double, double> speeds() const;

  [[nodiscard]] const detail::Junctions& junctions() const { return *junctions_; }

 private:
  std::shared_ptr<const detail::Junctions> junctions_;
};

}  // namespace mulbul
