// Puts places on a network's roads.
#pragma once

#include "mulbul/network_evacuation.hpp"
#include "src/crowd/muster.hpp"
#include "src/network/junctions.hpp"

namespace mulbul::detail {

/// As a finding about `input` calls it.
std::string describe(const MapPlaces& places, std::size_t index, std::string_view input);
/// Its name, or else its number from 1.
std::string label_of(const MapPlaces& places, std::size_t index);
/// On the frame's own turn of the earth, without those that have no point.
Geometry shapes_on(const Frame& frame, const MapPlace& place);

/// What a place takes of the network.
struct Footing {
  std::vector<Index> cuts{};
  std::vector<Stretch> stretches{};
  Point point{NAN, NAN};  ///< That stands for it.

  [[nodiscard]] bool empty() const { return cuts.empty() && stretches.empty(); }
};

/// Adds the walks to and from the roads to its own copy of the lines.
class Placer {
 public:
  Placer(const Junctions& network, Findings& findings)
      : lines(network.lines), cuts(network.cuts), network_(network), findings_(findings) {}

  /// Each has a footing, which is empty if it could not be placed.
  std::vector<Footing> place_exits(const MapPlaces& places, std::string_view input);
  std::vector<Footing> place_closures(const MapPlaces& places, std::string_view input);
  /// A start's position is its cut.
  void place_people(const MapPlaces& people, bool scatter, Muster& muster);

  Lines lines;
  Cuts cuts;
  std::vector<std::string> unplaced;  ///< How findings call those people and exits.

 private:
  enum class Role { person, exit, closure };

  /// Calls `place(number, part, share)` for each part, which returns whether it could be placed.
  void for_each_part(const MapPlaces& places, std::string_view input, Role role,
                     const std::function<bool(std::size_t, const Shape*, double)>& place);
  [[nodiscard]] std::optional<Nearby> nearest(Point point, double reach, Role role) const;
  /// The point of its outline that is nearest to a road, to within a few metres; and that road.
  [[nodiscard]] std::optional<std::pair<Point, Nearby>> nearest_on(const Shape& shape,
                                                                   Role role) const;
  [[nodiscard]] std::vector<Stretch> cut_at(Point point, Nearby road) const;
  /// Returns the cut at the point itself.
  Index walk(Point point, Nearby road, Role role);
  void scatter_over(std::span<const Stretch> stretches, std::size_t row, double heads,
                    Muster& muster);

  const Junctions& network_;
  Findings& findings_;
};

}  // namespace mulbul::detail
