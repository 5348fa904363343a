#pragma once

#include <string_view>
#include <vector>

#include "io/draw/map_picture.hpp"
#include "mulbul/escape.hpp"

namespace mulbul::draw {

/// Walls, then each `Outcome` in order. Readers who are colour-blind can tell them apart.
const std::vector<Class>& outcome_classes();

/// What is drawn over a field.
struct Overlay {
  std::vector<Cell> ends;    ///< Sources, or exits.
  std::vector<Cell> people;  ///< Or the places travelled to.
  std::vector<const Route*> routes;
};

/// Arrivals from light to dark, in bands. `latest` is the last that is finite.
MapPicture draw_arrival(const MapShape& shape, const Ground& ground, GridView<const double> arrival,
                        double latest, bool is_cost, const Overlay& overlay);

MapPicture draw_outcome(const MapShape& shape, const Ground& ground,
                        GridView<const double> latest_departure, double delay,
                        const Overlay& overlay);

}  // namespace mulbul::draw
