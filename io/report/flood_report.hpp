#pragma once

#include "io/draw/relief.hpp"
#include "io/gis/places.hpp"
#include "io/report/subject.hpp"
#include "mulbul/flood.hpp"

namespace mulbul::report {

/// Lengths and rainfalls are in metres.
struct FloodStudy {
  const Flood& flood;
  draw::Field height;
  std::vector<double> rains;  ///< The slider stops at these too, and starts at the heaviest.
  double deeper_than;
  GridView<const double> onsets;
  std::span<const std::size_t> listed_ponds;  ///< Their ids.
  const BitGrid& roofs;
  const gis::Places& buildings;
  std::span<const double> building_onsets;
  /// The cells whose water counts as against a building.
  std::function<std::vector<Cell>(const gis::Place&)> beside;
};

std::string flood_page(const Subject& subject, const FloodStudy& study);

}  // namespace mulbul::report
